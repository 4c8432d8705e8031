"""Two Numba types, so that the kernel reads as ordinary Python.

`Domains` is one vector with a lane for each line, and `Lines` is a set of those lanes. Both are
LLVM's generic types, which it spreads over whatever registers the CPU has.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = {16: 128, 32: 64, 64: 128}
"""How many lanes a vector has, by their width in bits. The first two fill 256 bytes."""

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class Domains(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        self.llvm = ir.VectorType(ir.IntType(bits), LANES[bits])
        super().__init__(name=f"Domains{bits}")


class Lines(types.Type):  # type: ignore[misc]
    def __init__(self, domains: Domains) -> None:
        self.llvm = ir.IntType(domains.llvm.count)
        super().__init__(name=f"Lines{domains.llvm.count}")


@register_model(Domains)
@register_model(Lines)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Domains | Lines) -> None:
        super().__init__(manager, kind, kind.llvm)


def _define(python: Callable[..., Any], instruction: str, kind: type) -> None:
    type_callable(python)(lambda _: lambda a, b: a if isinstance(a, kind) and a == b else None)
    lower_builtin(python, kind, kind)(lambda _, b, sig, args: getattr(b, instruction)(*args))


_define(operator.and_, "and_", Domains)
_define(operator.or_, "or_", Lines)
type_callable(operator.sub)(lambda _: lambda a, b: a if isinstance(a, Lines) and a == b else None)
lower_builtin(operator.sub, Lines, Lines)(lambda _, b, sig, args: b.and_(args[0], b.not_(args[1])))


def _operation(define: Callable[..., Any]) -> Callable[..., Any]:
    """`define` takes argument types, and returns a signature and the code to emit."""
    operation: Callable[..., Any] = intrinsic(define)
    return operation


def _row(context: Any, builder: Any, signature: Any, args: Any, kind: Any, size: int) -> Any:
    """A pointer to row `args[1]` of the table `args[0]`, whose rows have `size` elements."""
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [builder.mul(args[1], _I64(size))]), kind.as_pointer())


def _llvm(builder: Any, name: str, result: Any, *args: Any) -> Any:
    vector = args[0].type
    name = f"llvm.{name}.v{vector.count}i{vector.element.width}"
    kind = ir.FunctionType(result, [argument.type for argument in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _splat(vector: Any, number: int) -> Any:
    return vector([number] * vector.count)


def _equal(builder: Any, one: Any, other: Any) -> Any:
    return builder.bitcast(builder.icmp_unsigned("==", one, other), ir.IntType(one.type.count))


@_operation
def load(_: Any, table: Any, row: Any) -> Any:
    domains = Domains(table.dtype.bitwidth)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _row(context, builder, signature, args, domains.llvm, domains.llvm.count)
        return builder.load(pointer, align=2)

    return domains(table, types.intp), emit


@_operation
def store(_: Any, table: Any, row: Any, domains: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = _row(context, builder, signature, args, domains.llvm, domains.llvm.count)
        builder.store(args[2], pointer, align=2)

    return types.void(table, types.intp, domains), emit


@_operation
def load_lines(_: Any, table: Any, row: Any, like: Any) -> Any:
    """A set of the lanes of `like`, from a table with a bit for each lane in 64-bit words."""
    lines = Lines(like)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _row(context, builder, signature, args, lines.llvm, lines.llvm.width // 64)
        return builder.load(pointer, align=8)

    return lines(table, types.intp, like), emit


@_operation
def empty_lines(_: Any, domains: Any) -> Any:
    return Lines(domains)(domains), lambda c, b, s, args: _equal(b, args[0], domains.llvm(None))


@_operation
def single_lines(_: Any, domains: Any) -> Any:
    """The lines with at most one cell, found without a population count."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rest = builder.and_(args[0], builder.sub(args[0], _splat(domains.llvm, 1)))
        return _equal(builder, rest, domains.llvm(None))

    return Lines(domains)(domains), emit


@_operation
def lines_of_size(_: Any, domains: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = domains.llvm
        first = builder.insert_element(
            vector(None), builder.trunc(args[1], vector.element), _I32(0)
        )
        wanted = builder.shuffle_vector(first, first, ir.VectorType(_I32, vector.count)(None))
        return _equal(builder, _llvm(builder, "ctpop", vector, args[0]), wanted)

    return Lines(domains)(domains, types.int64), emit


@_operation
def tightness(_: Any, domains: Any) -> Any:
    """The sum over the lines of 256 >> cells: a line with one cell fewer counts double."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = domains.llvm
        sizes = _llvm(builder, "ctpop", vector, args[0])
        sizes = _llvm(builder, "umin", vector, sizes, _splat(vector, 15))  # a valid shift
        terms = builder.lshr(_splat(vector, 256), sizes)
        return builder.zext(_llvm(builder, "vector.reduce.add", vector.element, terms), _I64)

    return types.int64(domains), emit


@_operation
def is_empty(_: Any, lines: Any) -> Any:
    return types.boolean(lines), lambda c, b, s, args: b.icmp_unsigned("==", *args, lines.llvm(0))


@_operation
def is_full(_: Any, lines: Any) -> Any:
    return types.boolean(lines), lambda c, b, s, args: b.icmp_signed("==", *args, lines.llvm(-1))


@_operation
def size_of(_: Any, lines: Any) -> Any:
    return types.int64(lines), lambda c, b, s, args: b.trunc(b.ctpop(args[0]), _I64)


@_operation
def lowest(_: Any, members: Any) -> Any:
    """The first member of a set of lines or of a 64-bit mask. There must be one."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.trunc(builder.cttz(args[0], ir.IntType(1)(1)), _I64)

    return types.int64(members), emit


@_operation
def without_lowest(_: Any, members: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.and_(args[0], builder.sub(args[0], args[0].type(1)))

    return members(members), emit
