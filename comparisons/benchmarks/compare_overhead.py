"""Many small boards through three backends, against their solving time plus one start-up each."""

import argparse
import json
import tempfile
from itertools import islice
from pathlib import Path
from random import Random

from measuring import NQSOLVE, cost_of, show

from nqsolve.comparisons.fuzzing.boards import BoardKinds, random_boards
from nqsolve.writing.formats import grid_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=1_000)
    count = parser.parse_args().boards
    with tempfile.TemporaryDirectory() as scratch:
        folder, output = Path(scratch, "boards"), Path(scratch, "comparison.json")
        folder.mkdir()
        sample = islice(random_boards(Random(0), BoardKinds(range(1, 9))), count)
        for index, board in enumerate(sample):
            (folder / f"{index}.txt").write_text("\n".join(grid_rows(board)) + "\n")
        cost = cost_of([*NQSOLVE, "compare", folder, "--json"], output)
        boards = json.loads(output.read_text())["boards"]
    if len(boards) != count:
        raise SystemExit(f"compare ran {len(boards):,} of the {count:,} boards")
    solving = sum(run["seconds"] for board in boards for run in board["runs"])
    startup = sum(run["startup_seconds"] for run in boards[0]["runs"])
    print(
        f"{count:,} boards: {cost.seconds:.2f} s, solving {solving:.2f} s, start-up {startup:.2f} s"
    )
    show("(total - one start-up each) / solving", (cost.seconds - startup) / solving, at_most=2)
    sweep()


def sweep() -> None:
    """The whole command on two thousand hill climbs, against the searches themselves."""
    climbs = "local:hill:restarts=0:sideways=0/100:seed=1..1000"
    command = [*NQSOLVE, "compare", 8, "--task", "first", "-b", climbs]
    with tempfile.TemporaryDirectory() as scratch:
        cost_of([*command, "--json"], output := Path(scratch, "comparison.json"))
        solving = sum(run["seconds"] for run in json.loads(output.read_text())["boards"][0]["runs"])
    seconds = min(cost_of(command).seconds for _ in range(3))
    show(f"a sweep of seeds, {seconds:.2f} s, over its searches", seconds / solving, at_most=2)


if __name__ == "__main__":
    main()
