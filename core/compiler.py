"""Turns a `compiling.Kernel` into an object file. This is the only module that imports Numba.

Numba translates each function to LLVM's language, and LLVM then optimises the whole kernel once.
"""

import inspect
import math
import operator
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from types import FunctionType
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher, cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_WORDS = _I64.as_pointer()
_SCALARS = {int: types.int64, bool: types.boolean, float: types.float64}
_OPTIONS = {
    "nopython": True,
    "_nrt": False,  # Numba's allocator is not there when the code is loaded
    "error_model": "numpy",
    "forceinline": True,
    "no_rewrites": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


def machine_code(kernel: Any, kinds: Any, machine: Any) -> tuple[Any, bytes]:
    """The shape of the result, and an object file with `entry(words)`."""
    with global_compiler_lock:
        dispatcher, arguments = _translated(kernel), tuple(_type_of(kinds))
        dispatcher.compile(arguments)
        result = dispatcher.overloads[arguments]
        entry, pattern = _entry(result)
        module = llvm.parse_assembly(str(entry))
        module.link_in(llvm.parse_assembly(result.library.get_llvm_str()))
        for symbol in *module.functions, *module.global_variables:
            if not symbol.is_declaration and symbol.name != "entry":
                symbol.linkage = "internal"
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        tuning.loop_vectorization, tuning.slp_vectorization = True, False
        passes = llvm.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(module, passes)
        for symbol in *module.functions, *module.global_variables:
            provided = symbol.name.startswith("llvm.") or hasattr(math, symbol.name)
            if symbol.is_declaration and not provided:  # loading it would end the process
                raise TypeError(f"{kernel.function.__name__} needs {symbol.name} from outside")
        return pattern, machine.emit_object(module)


def _type_of(kind: Any) -> Any:
    if kind in _SCALARS:
        return _SCALARS[kind]
    family, *details = kind
    if family is np.ndarray:
        dtype, dimensions, contiguous, writeable = details
        return types.Array(from_dtype(dtype), dimensions, "C" if contiguous else "A", not writeable)
    members = [*map(_type_of, details)]
    return types.Tuple(members) if family is tuple else _Record(members, family)


class _Record(types.NamedTuple):  # type: ignore[misc]
    """It is passed whole. Numba would take it apart at each call, which is slow to compile."""


@register_model(_Record)
class _RecordModel(models.TupleModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    from_argument = as_argument


def _entry(result: Any) -> tuple[Any, Any]:
    """One pointer in and a status out, which every platform's C convention passes alike."""
    context, signature = result.target_context, result.signature
    module = context.create_module("entry")
    entry = ir.Function(module, ir.FunctionType(_I32, [_WORDS]), "entry")
    code = ir.IRBuilder(entry.append_basic_block())

    def word(pointer: Any, index: int) -> Any:
        return code.gep(pointer, [_I64(index)])

    def read(kind: Any, words: Iterator[Any]) -> Any:
        if isinstance(kind, types.BaseTuple):
            return context.make_tuple(code, kind, [read(each, words) for each in kind])
        value = code.load(next(words))
        if not isinstance(kind, types.Array):
            convert = code.trunc if kind == types.boolean else code.bitcast
            return convert(value, context.get_value_type(kind))
        # NumPy's C interface fixes these fields: the data, the dimensions, the shape, the strides.
        header = code.inttoptr(code.add(value, _I64(object.__basicsize__)), _WORDS.as_pointer())
        data, shape, strides = (code.load(word(header, index)) for index in (0, 2, 3))
        array = context.make_array(kind)(context, code)
        context.populate_array(
            array,
            data=code.bitcast(data, array.data.type),
            shape=[code.load(word(shape, axis)) for axis in range(kind.ndim)],
            strides=[code.load(word(strides, axis)) for axis in range(kind.ndim)],
            itemsize=context.get_abi_sizeof(array.data.type.pointee),
            meminfo=None,
        )
        return array._getvalue()

    def write(kind: Any, value: Any, words: Iterator[Any]) -> Any:
        if isinstance(kind, types.BaseTuple):
            return [write(each, code.extract_value(value, i), words) for i, each in enumerate(kind)]
        if kind == types.none:
            return None
        assert isinstance(kind, types.Integer | types.Boolean), f"a kernel cannot return {kind}"
        code.store(context.cast(code, value, kind, types.int64), next(words))
        return False if isinstance(kind, types.Boolean) else 0

    given, results = ((word(entry.args[0], index) for index in count()) for _ in range(2))
    values = [read(kind, given) for kind in signature.args]
    function = context.declare_function(module, result.fndesc)
    status, value = context.call_conv.call_function(
        code, function, signature.return_type, signature.args, values
    )
    pattern = write(signature.return_type, value, results)
    code.ret(code.zext(status.is_error, _I32))
    return module, pattern


@cache
def _translated(kernel: Any) -> Any:
    """What Numba calls in its place."""
    function = kernel.function
    if kernel.style == "operation":
        return _intrinsic(function)
    names = dict(function.__globals__)
    for name in function.__code__.co_names:
        if isinstance(names.get(name), type(kernel)):
            names[name] = _translated(names[name])
    options = {**_OPTIONS, "boundscheck": kernel.style == "guarded"}
    return _Dispatcher(FunctionType(function.__code__, names), {}, options, _Translator)


class _Dispatcher(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would translate a function again for each constant and each width of number."""
        return super().get_call_template([*map(_widened, args)], kws)


def _widened(kind: Any) -> Any:
    if isinstance(kind, types.Tuple | types.UniTuple):
        return types.Tuple([*map(_widened, kind)])
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else types.unliteral(kind)


class _Unoptimised(JITCodeLibrary):  # type: ignore[misc]
    """Numba would optimise and assemble each function, and again within each of its callers."""

    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        return self

    def set_env(self, name: str, environment: Any) -> None:
        pass

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _Translator(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, target, _Unoptimised(target.codegen(), "kernel"), *others)


class Table(NamedTuple):
    """An array, as an operation sees it."""

    data: Any
    bits: int  # of an element


class Code(ir.IRBuilder):  # type: ignore[misc]
    """What an operation writes its instructions with. Its whole numbers all have 64 bits."""

    integer = staticmethod(ir.IntType)

    def vector(self, bits: int, lanes: int) -> Any:
        return ir.VectorType(ir.IntType(bits), lanes)

    def at(self, table: Table, index: Any, kind: Any) -> Any:
        """A pointer to a value of that kind, which starts at that element."""
        return self.bitcast(self.gep(table.data, [index]), kind.as_pointer())

    def splat(self, kind: Any, number: Any) -> Any:
        first = self.insert_element(kind(None), self.trunc(number, kind.element), _I32(0))
        return self.shuffle_vector(first, first, ir.VectorType(_I32, kind.count)(None))

    def lanes_where(self, relation: str, one: Any, other: Any) -> Any:
        """A bit for each lane, in at least 64 bits."""
        flags = self.bitcast(self.icmp_unsigned(relation, one, other), ir.IntType(one.type.count))
        return self.zext(flags, ir.IntType(max(64, one.type.count)))

    def named(self, name: str, result: Any, *args: Any) -> Any:
        """Call one of LLVM's own functions."""
        kind = ir.FunctionType(result or ir.VoidType(), [argument.type for argument in args])
        return self.call(cgutils.get_or_insert_function(self.module, kind, f"llvm.{name}"), args)

    def across(self, name: str, result: Any, *args: Any) -> Any:
        """The same, for one that has a version for each kind of vector."""
        vector = args[0].type
        return self.named(f"{name}.v{vector.count}i{vector.element.width}", result, *args)

    def constants(self, name: str, values: list[Any]) -> Any:
        if name not in self.module.globals:
            cgutils.global_constant(self.module, name, ir.Constant.literal_array(values))
        return self.module.globals[name]


class _Register(types.Type):  # type: ignore[misc]
    """A vector, or a number of more than 64 bits. Operators work on it lane by lane."""

    def __init__(self, kind: Any) -> None:
        self.llvm = kind
        super().__init__(name=f"Register({kind})")


@register_model(_Register)
class _RegisterModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, register: _Register) -> None:
        super().__init__(manager, register, register.llvm)


def _define(python: Callable[..., Any], instruction: str) -> None:
    type_callable(python)(lambda _: lambda a, b: a if isinstance(a, _Register) and a == b else None)
    lower_builtin(python, _Register, _Register)(lambda _, b, s, xs: getattr(b, instruction)(*xs))


for _name in "and_", "or_", "xor", "add", "sub":
    _define(getattr(operator, _name), _name)
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")
type_callable(operator.invert)(lambda _: lambda a: a if isinstance(a, _Register) else None)
lower_builtin(operator.invert, _Register)(lambda _, builder, s, args: builder.not_(args[0]))


def _intrinsic(emit: Callable[..., Any]) -> Any:
    def run(context: Any, code: Code, kinds: Any, args: Any) -> Any:
        values = (
            Table(context.make_array(kind)(context, code, value).data, kind.dtype.bitwidth)
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(kinds, args, strict=True)
        )
        return emit(code, *values)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = Code(builder.block)
        value = run(context, code, signature.args, args)
        builder.position_at_end(code.block)
        return value

    def define(_: Any, *given: Any) -> Any:
        """The result's type comes from a trial run."""
        context = cpu_target.target_context
        kinds = [types.int64 if isinstance(kind, types.Integer) else kind for kind in given]
        shape = ir.FunctionType(_I32, [context.get_value_type(kind) for kind in kinds])
        trial = ir.Function(ir.Module(), shape, "trial")
        value = run(context, Code(trial.append_basic_block()), kinds, trial.args)
        if value is None:
            return types.void(*kinds), lower
        plain = {"i64": types.int64, "i1": types.boolean}.get(str(value.type))
        return (plain or _Register(value.type))(*kinds), lower

    define.__signature__, define.__name__ = inspect.signature(emit), emit.__name__  # type: ignore[attr-defined]
    return intrinsic(define)
