"""What a program was meant to do, and the judgement on its output."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from math import factorial
from typing import Any

from nqsolve.board import Board, Placement
from nqsolve.comparisons.findings import Fault, Finding, Mistake, Remark, sentences_on
from nqsolve.comparisons.judging.reference import Total
from nqsolve.comparisons.outputs.answer import Answer, UnreadableOutput
from nqsolve.errors import Setting
from nqsolve.solvers.interface import Task
from nqsolve.wording import plural

Wording = Callable[[Setting], str]


class JudgeStatus(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    UNREADABLE = "unreadable"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Assignment:
    """What the program was meant to do. With no task, its output decides."""

    board: Board
    task: Task | None = None
    unique: bool = False
    labelled: bool = False
    cover: bool = False

    @property
    def by_class(self) -> bool:
        return self.unique or self.cover


@dataclass
class Judgement:
    """Any finding rejects the output. Without one, a doubt leaves it unconfirmed."""

    assignment: Assignment  # with the task that was judged
    answer: Answer | None = None  # None if it was not read to the end
    findings: list[Finding] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    right: Total | None = None
    doubt: Remark | None = None
    unreadable: UnreadableOutput | None = None
    other_task: Task | None = None  # one that was not asked for, and that the output may fit

    @property
    def status(self) -> JudgeStatus:
        if self.unreadable:
            return JudgeStatus.UNREADABLE
        if self.findings:
            return JudgeStatus.REJECTED
        return JudgeStatus.INCONCLUSIVE if self.doubt else JudgeStatus.ACCEPTED

    def __bool__(self) -> bool:
        return self.status is JudgeStatus.ACCEPTED

    def __repr__(self) -> str:
        """A notebook shows this."""
        return str(self)

    def __str__(self) -> str:
        findings = [f"{finding.backend} {finding.message}." for finding in self.findings]
        return "\n".join([*self.opening(), *findings, *self.closing()])

    def opening(self, word: Wording = str) -> list[str]:
        """The lines above the findings: how the output was read."""
        if not (answer := self.answer):
            return []
        lines = [f"Read {answer.reading}."]
        if self.other_task is Task.FIRST:
            first = word(Setting("task", "first"))
            lines[:0] = [
                f"Its one solution is valid, but all were expected. If one is enough, add {first}."
            ]
        elif self.other_task is Task.ALL:
            every = word(Setting("task", "all"))
            lines[:0] = [
                f"Accepted as one solution, not as a full list. To require all, add {every}."
            ]
        lines += [f"  Note: {note.worded(word)}." for note in answer.notes]
        if answer.silent and not self.doubt:
            lines.append(
                "  Note: a program that crashes may print nothing too, so check its status."
            )
        if answer.counts_from_one and any(finding.witnesses for finding in self.findings):
            lines.append("  Note: the solutions and cells below are counted from 0.")
        return lines

    def closing(self, word: Wording = str) -> list[str]:
        """The lines below the findings: the likely mistakes, and the verdict."""
        lines = sentences_on(self.mistakes, word)
        if self.other_task is Task.COUNT:
            count = word(Setting("task", "count"))
            lines.append(f"If it was meant to count, and to show only some solutions, add {count}.")
        return [*lines, self.verdict(word)]

    def verdict(self, word: Wording = str) -> str:
        if self.unreadable:
            return f"Unreadable: {self.unreadable.worded(word)}."
        if self.doubt:
            start = "Rejected, and there may be more faults" if self.findings else "Inconclusive"
            return f"{start}: {self.doubt.worded(word)}."
        if self.findings:
            return f"Rejected: the board has {self._truth}." if self.right else "Rejected."
        if not self.right:
            many = self.answer and self.answer.boards > 1
            valid = "every solution is valid" if many else "the solution is valid"
            return f"Accepted: {valid}. Only one was required."
        if self.assignment.cover and self.right.count:
            return f"Accepted: the board has {self._truth}, and each is represented."
        if self.assignment.task is Task.ALL and self.right.count:
            return f"Accepted: the board has {self._truth}, and none is missing or repeated."
        return f"Accepted: the board has {self._truth}."

    def has(self, fault: Fault) -> bool:
        return any(finding.fault is fault for finding in self.findings)

    @property
    def _truth(self) -> str:
        assert self.right
        assignment, count = self.assignment, self.right.count
        if not count:
            return f"no solution ({self.right.source})"
        if assignment.cover:
            return f"{plural(count, 'symmetry class', 'symmetry classes')} ({self.right.source})"
        noun = "unique solution" if assignment.unique else "solution"
        if assignment.labelled:
            count, noun = count * factorial(assignment.board.n), f"labelled {noun}"
        return f"{plural(count, noun)} ({self.right.source})"


def judgement_to_json(judgement: Judgement, word: Wording = str) -> dict[str, Any]:
    """Counts are strings, because many readers round numbers above 2^53."""
    answer, right, unreadable = judgement.answer, judgement.right, judgement.unreadable
    board = judgement.assignment.board
    return {
        "format": "nqsolve-judgement",
        "version": 1 if board.is_classic else 2,  # a reader of 1 would assume the classic rules
        "status": judgement.status,
        "verdict": judgement.verdict(word),
        "n": board.n,
        **({} if board.is_classic else {"rules": board.rules.stated()}),
        "task": judgement.assignment.task,
        "answer": answer and _answer(answer, word),
        "right": right and {"count": str(right.count), "source": right.source},
        "findings": [_finding(finding, board) for finding in judgement.findings],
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


def _finding(finding: Finding, board: Board) -> dict[str, Any]:
    def queens(placement: Placement) -> dict[str, Any]:
        return {"columns": placement} if board.by_rows else {"cells": board.cells_of(placement)}

    return {
        "fault": finding.fault,
        "total": str(finding.total),
        "message": finding.message,
        "boards": [
            {**queens(each.placement), "note": each.note, "marked": each.marked}
            for each in finding.witnesses
        ],
    }
