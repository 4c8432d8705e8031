"""One submission's marks, as Gradescope's results."""

import json
from collections.abc import Iterator, Sequence

from nqsolve.comparisons.findings import sentences_on
from nqsolve.comparisons.report.analysis.marks import Mark, Setback, board_label
from nqsolve.errors import InputError, Setting
from nqsolve.writing.terminal import Look, boards_per_line, draw


def require_one_submission(programs: int) -> None:
    if programs != 1:
        advice = "if these files are one student's, mark a folder that holds only their folder"
        problem = f"a .json report is Gradescope's, for one submission and not {programs:,}"
        raise InputError(f"{problem}: {advice}" if programs else problem)


def gradescope(marks: Sequence[Mark]) -> str:
    """A point for each board. One that was not marked is worth none, and has no status."""
    require_one_submission(len(marks))
    mark, tests = marks[0], []
    for result, run, setback in mark.boards:
        test: dict[str, object] = {"name": board_label(result), "score": int(not setback)}
        test["max_score"] = int(not setback or setback.is_failure)
        if test["max_score"]:
            test["status"] = "failed" if setback else "passed"
        lines = [*(_explained(setback) if setback else ()), run.transcript or ""]
        tests.append(test | {"output": "\n".join(lines).strip(), "output_format": "text"})
    cause = mark.likely_cause and f"Likely cause: {mark.likely_cause}"
    output = "\n".join(filter(None, [f"Boards passed: {mark.score}", mark.note, cause]))
    fields = {"score": mark.passed, "output": output, "output_format": "text", "tests": tests}
    return json.dumps(fields, indent=2) + "\n"


def _explained(setback: Setback) -> Iterator[str]:
    yield setback.text if setback.is_failure else f"Not marked: {setback.reason}"
    board, witnesses = setback.result.board, (w for f in setback.findings for w in f.witnesses)
    if (witness := next(witnesses, None)) and boards_per_line(board, Look()):
        queens = [*board.cells_of(witness.placement), *witness.marked]
        yield from ["", *draw(board, queens, Look(), marked=witness.marked), witness.note]
    yield from sentences_on((m for f in setback.findings for m in f.mistakes), Setting.as_flag)
    yield ""
