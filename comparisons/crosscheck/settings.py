"""A caller's task and limits, checked."""

import math
from numbers import Real
from typing import SupportsFloat, SupportsIndex

from nqsolve.board import whole
from nqsolve.comparisons.results import ClassMembers, Settings
from nqsolve.errors import InputError, Setting
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.deadline import checked_timeout
from nqsolve.solvers.running.search import MAX_JOBS
from nqsolve.wording import quoted

MAX_REPEAT = 10_000
MAX_PARALLEL = 256


def settings_for(
    task: str,
    repeat: SupportsIndex,
    timeout: SupportsFloat | None,
    memory: SupportsFloat | None,
    jobs: SupportsIndex,
    skip_after: SupportsIndex | None = None,
    *,
    unique: bool = False,
    cover: bool = False,
    certify: bool = False,
    parallel: SupportsIndex = 1,
    scheduler: str | None = None,
) -> Settings:
    if task not in list(Task):
        raise InputError(f"the task must be all, count or first, not {quoted(task)}")
    if skip_after is None:  # one solution can be much easier to find on a larger board
        skip_after = 0 if task == Task.FIRST else 2
    if memory is not None and not (isinstance(memory, Real) and 0 < float(memory) < math.inf):
        raise InputError(f"memory must be a positive number of bytes, not {quoted(memory)}")
    if scheduler is not None and parallel != 1:
        raise InputError("choose one of ", Setting("parallel"), " and ", Setting("scheduler"))
    seconds = checked_timeout(timeout)
    return Settings(
        Task(task),
        whole_within("repeat", repeat, 1, MAX_REPEAT),
        seconds and min(seconds, 1e9),
        None if memory is None else math.ceil(min(float(memory), 1e17)),
        whole_within("jobs", jobs, 1, MAX_JOBS),
        whole_within("skip_after", skip_after, 0),
        _class_members(Task(task), unique, cover),
        bool(certify),
        whole_within("parallel", parallel, 1, MAX_PARALLEL),
        scheduler is not None,
    )


def _class_members(task: Task, unique: bool, cover: bool) -> ClassMembers | None:
    if unique and cover:
        raise InputError("choose one of ", Setting("unique"), " and ", Setting("cover"))
    if (unique and task is Task.FIRST) or (cover and task is not Task.ALL):
        asked = Setting("unique" if unique else "cover")
        raise InputError(asked, " cannot go with ", Setting("task", task.value))
    return ClassMembers.ONE if unique else ClassMembers.ANY if cover else None


def whole_within(name: str, value: object, least: int, most: float = math.inf) -> int:
    if not least <= (number := whole(value, name)) <= most:
        end = "up" if most == math.inf else f"to {most:,}"
        raise InputError(f"{name} must be a whole number from {least} {end}, not {number}")
    return number
