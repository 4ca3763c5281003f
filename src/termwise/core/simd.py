"""Vector registers for numba kernels: `LANES` or `WIDE` numbers handled as one value.

Numba's vectorizer keeps running sums in memory and does badly on short loops, so the kernels say
what goes into a register. LLVM splits a value into as many registers as the processor needs.
Offsets count elements of a C-contiguous array, and are not checked.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core.cgutils import get_or_insert_function, voidptr_t
from numba.extending import lower_builtin, models, register_model, type_callable

LANES, WIDE = 16, 32
_CACHE_LINE = 64

# Callers omit the typing context that an intrinsic declares, which a type checker cannot know.
intrinsic: Callable[..., Any] = extending.intrinsic


def aligned_empty(shape: tuple[int, ...], dtype: np.typing.DTypeLike) -> np.ndarray:
    """An array that starts on a cache line, so that no load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int = LANES) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(name=f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def call(builder: Any, name: str, result: Any, *values: Any, flags: tuple[str, ...] = ()) -> Any:
    """Emit one of LLVM's intrinsics, for the type of the last value."""
    kind = values[-1].type
    is_vector = isinstance(kind, ir.VectorType)
    suffix = f"v{kind.count}{kind.element.intrinsic_name}" if is_vector else kind.intrinsic_name
    signature = ir.FunctionType(result, [value.type for value in values])
    function = get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}")
    return builder.call(function, values, fastmath=flags)


def address(context: Any, builder: Any, array: Any, values: Any, pointer: Any) -> Any:
    """Emit a `pointer` into an array. `values` start with the array and the offset."""
    data = context.make_array(array)(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), pointer)


def _loader(count: int) -> Any:
    def load(_: Any, array: Any, offset: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pointer = context.get_value_type(signature.return_type).as_pointer()
            return builder.load(address(context, builder, array, values, pointer), align=1)

        if array.layout == "C":
            return Lanes(array.dtype, count)(array, types.intp), build
        return None

    return intrinsic(load)


def _repeater(count: int) -> Any:
    def repeat(_: Any, number: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            blank = ir.Constant(context.get_value_type(signature.return_type), None)
            first = builder.insert_element(blank, values[0], ir.IntType(32)(0))
            return builder.shuffle_vector(first, blank, ir.VectorType(ir.IntType(32), count)(None))

        return Lanes(number, count)(number), build

    return intrinsic(repeat)


load, load_wide = _loader(LANES), _loader(WIDE)
repeat, repeat_wide = _repeater(LANES), _repeater(WIDE)


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        place = address(context, builder, array, values, values[2].type.as_pointer())
        builder.store(values[2], place, align=1)

    if array.layout == "C" and array.dtype == lanes.dtype:
        return types.void(array, types.intp, lanes), build
    return None


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        place = address(context, builder, array, values, voidptr_t)
        read, level_two, data = (ir.IntType(32)(flag) for flag in (0, 2, 1))
        signature = ir.FunctionType(ir.VoidType(), [voidptr_t, *[read.type] * 3])
        function = get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        builder.call(function, [place, read, level_two, data])

    return types.void(array, types.intp), build


def _define_operator(symbol: Any, instruction: str) -> None:
    def result(left: Any, right: Any) -> Any:
        are_singles = isinstance(left, Lanes) and left == right and left.dtype == types.float32
        return left if are_singles else None

    type_callable(symbol)(lambda _: result)

    @lower_builtin(symbol, Lanes, Lanes)
    def build(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values, flags=["contract"])


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`, on lanes or on single floats, rounded alike in both."""

    def build(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return call(builder, "fmuladd", values[0].type, *values)

    return a(a, a, a), build


@intrinsic
def greater(_: Any, a: Any, b: Any) -> Any:
    """A bit mask of the lanes where `a > b`."""

    def build(_: Any, builder: Any, __: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *values), ir.IntType(a.count))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a, a), build


@intrinsic
def lowest_bit(_: Any, mask: Any) -> Any:
    """The position of the lowest set bit of a mask that is not zero."""

    def build(_: Any, builder: Any, __: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(1))

    return types.int64(types.int64), build


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return word(word), lambda _, builder, __, values: builder.ctpop(values[0])
