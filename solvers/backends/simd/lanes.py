"""A vector register as a Numba type, so that a kernel reads as ordinary Python.

A vector's lanes have the width of the array that it was loaded from. `&`, `|`, `^`, `+`, `-`,
`~`, `<<` and `>>` work lane by lane. Only `pack` differs between instruction sets.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from nqsolve.solvers.backends.simd.cpu import PATH, VECTOR_BITS

LANES_32 = VECTOR_BITS // 32
LANES_64 = VECTOR_BITS // 64

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class Lanes(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(name=f"Lanes{bits}")


def _vector(bits: int) -> Any:
    return ir.VectorType(ir.IntType(bits), VECTOR_BITS // bits)


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, _vector(lanes.bits))


def _define(python: Callable[..., Any], instruction: str) -> None:
    type_callable(python)(lambda _: lambda a, b: a if isinstance(a, Lanes) and a == b else None)
    lower_builtin(python, Lanes, Lanes)(lambda _, b, sig, args: getattr(b, instruction)(*args))


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.add, "add")
_define(operator.sub, "sub")
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")
type_callable(operator.invert)(lambda _: lambda a: a if isinstance(a, Lanes) else None)
lower_builtin(operator.invert, Lanes)(lambda _, builder, sig, args: builder.not_(args[0]))


def _operation(define: Callable[..., Any]) -> Callable[..., Any]:
    """`define` takes argument types, and returns a signature and the code to emit."""
    operation: Callable[..., Any] = intrinsic(define)
    return operation


def _element(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _store(builder: Any, pointer: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(pointer, value.type.as_pointer()), align=4)


def _call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _llvm(builder: Any, name: str, result: Any, *args: Any) -> Any:
    vector = args[0].type
    return _call(builder, f"llvm.{name}.v{vector.count}i{vector.element.width}", result, *args)


@_operation
def load(_: Any, array: Any, index: Any) -> Any:
    lanes = Lanes(array.dtype.bitwidth)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = _element(context, builder, signature.args[0], *args)
        return builder.load(builder.bitcast(pointer, _vector(lanes.bits).as_pointer()), align=4)

    return lanes(array, types.intp), emit


@_operation
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        _store(builder, _element(context, builder, signature.args[0], *args[:2]), args[2])

    return types.void(array, types.intp, lanes), emit


@_operation
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start bringing that element into the cache. The index may be past the end."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = builder.bitcast(
            _element(context, builder, signature.args[0], *args), cgutils.voidptr_t
        )
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, _I32(0), _I32(3), _I32(1))

    return types.void(array, types.intp), emit


@_operation
def splat(_: Any, array: Any, value: Any) -> Any:
    """`value` in every lane of a vector that suits `array`."""
    lanes = Lanes(array.dtype.bitwidth)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(_vector(lanes.bits)(None), args[1], _I32(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_I32, first.type.count)(None))

    return lanes(array, array.dtype), emit


@_operation
def minimum(_: Any, one: Any, other: Any) -> Any:
    return one(one, one), lambda c, builder, s, args: _llvm(builder, "umin", args[0].type, *args)


@_operation
def lane_popcounts(_: Any, lanes: Any) -> Any:
    return lanes(lanes), lambda c, builder, s, args: _llvm(builder, "ctpop", args[0].type, *args)


@_operation
def lane_sum(_: Any, lanes: Any) -> Any:
    """The sum of 64-bit lanes."""
    return types.int64(lanes), lambda c, b, s, args: _llvm(b, "vector.reduce.add", _I64, *args)


def _compared_with_zero(relation: str) -> Callable[..., Any]:
    def define(_: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            flags = builder.icmp_unsigned(relation, args[0], args[0].type(None))
            return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _I64)

        return types.int64(lanes), emit

    return _operation(define)


zero_lanes = _compared_with_zero("==")  # an integer with one bit for each such lane
nonzero_lanes = _compared_with_zero("!=")


@_operation
def popcount(_: Any, value: Any) -> Any:
    return types.int64(types.int64), lambda c, builder, s, args: builder.ctpop(args[0])


@_operation
def lowest_bit(_: Any, value: Any) -> Any:
    """The position of the lowest bit that is set."""
    return types.int64(types.int64), lambda c, b, s, args: b.cttz(args[0], ir.IntType(1)(0))


@_operation
def pack(_: Any, array: Any, index: Any, lanes: Any, keep: Any) -> Any:
    """Store the lanes whose bits are set in `keep` side by side. It may clobber a whole vector."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer = _element(context, builder, signature.args[0], *args[:2])
        _PACKERS[PATH](builder, pointer, *args[2:])

    return types.void(array, types.intp, lanes, types.int64), emit


def _pack_by_instruction(builder: Any, pointer: Any, value: Any, keep: Any) -> None:
    count = value.type.count
    flags = builder.trunc(keep, ir.IntType(count))
    flags = builder.bitcast(flags, ir.VectorType(ir.IntType(1), count))
    name = "experimental.vector.compress"
    _store(builder, pointer, _llvm(builder, name, value.type, value, flags, value))


def _pack_by_table(builder: Any, pointer: Any, value: Any, keep: Any) -> None:
    count, words = value.type.count, _vector(32)
    name = f"pack_orders_{count}"
    if name not in builder.module.globals:
        orders = [
            words(sorted(range(8), key=lambda word: ~kept >> word * count // 8 & 1))
            for kept in range(1 << count)
        ]
        cgutils.global_constant(builder.module, name, ir.Constant.literal_array(orders))
    order = builder.load(builder.gep(builder.module.globals[name], [_I64(0), keep]))
    value = builder.bitcast(value, words)
    _store(builder, pointer, _call(builder, "llvm.x86.avx2.permd", words, value, order))


def _pack_lane_by_lane(builder: Any, pointer: Any, value: Any, keep: Any) -> None:
    for lane in range(value.type.count):
        builder.store(builder.extract_element(value, _I32(lane)), pointer)
        pointer = builder.gep(pointer, [builder.and_(builder.lshr(keep, _I64(lane)), _I64(1))])


_PACKERS = {"avx512": _pack_by_instruction, "avx2": _pack_by_table, "portable": _pack_lane_by_lane}
