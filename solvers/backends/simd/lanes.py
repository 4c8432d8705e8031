"""Operations on a vector register, so that a kernel reads as ordinary Python.

A vector's lanes have the width of the array that it was loaded from. `&`, `|`, `^`, `+`, `-`,
`~`, `<<` and `>>` work lane by lane. Only `pack` differs between instruction sets.
"""

import threading
from typing import TYPE_CHECKING, Any

import numpy as np

from nqsolve.compiling import FEATURES, operation
from nqsolve.solvers.backends.simd.masks import Numbers

if TYPE_CHECKING:
    from nqsolve.compiler import Code, Table

_HAS = FEATURES.split(",")
PATH = "avx512" if "+avx512f" in _HAS else "avx2" if "+avx2" in _HAS else "portable"
VECTOR_BITS = 512 if PATH == "avx512" else 256
LANES_32 = VECTOR_BITS // 32
LANES_64 = VECTOR_BITS // 64

_arrays = threading.local()


@operation
def load(code: "Code", array: "Table", index: Any) -> Any:
    vector = code.vector(array.bits, VECTOR_BITS // array.bits)
    return code.load(code.at(array, index, vector), align=4)


@operation
def store(code: "Code", array: "Table", index: Any, lanes: Any) -> None:
    code.store(lanes, code.at(array, index, lanes.type), align=4)


@operation
def prefetch(code: "Code", array: "Table", index: Any) -> None:
    """Start bringing that element into the cache. The index may be past the end."""
    to_read_soon = map(code.integer(32), (0, 3, 1))
    code.named("prefetch.p0", None, code.at(array, index, code.integer(8)), *to_read_soon)


@operation
def splat(code: "Code", array: "Table", value: Any) -> Any:
    """`value` in every lane of a vector that suits `array`."""
    return code.splat(code.vector(array.bits, VECTOR_BITS // array.bits), value)


@operation
def minimum(code: "Code", one: Any, other: Any) -> Any:
    return code.across("umin", one.type, one, other)


@operation
def lane_popcounts(code: "Code", lanes: Any) -> Any:
    return code.across("ctpop", lanes.type, lanes)


@operation
def lane_sum(code: "Code", lanes: Any) -> Any:
    """The sum of 64-bit lanes."""
    return code.across("vector.reduce.add", lanes.type.element, lanes)


@operation
def zero_lanes(code: "Code", lanes: Any) -> Any:
    """A number with a bit for each such lane."""
    return code.lanes_where("==", lanes, lanes.type(None))


@operation
def nonzero_lanes(code: "Code", lanes: Any) -> Any:
    return code.lanes_where("!=", lanes, lanes.type(None))


@operation
def popcount(code: "Code", value: Any) -> Any:
    return code.ctpop(value)


@operation
def lowest_bit(code: "Code", value: Any) -> Any:
    """The position of the lowest bit that is set."""
    return code.cttz(value, code.integer(1)(0))


@operation
def pack(code: "Code", array: "Table", index: Any, lanes: Any, keep: Any) -> None:
    """Store the lanes whose bits are set in `keep` side by side. It may clobber a whole vector."""
    count, number = lanes.type.count, keep.type
    if PATH == "avx512":
        flags = code.bitcast(code.trunc(keep, code.integer(count)), code.vector(1, count))
        packed = code.across("experimental.vector.compress", lanes.type, lanes, flags, lanes)
    elif PATH == "avx2":
        words = code.vector(32, 8)
        orders = [
            words(sorted(range(8), key=lambda word: ~kept >> word * count // 8 & 1))
            for kept in range(1 << count)
        ]
        order = code.load(code.gep(code.constants(f"orders_{count}", orders), [number(0), keep]))
        packed = code.named("x86.avx2.permd", words, code.bitcast(lanes, words), order)
    else:
        for lane in map(number, range(count)):
            code.store(code.extract_element(lanes, lane), code.at(array, index, lanes.type.element))
            index = code.add(index, code.and_(code.lshr(keep, lane), number(1)))
        return
    code.store(packed, code.at(array, index, packed.type), align=4)


def scratch(purpose: str, size: int) -> Numbers:
    """At least `size` words, starting on a cache line so that no vector straddles two.

    A thread reuses them from one unit to the next, since fresh memory is slow to touch.
    """
    array: Numbers | None = getattr(_arrays, purpose, None)
    if array is None or len(array) < size:
        memory = np.empty(size + size // 4 + 8, np.int64)  # the next unit may need a little more
        array = memory[-memory.ctypes.data % 64 // 8 :]
        setattr(_arrays, purpose, array)
    return array
