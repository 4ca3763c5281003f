"""Sixteen numbers that a kernel handles as one value.

A document's words make a loop too short for the compiler to vectorize well, so the kernels of the
word mover's distance say what goes into a register. LLVM splits a value into as many registers as
the processor needs. Offsets count elements of a C-contiguous array, and are not checked.

Numba's cache does not notice an edit here: delete this folder's `__pycache__` after one.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function, voidptr_t
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 16

# Callers omit the typing context that an intrinsic declares, which a type checker cannot know.
intrinsic: Callable[..., Any] = extending.intrinsic

_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_SINGLES = ir.VectorType(ir.FloatType(), LANES)
_MANTISSA = float(2**23)
_BITS_OF_ONE = 127 * _MANTISSA


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _call(builder: Any, name: str, result: Any, *values: Any, flags: tuple[str, ...] = ()) -> Any:
    suffix = f"v{LANES}{values[-1].type.element.intrinsic_name}"
    signature = ir.FunctionType(result, [value.type for value in values])
    function = get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}")
    return builder.call(function, values, fastmath=flags)


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    pointer = context.get_value_type(Lanes(array_type.dtype)).as_pointer()
    return builder.bitcast(builder.gep(data, [offset]), pointer)


def _singles(value: float) -> Any:
    return ir.Constant(_SINGLES, [value] * LANES)


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=1)

    return Lanes(array.dtype)(array, types.intp), build


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = builder.bitcast(_address(context, builder, array, *values), voidptr_t)
        read, level_two, data = (ir.IntType(32)(flag) for flag in (0, 2, 1))
        signature = ir.FunctionType(ir.VoidType(), [voidptr_t, *[read.type] * 3])
        function = get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [address, read, level_two, data])

    return types.void(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=1)

    return types.void(array, types.intp, Lanes(array.dtype)), build


@intrinsic
def store_root(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Store the square roots, at the array's precision."""

    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        squares, result = values[2], context.get_value_type(Lanes(array.dtype))
        if isinstance(lanes.dtype, types.Integer):
            squares = builder.sitofp(squares, result)
        roots = _call(builder, "sqrt", result, squares)
        builder.store(roots, _address(context, builder, array, *values[:2]), align=1)

    if isinstance(lanes.dtype, types.Integer) or lanes.dtype == array.dtype:
        return types.void(array, types.intp, lanes), build
    return None


@intrinsic
def repeat(_: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        blank = ir.Constant(context.get_value_type(signature.return_type), None)
        first = builder.insert_element(blank, values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, blank, ir.Constant(_INTEGERS, None))

    return Lanes(number)(number), build


def _paired_squares(builder: Any, left: Any, right: Any) -> Any:
    """Spelt so that LLVM finds the instruction that multiplies and adds pairs of int16."""
    narrow, wide = (ir.VectorType(ir.IntType(bits), 2 * LANES) for bits in (16, 32))
    gaps = builder.sub(builder.bitcast(left, narrow), builder.bitcast(right, narrow))
    gaps = builder.sext(gaps, wide)
    squares = builder.mul(gaps, gaps)
    places = (ir.Constant(_INTEGERS, list(range(first, 2 * LANES, 2))) for first in (0, 1))
    return builder.add(*(builder.shuffle_vector(squares, squares, half) for half in places))


@intrinsic
def add_gap(_: Any, sums: Any, left: Any, right: Any) -> Any:
    """Add the squared difference. An int32 is two int16 coordinates, and a uint32 is 32 bits."""

    def build(_: Any, builder: Any, __: Any, values: Any) -> Any:
        before, *pair = values
        if sums.dtype == types.uint32:
            return builder.add(before, _call(builder, "ctpop", before.type, builder.xor(*pair)))
        if sums.dtype == types.int32:
            return builder.add(before, _paired_squares(builder, *pair))
        gap = builder.fsub(*pair)
        return _call(builder, "fmuladd", before.type, gap, gap, before)

    return sums(sums, sums, sums), build


def _on_singles(result: Any, emit: Callable[..., Any]) -> Any:
    def typer(_: Any, lanes: Any) -> Any:
        return result(Lanes(types.float32)), lambda _, builder, __, values: emit(builder, *values)

    return intrinsic(typer)


def _on_pairs(emit: Callable[..., Any]) -> Any:
    def typer(_: Any, left: Any, right: Any) -> Any:
        return left(left, left), lambda _, builder, __, values: emit(builder, *values)

    return intrinsic(typer)


def _define_operator(symbol: Any, instruction: str) -> None:
    singles = Lanes(types.float32)

    @type_callable(symbol)
    def result_type(_: Any) -> Any:
        return lambda left, right: singles if left == right == singles else None

    @lower_builtin(symbol, Lanes, Lanes)
    def build(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values, flags=["contract"])


def _choose(comparison: str) -> Any:
    """The left value where the comparison holds, so a NaN on the left gives way to the right."""
    return _on_pairs(
        lambda builder, *pair: builder.select(builder.fcmp_ordered(comparison, *pair), *pair)
    )


def _smallest(builder: Any, lanes: Any) -> Any:
    return _call(builder, "vector.reduce.fmin", ir.FloatType(), lanes, flags=("nnan", "nsz"))


def _total(builder: Any, lanes: Any) -> Any:
    zero = ir.FloatType()(0)
    return _call(builder, "vector.reduce.fadd", zero.type, zero, lanes, flags=("reassoc", "nsz"))


def _rough_exp2(builder: Any, lanes: Any) -> Any:
    bits = _call(builder, "fmuladd", _SINGLES, lanes, _singles(_MANTISSA), _singles(_BITS_OF_ONE))
    return builder.bitcast(builder.fptosi(bits, _INTEGERS), _SINGLES)


def _rough_log2(builder: Any, lanes: Any) -> Any:
    bits = builder.sitofp(builder.bitcast(lanes, _INTEGERS), _SINGLES)
    return _call(builder, "fmuladd", _SINGLES, bits, _singles(1 / _MANTISSA), _singles(-127.0))


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
lower = _choose("<")
higher = _choose(">")
smallest = _on_singles(types.float32, _smallest)
total = _on_singles(types.float32, _total)
# A float's bits are a piecewise linear logarithm: within 7%, for exponents inside (-127, 128).
rough_exp2 = _on_singles(Lanes(types.float32), _rough_exp2)
rough_log2 = _on_singles(Lanes(types.float32), _rough_log2)
