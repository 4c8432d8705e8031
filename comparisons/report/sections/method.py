"""What was compared, on what, and how to repeat it."""

from nqsolve.comparisons.report.analysis.configurations import Configuration
from nqsolve.comparisons.report.analysis.study import Kind, Study
from nqsolve.comparisons.report.document import (
    Block,
    Command,
    Entry,
    Heading,
    Paragraph,
    Section,
    Table,
    board_name,
    name,
    round_seconds,
)
from nqsolve.solvers.interface import Task
from nqsolve.wording import listed, megabytes, plural, printable

MOST_COMMANDS = 20
_TASKS = {Task.ALL: "all solutions", Task.COUNT: "counting solutions", Task.FIRST: "one solution"}
_MACHINE = {"cpu": "Processor", "cores": "Cores", "memory": "Memory", "system": "System"}
_THREADS = " Engines differ in how many threads they use, as the CPU column shows."
_EXTERNAL = " An external program's time includes start-up and printing, and its memory is sampled."


def title(study: Study) -> str:
    results = [board.result for board in study.boards]
    if study.kind is Kind.SIZES:
        boards = f"n = {results[0].n:,} to {results[-1].n:,}"
    else:
        boards = board_name(results[0]) if len(results) == 1 else plural(len(results), "board")
    if study.kind is not Kind.INSTANCES and any(
        r.packed.queens or r.packed.blocked for r in results
    ):
        boards += ", with givens or blocked cells"
    if study.rules not in ([], ["classic"]):
        boards += f", with {'several rules' if study.rules[1:] else name(study.rules[0])}"
    symmetry = " up to symmetry" if study.settings.classes else ""
    return f"N-Queens: {_TASKS[study.settings.task]}{symmetry}, {boards}"


def subtitle(study: Study) -> str:
    runs = sum(len(board.result.runs) for board in study.boards)
    facts = [plural(len(study.families), "backend"), plural(runs, "run")]
    facts += [study.header.machine.get("cpu", ""), study.header.started[:10]]
    return " · ".join(filter(None, facts))


def method(study: Study) -> Section:
    header = study.header
    models = [[Entry(name(line.label)), Entry(_model(line))] for line in study.configurations]
    facts = {_MACHINE.get(key, key): value for key, value in header.machine.items()}
    facts["Started"] = header.started
    facts["Versions"] = ", ".join(f"{key} {value}" for key, value in header.versions.items())
    machine = [[Entry(key), Entry(value)] for key, value in facts.items()]
    blocks: list[Block] = [
        Paragraph(_procedure(study)),
        Table("models", "", ("Backend", "Model"), models, sortable=False),
        Table("machine", "", ("Machine", ""), machine, sortable=False),
        Heading("To repeat this comparison"),
        *commands(study),
    ]
    return Section("method", "Method", blocks)


def commands(study: Study) -> list[Block]:
    lines = list(dict.fromkeys(study.header.command.split("\n")))[:MOST_COMMANDS]
    return [Command(printable(line, 20_000)) for line in lines]


def _model(line: Configuration) -> str:
    first = line.solvers[0]
    renamed = first.short_name or line.label != first.name
    return f"{name(line.definition, 400)}: {first.model}" if renamed else first.model


def _procedure(study: Study) -> str:
    settings = study.settings
    how_often = "once" if settings.repeat == 1 else f"{settings.repeat:,} times"
    external = any(info.program for info in study.header.backends)
    limits = [f"{plural(settings.jobs, 'thread')} asked for" if study.is_parallel else "one thread"]
    limits += [f"a limit of {round_seconds(settings.timeout)}"] if settings.timeout else []
    limits += [f"at most {megabytes(settings.memory)}"] if settings.memory else []
    return (
        f"Each backend ran {how_often} on each board, with {listed(limits)}. "
        "Times are wall-clock seconds of solving. They include building the model, and leave out "
        "a backend's start-up, imports and compilation, and the checking of its answer."
        + (_THREADS if study.is_parallel else "")
        + (_EXTERNAL if external else "")
    )
