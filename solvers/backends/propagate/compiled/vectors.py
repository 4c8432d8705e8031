"""Operations on all the domains at once, so that the kernel reads as ordinary Python.

The domains are one vector with a lane for each line, and a set of lines has a bit for each lane.
LLVM spreads both over whatever registers the CPU has.
"""

from typing import TYPE_CHECKING, Any

from nqsolve.compiling import operation

if TYPE_CHECKING:
    from nqsolve.compiler import Code, Table

LANES = {16: 128, 32: 64, 64: 128}
"""How many lanes a vector has, by their width in bits. The first two fill 256 bytes."""


def _row(code: "Code", table: "Table", row: Any, kind: Any, size: int) -> Any:
    """A pointer to that row of a table whose rows have `size` elements."""
    return code.at(table, code.mul(row, row.type(size)), kind)


def _all(vector: Any, number: int) -> Any:
    return vector.type([number] * vector.type.count)


@operation
def load(code: "Code", table: "Table", row: Any) -> Any:
    domains = code.vector(table.bits, LANES[table.bits])
    return code.load(_row(code, table, row, domains, domains.count), align=2)


@operation
def store(code: "Code", table: "Table", row: Any, domains: Any) -> None:
    code.store(domains, _row(code, table, row, domains.type, domains.type.count), align=2)


@operation
def load_lines(code: "Code", table: "Table", row: Any, like: Any) -> Any:
    """A set of the lanes of `like`, from a table with a bit for each lane in 64-bit words."""
    lines = code.integer(like.type.count)
    return code.load(_row(code, table, row, lines, lines.width // 64), align=8)


@operation
def empty_lines(code: "Code", domains: Any) -> Any:
    return code.lanes_where("==", domains, _all(domains, 0))


@operation
def single_lines(code: "Code", domains: Any) -> Any:
    """The lines with at most one cell, found without a population count."""
    rest = code.and_(domains, code.sub(domains, _all(domains, 1)))
    return code.lanes_where("==", rest, _all(domains, 0))


@operation
def lines_of_size(code: "Code", domains: Any, size: Any) -> Any:
    sizes = code.across("ctpop", domains.type, domains)
    return code.lanes_where("==", sizes, code.splat(domains.type, size))


@operation
def tightness(code: "Code", domains: Any) -> Any:
    """The sum over the lines of 256 >> cells: a line with one cell fewer counts double."""
    sizes = code.across("ctpop", domains.type, domains)
    sizes = code.across("umin", domains.type, sizes, _all(domains, 15))  # a valid shift
    terms = code.lshr(_all(domains, 256), sizes)
    total = code.across("vector.reduce.add", domains.type.element, terms)
    return code.zext(total, code.integer(64))


@operation
def is_empty(code: "Code", lines: Any) -> Any:
    return code.icmp_unsigned("==", lines, lines.type(0))


@operation
def size_of(code: "Code", members: Any) -> Any:
    return code.trunc(code.ctpop(members), code.integer(64))


@operation
def lowest(code: "Code", members: Any) -> Any:
    """The first member of a set of lines or of a 64-bit mask. There must be one."""
    return code.trunc(code.cttz(members, code.integer(1)(1)), code.integer(64))


@operation
def without_lowest(code: "Code", members: Any) -> Any:
    return code.and_(members, code.sub(members, members.type(1)))
