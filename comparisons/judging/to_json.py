"""A judgement as JSON. Counts are strings, because many readers round numbers above 2^53."""

from typing import Any

from nqsolve.comparisons.findings import Finding
from nqsolve.comparisons.judging.judgement import Judgement, Wording
from nqsolve.comparisons.outputs.answer import Answer

VERSION = 1


def judgement_to_json(judgement: Judgement, word: Wording = str) -> dict[str, Any]:
    answer, right, unreadable = judgement.answer, judgement.right, judgement.unreadable
    return {
        "format": "nqsolve-judgement",
        "version": VERSION,
        "status": judgement.status,
        "verdict": judgement.verdict(word),
        "n": judgement.assignment.board.n,
        "task": judgement.assignment.task,
        "answer": answer and _answer(answer, word),
        "right": right and {"count": str(right.count), "source": right.source},
        "findings": list(map(_finding, judgement.findings)),
        "mistakes": [{"text": m.worded(word), "exact": m.exact} for m in judgement.mistakes],
        "other_task": judgement.other_task,
        "unreadable_line": unreadable and unreadable.line,
    }


def _answer(answer: Answer, word: Wording) -> dict[str, Any]:
    return {
        "boards": answer.boards,
        "count": None if answer.count is None else str(answer.count),
        "end": answer.end,
        "protocol": answer.protocol,
        "reading": answer.reading,
        "notes": [note.worded(word) for note in answer.notes],
        "statistics": dict(answer.statistics),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "fault": finding.fault,
        "total": str(finding.total),
        "message": finding.message,
        "boards": [
            {"columns": each.placement, "note": each.note, "marked": each.marked}
            for each in finding.witnesses
        ],
    }
