"""From one Python function to unoptimised LLVM IR, by numba. The only module that imports it."""

import operator
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import FunctionType
from typing import Any, get_args, get_origin
from unittest import mock

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core import cgutils, compiler, cpu
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.interpreter import Interpreter
from numba.core.registry import cpu_target
from numba.cpython import slicing

from movegen.jit import target
from movegen.jit.functions import Routine
from movegen.jit.memory import Pointer, Record, Vector, address_of, dtype_of

types: Any = numba.types

_WORD = ir.IntType(64)


class _Collector(JITCodeLibrary):
    """Keeps numba's IR, where numba would optimise it and make machine code for each function."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.modules: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.modules.append(module)

    def finalize(self) -> None:
        pass


def lower(function: Routine) -> list[Any]:
    """LLVM modules that define `function.symbol` and declare what it calls."""
    with global_compiler_lock:
        context = cpu_target.target_context
        context.refresh()
        cpu_target.typing_context.refresh()
        modules = _from_llvm(context, function) if function.llvm else _from_python(function)
        if function.is_exported:
            modules.append(_parse(_entry(context, function)))
        return modules


def _from_llvm(context: Any, function: Routine) -> list[Any]:
    machine_type = _machine_type(context, function)
    names = function.parameters
    parameters = ", ".join(f"{t} %{n}" for t, n in zip(machine_type.args, names, strict=True))
    head = f'define {machine_type.return_type} @"{function.symbol}"({parameters}) alwaysinline'
    return [llvm.parse_assembly(f"{function.llvm_globals}\n{head} {{\n{function.llvm}\n}}")]


def _from_python(function: Routine) -> list[Any]:
    flags = compiler.Flags()
    flags.nrt = False
    flags.error_model = "numpy"
    flags.fastmath = cpu.FastMathOptions(True)
    flags.boundscheck = target.BOUNDS_CHECKS
    flags.forceinline = True
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True

    namespace = {name: _for_numba(value) for name, value in function.references.items()}
    namespace["__name__"] = function.function.__module__
    source = FunctionType(function.function.__code__, namespace)
    signature = _signature(function)
    library = _Collector(function.symbol)
    with _adjusted_numba():
        result = compiler.compile_extra(
            cpu_target.typing_context,
            cpu_target.target_context,
            source,
            signature.args,
            signature.return_type,
            flags,
            {},
            library=library,
        )
    own = [*library.modules, _plain_wrapper(result.target_context, function, result.fndesc)]
    builtins = [other._get_module_for_linking().clone() for other in library._linking_libraries]
    return [*map(_parse, own), *builtins]


@contextmanager
def _adjusted_numba() -> Iterator[None]:
    with (
        # Counting negative indices from the end costs three instructions on every array access.
        mock.patch.object(slicing, "fix_index", lambda builder, index, size: index),
        # This tidying drops the value of `x := ...` while it is still needed. LLVM tidies anyway.
        mock.patch.object(Interpreter, "_remove_unused_temporaries", lambda interpreter: None),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore", numba.NumbaExperimentalFeatureWarning)
        yield


def _parse(module: Any) -> Any:
    for value in module.global_values:
        if value.name.startswith("numba.dynamic.globals"):
            raise ValueError(f"{module.name} uses an array that is not contiguous, or is over 1 MB")
        if isinstance(value, ir.GlobalVariable) and value.global_constant:
            value.unnamed_addr = True  # Lets LLVM merge the copies of a table.
    return llvm.parse_assembly(str(module))


def _plain_wrapper(context: Any, function: Routine, descriptor: Any) -> Any:
    """numba's functions return a status, and their result by pointer. This one returns it."""
    module = context.create_module(function.symbol)
    wrapper = ir.Function(module, _machine_type(context, function), function.symbol)
    if function.always_inline:
        wrapper.attributes.add("alwaysinline")
    builder = ir.IRBuilder(wrapper.append_basic_block())
    signature = _signature(function)
    arguments = [
        context.get_argument_value(builder, kind, value)
        for kind, value in zip(signature.args, wrapper.args, strict=True)
    ]
    status, result = context.call_conv.call_function(
        builder,
        context.declare_function(module, descriptor),
        signature.return_type,
        signature.args,
        arguments,
    )
    if target.BOUNDS_CHECKS:
        with builder.if_then(status.is_error):
            _abort(context, builder, f"index out of bounds in {function.symbol}")
    if function.result is None:
        builder.ret_void()
    else:
        builder.ret(result)
    return module


def _abort(context: Any, builder: Any, message: str) -> None:
    text = context.insert_const_string(builder.module, message)
    report = ir.Function(builder.module, ir.FunctionType(ir.VoidType(), [text.type]), "perror")
    builder.call(report, [text])
    builder.call(ir.Function(builder.module, ir.FunctionType(ir.VoidType(), []), "abort"), [])


def _entry(context: Any, function: Routine) -> Any:
    """The exported form, in which all but floats travel as 64-bit words."""

    def outer(kind: Any) -> Any:
        return kind if isinstance(kind, ir.DoubleType | ir.VoidType) else _WORD

    def convert(value: Any, kind: Any) -> Any:
        if isinstance(kind, ir.PointerType):
            return builder.inttoptr(value, kind)
        if value.type == kind:
            return value
        return builder.zext(value, kind) if kind == _WORD else builder.trunc(value, kind)

    module = context.create_module(function.symbol)
    inner = _machine_type(context, function)
    entry_type = ir.FunctionType(outer(inner.return_type), map(outer, inner.args))
    entry = ir.Function(module, entry_type, target.entry_symbol(function.symbol))
    builder = ir.IRBuilder(entry.append_basic_block())
    arguments = list(map(convert, entry.args, inner.args))
    result = builder.call(ir.Function(module, inner, function.symbol), arguments)
    if function.result is None:
        builder.ret_void()
    else:
        builder.ret(convert(result, entry_type.return_type))
    return module


def _machine_type(context: Any, function: Routine) -> Any:
    signature = _signature(function)
    result = context.get_value_type(signature.return_type)
    arguments = [context.get_argument_type(kind) for kind in signature.args]
    return ir.FunctionType(ir.VoidType() if function.result is None else result, arguments)


def _signature(function: Routine) -> Any:
    return _numba_type(function.result)(*map(_numba_type, function.parameters.values()))


@cache
def _numba_type(annotation: Any) -> Any:
    if annotation is None:
        return types.none
    if get_origin(annotation) is tuple:
        return types.BaseTuple.from_types([_numba_type(item) for item in get_args(annotation)])
    if isinstance(annotation, type) and issubclass(annotation, Pointer):
        return types.CPointer(numba.from_dtype(dtype_of(annotation.item)))
    if isinstance(annotation, type) and issubclass(annotation, Vector):
        return _VectorType(*annotation.llvm)
    return numba.from_dtype(dtype_of(annotation))


def _for_numba(value: Any) -> Any:
    if isinstance(value, Routine):
        return _caller(value)
    if Record in (ancestors := getattr(value, "__mro__", ())) or Pointer in ancestors:
        return _viewer(value)
    return _address_of if value is address_of else value


def _callable(name: str, signature: Any, generate: Any) -> Any:
    """A numba function with one signature, to which arguments are converted."""
    template = numba.core.typing.make_concrete_template(name, generate, [signature])
    cpu_target.target_context.insert_func_defn([(generate, generate, signature.args)])
    return _Typed(types.Function(template))


class _Typed:
    """A global that numba takes to have the given type."""

    def __init__(self, numba_type: Any) -> None:
        self._numba_type_ = numba_type


@cache
def _caller(function: Routine) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        machine_type = _machine_type(context, function)
        callee = cgutils.get_or_insert_function(builder.module, machine_type, function.symbol)
        result = context.call_external_function(builder, callee, signature.args, arguments)
        return context.get_dummy_value() if function.result is None else result

    return _callable(function.symbol, _signature(function), generate)


@cache
def _viewer(kind: type) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(signature.return_type))

    return _callable(f"{kind.__module__}.{kind.__name__}", _numba_type(kind)(types.int64), generate)


@numba.extending.intrinsic
def _address_of(typing_context: Any, data: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = arguments[0]
        if isinstance(data, types.Array):
            pointer = context.make_array(data)(context, builder, pointer).data
        return builder.ptrtoint(pointer, _WORD)

    return types.int64(data), generate


@numba.extending.lower_cast(types.Record, types.Record)
def _as_parent_record(context: Any, builder: Any, child: Any, parent: Any, value: Any) -> Any:
    return builder.bitcast(value, context.get_value_type(parent))


class _VectorType(types.Type):
    def __init__(self, lane: str, count: int) -> None:
        self.is_float = lane == "float"
        self.llvm = ir.VectorType(
            ir.FloatType() if self.is_float else ir.IntType(int(lane[1:])), count
        )
        super().__init__(str(self.llvm))


@numba.extending.register_model(_VectorType)
class _VectorModel(numba.extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, kind.llvm)


def _offer_for_vectors(operation: Any, instruction: str) -> None:
    @numba.extending.type_callable(operation)
    def result_type(context: Any) -> Any:
        return lambda a, b: a if isinstance(a, _VectorType) and a == b else None

    @numba.extending.lower_builtin(operation, _VectorType, _VectorType)
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        prefix = "f" if signature.return_type.is_float else ""
        return getattr(builder, prefix + instruction)(*arguments)


for _name in ("add", "sub", "mul"):
    _offer_for_vectors(getattr(operator, _name), _name)
    _offer_for_vectors(getattr(operator, f"i{_name}"), _name)
