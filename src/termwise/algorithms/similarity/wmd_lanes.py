"""The operations on lanes that only the word mover's distance needs."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from termwise.core.simd import LANES, Lanes, address, call, intrinsic

_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_SINGLES = ir.VectorType(ir.FloatType(), LANES)
_MANTISSA = float(2**23)
_BITS_OF_ONE = 127 * _MANTISSA


def _singles(value: float) -> Any:
    return ir.Constant(_SINGLES, [value] * LANES)


@intrinsic
def store_root(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Store the square roots, at the array's precision."""

    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        squares, result = values[2], context.get_value_type(Lanes(array.dtype))
        if isinstance(lanes.dtype, types.Integer):
            squares = builder.sitofp(squares, result)
        roots = call(builder, "sqrt", result, squares)
        builder.store(roots, address(context, builder, array, values, result.as_pointer()), align=1)

    if isinstance(lanes.dtype, types.Integer) or lanes.dtype == array.dtype:
        return types.void(array, types.intp, lanes), build
    return None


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
            return builder.add(before, call(builder, "ctpop", before.type, builder.xor(*pair)))
        if sums.dtype == types.int32:
            return builder.add(before, _paired_squares(builder, *pair))
        gap = builder.fsub(*pair)
        return call(builder, "fmuladd", before.type, gap, gap, before)

    return sums(sums, sums, sums), build


def _on_singles(result: Any, emit: Callable[..., Any]) -> Any:
    def typer(_: Any, lanes: Any) -> Any:
        return result(Lanes(types.float32)), lambda _, builder, __, values: emit(builder, *values)

    return intrinsic(typer)


def _on_pairs(emit: Callable[..., Any]) -> Any:
    def typer(_: Any, left: Any, right: Any) -> Any:
        return left(left, left), lambda _, builder, __, values: emit(builder, *values)

    return intrinsic(typer)


def _choose(comparison: str) -> Any:
    """The left value where the comparison holds, so a NaN on the left gives way to the right."""
    return _on_pairs(
        lambda builder, *pair: builder.select(builder.fcmp_ordered(comparison, *pair), *pair)
    )


def _smallest(builder: Any, lanes: Any) -> Any:
    return call(builder, "vector.reduce.fmin", ir.FloatType(), lanes, flags=("nnan", "nsz"))


def _total(builder: Any, lanes: Any) -> Any:
    zero = ir.FloatType()(0)
    return call(builder, "vector.reduce.fadd", zero.type, zero, lanes, flags=("reassoc", "nsz"))


def _rough_exp2(builder: Any, lanes: Any) -> Any:
    bits = call(builder, "fmuladd", _SINGLES, lanes, _singles(_MANTISSA), _singles(_BITS_OF_ONE))
    return builder.bitcast(builder.fptosi(bits, _INTEGERS), _SINGLES)


def _rough_log2(builder: Any, lanes: Any) -> Any:
    bits = builder.sitofp(builder.bitcast(lanes, _INTEGERS), _SINGLES)
    return call(builder, "fmuladd", _SINGLES, bits, _singles(1 / _MANTISSA), _singles(-127.0))


lower = _choose("<")
higher = _choose(">")
smallest = _on_singles(types.float32, _smallest)
total = _on_singles(types.float32, _total)
# A float's bits are a piecewise linear logarithm: within 7%, for exponents inside (-127, 128).
rough_exp2 = _on_singles(Lanes(types.float32), _rough_exp2)
rough_log2 = _on_singles(Lanes(types.float32), _rough_log2)
