"""The lines of a table, with seeds pooled, and what a reader must know before trusting them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from nqsolve.comparisons.results import BoardResult, ClassMembers, Settings, SolverInfo
from nqsolve.wording import plural

_MEMBERS = {ClassMembers.ONE: "exactly one", ClassMembers.ANY: "at least one"}


@dataclass(frozen=True)
class Configuration:
    """One solver, or several that differ only in their seed."""

    label: str
    solvers: Sequence[SolverInfo]
    left_out: str = ""  # what its label omits, since the lines beside it have that too

    @property
    def family(self) -> str:
        return self.solvers[0].family

    @property
    def is_pooled(self) -> bool:
        return len(self.solvers) > 1

    @property
    def options(self) -> Mapping[str, str]:
        first = self.solvers[0]
        return first.unseeded if self.is_pooled else first.options

    @property
    def name(self) -> str:
        """Unlike the label, it does not depend on what else was compared."""
        first = self.solvers[0]
        if not self.is_pooled:
            return first.name
        return _spelled(first.short_name or first.backend, self.options)

    @property
    def definition(self) -> str:
        """The backend with all its options, and every seed."""
        first = self.solvers[0]
        values = {
            key: _sweep(list(dict.fromkeys(info.options[key] for info in self.solvers)))
            for key in first.options
        }
        return _spelled(first.backend, values) if first.backend else first.name


def configurations_of(infos: Sequence[SolverInfo]) -> list[Configuration]:
    pools: dict[Hashable, list[SolverInfo]] = defaultdict(list)
    for info in infos:
        pools[info.pool].append(info)
    plain = [Configuration(pool[0].name, pool) for pool in pools.values()]
    kin: dict[str | None, list[Configuration]] = defaultdict(list)
    for line in plain:
        kin[_head(line)].append(line)
    named = {
        line.label: labelled
        for lines in kin.values()
        for line, labelled in zip(lines, _labelled(lines, alone=len(kin) == 1), strict=True)
    }
    # A label that two lines would share tells nothing, so each of those solvers keeps its name.
    uses = Counter(line.label for line in named.values())
    owners = {info.name: info for info in infos}
    lines = []
    for line in (named[each.label] for each in plain):
        if uses[line.label] == 1 and owners.get(line.label, line.solvers[0]) in line.solvers:
            lines.append(line)
        else:
            lines += [Configuration(info.name, [info]) for info in line.solvers]
    return lines


def _sweep(values: list[str]) -> str:
    start = int(values[0]) if values[3:] and values[0].isdecimal() else 0
    is_range = values[3:] and values == [str(start + k) for k in range(len(values))]
    return f"{values[0]}..{values[-1]}" if is_range else "/".join(values)


def _head(line: Configuration) -> str | None:
    return line.solvers[0].short_name or line.solvers[0].backend


def _labelled(lines: Sequence[Configuration], alone: bool) -> list[Configuration]:
    """The lines of one backend or short name. `alone` is whether the comparison has no others."""
    head, is_short = _head(lines[0]), bool(lines[0].solvers[0].short_name)
    if head is None:
        return list(lines)
    shared = dict(lines[0].options)
    for line in lines:
        shared = {key: value for key, value in shared.items() if line.options.get(key) == value}
    # Without its options, a backend's bare name would read as its default configuration.
    if not is_short and any(len(line.options) == len(shared) for line in lines):
        shared, alone = {}, False
    labelled = []
    for line in lines:
        own = {key: value for key, value in line.options.items() if key not in shared}
        label = _spelled(None if alone and not is_short else head, own)
        if line.is_pooled:
            label += f" ({len(line.solvers):,} seeds)"
        elif not (shared or alone or is_short):
            label = line.label
        left_out = _spelled(head, shared) if (shared or alone) and not is_short else ""
        labelled.append(replace(line, label=label, left_out=left_out))
    return labelled


def _spelled(head: str | None, options: Mapping[str, str]) -> str:
    pairs = [f"{key}={value}" for key, value in options.items()]
    return ":".join([head, *pairs] if head else pairs)


def conditions(settings: Settings, lines: Sequence[Configuration]) -> Iterator[str]:
    if settings.classes:
        yield (
            "Counts are of symmetry classes: each solver had to give "
            f"{_MEMBERS[settings.classes]} solution of each class."
        )
        if settings.classes is ClassMembers.ONE:
            yield "Further members were dropped for backends, but not for programs or models."
    if settings.cluster:
        yield "The boards ran on a cluster, so times may come from different or shared machines."
    elif settings.parallel > 1:
        yield (
            f"Runs shared a machine, up to {settings.parallel:,} at once, "
            "so times may be longer than on an idle one."
        )
    if any(line.is_pooled for line in lines):
        yield (
            "A line with several seeds shows their median and range, "
            "and only where every seed was confirmed."
        )
    for shared in dict.fromkeys(line.left_out for line in lines if line.left_out):
        yield f"The configurations of {shared} are named by the options that differ."


def proofs(results: Iterable[BoardResult]) -> Iterator[str]:
    proved = [result.verdict.proved for result in results]
    if any(proved):
        which = f"{sum(proved):,} of {plural(len(proved), 'verdict')}"
        verb = "is" if sum(proved) == 1 else "are"
        subject = f"{which} {verb}" if proved[1:] else "The verdict is"
        yield f"{subject} proved: a checked proof shows that no solution is missing."
