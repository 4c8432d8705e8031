"""What symmetry breaking, tuning and a second thread gain, without start-up."""

import argparse
from collections import deque

from measuring import seconds_of, show

from nqsolve.board import Board
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.search import Search


def seconds(
    name: str, n: int, task: Task, repeat: int, unique: bool = False, jobs: int = 1
) -> float:
    """The best of a few runs, with the checks that `solve` and `count` make."""

    def once() -> float:
        search = Search(Board(n), name, task, jobs)
        search.prepare()
        if task is Task.COUNT:
            return seconds_of(lambda: search.count(unique))
        return seconds_of(lambda: deque(search.placements(unique), 0))

    best = min(once() for _ in range(repeat))
    print(f"  {name}, {task}{', unique' if unique else ''}, jobs = {jobs}: {best:.3f} s")
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="a small size, to try the script")
    n = 9 if parser.parse_args().small else 12
    for name in "backtrack", "constraint", "cpsat":
        every, unique = (seconds(name, n, Task.COUNT, 3, unique) for unique in (False, True))
        show(f"{name}, all over unique, n = {n}", every / unique, at_least=3)
    textbook = seconds("cpsat:textbook", n, Task.ALL, 1)
    one, two = (seconds("cpsat", n, Task.ALL, 3, jobs=jobs) for jobs in (1, 2))
    show(f"cpsat:textbook over cpsat, n = {n}", textbook / one, at_least=7)
    show(f"cpsat, one thread over two, n = {n}", one / two, at_least=1.6)


if __name__ == "__main__":
    main()
