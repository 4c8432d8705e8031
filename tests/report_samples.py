"""Made-up comparisons with known numbers, for the tests of reports."""

import json
from dataclasses import replace

from nqsolve import Board, Comparison, Complete, Failed, Skipped, Stopped
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.comparisons.findings import Fault, Finding, Witness
from nqsolve.comparisons.records import schema
from nqsolve.comparisons.results import (
    FOUND_ONE,
    Basis,
    BoardResult,
    Gallery,
    Header,
    Run,
    Settings,
    SolverInfo,
    Status,
    Verdict,
)
from nqsolve.outcome import StopReason
from nqsolve.packed_board import pack
from nqsolve.solvers.interface import Task

TIMED_OUT = Stopped(StopReason.TIME, 0)
TELLTALE = 7.77  # the time of every run that must never show one
HOSTILE = "=1+1;@x <img src=x> `|*[a](b)_$\\input{x}%#&~^ \x1b[31m\x02 \udc80 雪"


def runs(backend, outcome, *seconds, **measures):
    return [Run(backend, outcome, value, **measures) for value in seconds]


def result(board, runs, between=None, name=None, findings=(), **facts):
    """Unless told otherwise, every run that finished and is not blamed is confirmed."""
    blamed = {finding.backend for finding in findings}
    if between is None:
        between = [run.backend for run in runs if run.finished and run.backend not in blamed]
    right = next((run.outcome for run in runs if run.finished and run.backend in between), None)
    verdict = Verdict(
        Status.DISAGREE if findings else Status.AGREE if between else Status.INCONCLUSIVE,
        Basis.SETS,
        "a made-up verdict",
        tuple(dict.fromkeys(between)),
        getattr(right, "count", None),
        None if right is None else right != Complete(0),
        tuple(findings),
    )
    judged = tuple(run.judged(verdict) for run in runs)
    return BoardResult(name or str(board.n), pack(board), judged, verdict, **facts)


def comparison(results, command="nqsolve compare", version="1.0", **settings):
    names = dict.fromkeys(run.backend for result in results for run in result.runs)
    infos = tuple(SolverInfo(name, name.partition(":")[0], f"Model of {name}.") for name in names)
    machine, versions = {"cpu": "Some CPU", "cores": "2"}, {"ortools": version}
    started = "2026-01-02T03:04:05+00:00"
    header = Header(command, started, machine, versions, infos, Settings(**settings))
    return Comparison(header, tuple(results))


def sizes(cpsat_factor=1.0, version="1.0"):
    """n = 4..9. simd grows by 2 a step and cpsat by 3. `slow` times out; `faulty` is wrong."""
    results = []
    for n in range(4, 10):
        done, own = Complete(ALL_SOLUTIONS[n]), []
        for backend, base in ("simd", 2 ** (n - 4)), ("cpsat", 10 * 3 ** (n - 4) * cpsat_factor):
            samples = (base / 1000 * jitter for jitter in (1.0, 0.98, 1.04))
            measures = {"peak_bytes": 50_000_000 + n, "statistics": {"nodes": 4**n}}
            own += runs(backend, done, *samples, fingerprint=f"f{n}" * 16, **measures)
        slow = done if n < 7 else TIMED_OUT if n < 9 else Skipped("it timed out twice")
        own += runs("slow", slow, n / 4 if n < 7 else TELLTALE)
        own += runs("faulty", Complete(ALL_SOLUTIONS[n] + 1), TELLTALE) if n == 4 else []
        witness = Witness((0, 1, 2, 3), "two queens share a diagonal", ((0, 0), (1, 1)))
        findings = [Finding(Fault.INVALID, "faulty", 1, "gave 1 invalid solution", (witness,))]
        heat = ((0, 1, 1, 0), (1, 0, 0, 1), (1, 0, 0, 1), (0, 1, 1, 0))
        extra = {"findings": findings, "gallery": Gallery(1, ((1, 3, 0, 2),), heat)}
        results.append(result(Board(n), own, **extra if n == 4 else {}))
    return comparison(results, version=version, repeat=3, timeout=10.0)


def instances():
    """Of four boards for each d = 1..4, 4, 3, 1 and 0 are solvable. `asp` times out at d = 3."""
    results = []
    for d in range(1, 5):
        for seed in range(4):
            solvable = seed < (4, 3, 1, 0)[d - 1]
            answer = FOUND_ONE if solvable else Complete(0)
            own = runs("sat", answer, 0.5 if d == 3 else 0.25, statistics={"decisions": d})
            own += runs("asp", TIMED_OUT, TELLTALE) if d == 3 else runs("asp", answer, 0.125)
            board, name = Board(8, blocked=[(d, seed)]), f"diag-8-4-{seed}.param d={d}"
            results.append(result(board, own, name=name, diagonals=d, expected=solvable))
    return comparison(results, task=Task.FIRST, timeout=2.0)


def seeded(seeds, boards):
    """`mine` beside `other`. Each seed is a time, or else "wrong", "late" or "crash"."""
    names = [f"mine:seed={k}" for k in range(1, len(seeds) + 1)]
    odd = {"wrong": Complete(1), "late": TIMED_OUT, "crash": Failed("boom")}
    results = []
    for index in range(boards):
        own, findings = [], []
        for k, (name, seed) in enumerate(zip(names, seeds, strict=True), 1):
            seconds = TELLTALE if seed in odd else seed
            own += runs(name, odd.get(seed, Complete(2)), seconds, statistics={"nodes": 10 * k})
            if seed == "wrong":
                findings.append(Finding(Fault.MISSING, name, 1, "lacks 1 solution"))
        own += runs("other", Complete(2), 0.5)
        board = Board(4 + index) if boards < 10 else Board(8, [divmod(index, 8)])
        results.append(result(board, own, name=str(4 + index), findings=findings))
    study = comparison(results, timeout=10.0)
    *mine, other = study.header.backends
    infos = [
        replace(info, model="Mine.", backend="mine", options={"seed": str(k)})
        for k, info in enumerate(mine, 1)
    ]
    return replace(study, header=replace(study.header, backends=(*infos, other)))


def timed(**seconds_of):
    """A comparison from each backend's times for n = 4, 5, ...; None is a timeout."""
    results = []
    for n, column in enumerate(zip(*seconds_of.values(), strict=True), 4):
        own = []
        for key, seconds in zip(seconds_of, column, strict=True):
            outcome = Complete(1) if seconds else TIMED_OUT
            own += runs(key.replace("_", ":"), outcome, seconds or TELLTALE)
        results.append(result(Board(n), own))
    return comparison(results, timeout=10.0)


def grid(backends, last):
    results = []
    for n in range(4, last + 1):
        own = []
        for k in range(backends):
            outcome = TIMED_OUT if n + k > 40 else Complete(1000 * n)
            name, steps = f"family{k % 4}:variant{k}", {"nodes": 1000 * n}
            own += runs(name, outcome, (k + 1) * n / 1000, statistics=steps)
        results.append(result(Board(n), own))
    return comparison(results, timeout=10.0)


def hostile():
    own = runs(HOSTILE, Complete(2), 0.5) + runs("b", Failed(HOSTILE), 1)
    results = [result(Board(n), own, name=HOSTILE) for n in (4, 5)]
    return comparison(results, command=f"``` {HOSTILE}")


def save(comparison, path):
    lines = [schema.header_to_json(comparison.header)]
    for r in comparison.boards:
        lines.append({"board": schema.board_to_json(r)})
        absent = [info for info in comparison.header.backends if not r.runs_of(info.name)]
        every = [*r.runs, *(Run(info.name, Skipped("not run")) for info in absent)]
        lines += ({"run": schema.run_to_json(run)} for run in every)
        lines.append({"verdict": schema.verdict_to_json(r.verdict)})
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path
