"""Vector registers and pointers for numba kernels: `LANES` or `WIDE` numbers as one value.

Numba's vectorizer keeps running sums in memory and does badly on short loops, so the kernels say
what goes into a register. LLVM splits a value into as many registers as the processor needs.
Offsets count elements of a C-contiguous array or from a pointer, and are not checked.

An intrinsic's Python body runs as a kernel compiles. It gets the types of its arguments, and
returns its signature and a function that emits its code. Its docstring says what that code does.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

LANES, WIDE = 16, 32
TILE_ROWS, PLANES_AT_ONCE = 8, 32
_CACHE_LINE = 64
_INT32 = ir.IntType(32)
_INTEGERS, _SINGLES = ir.VectorType(_INT32, LANES), ir.VectorType(ir.FloatType(), LANES)
_TUPLE: Any = types.BaseTuple
_MANTISSA = float(2**23)

# Callers omit the typing context that an intrinsic declares, which a type checker cannot know.
intrinsic: Callable[..., Any] = extending.intrinsic


def aligned_empty(shape: tuple[int, ...], dtype: np.typing.DTypeLike) -> np.ndarray:
    """Return an unfilled array that starts on a cache line, so that no load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def padded(count: int, multiple: int = LANES) -> int:
    """Return `count`, rounded up to a multiple of `multiple`."""
    return -(-count // multiple) * multiple


class Lanes(types.Type):
    """Numba's type for `count` numbers of one `dtype` that are held and computed as one value."""

    def __init__(self, dtype: Any, count: int = LANES) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(name=f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    """How numba represents `Lanes`: as one of LLVM's vectors."""

    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


def _emitting(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Return a code generator for numba that only calls `emit(builder, *values)`."""
    return lambda _, builder, __, values: emit(builder, *values)


def call(
    builder: ir.IRBuilder, name: str, result: Any, *values: Any, flags: tuple[str, ...] = ()
) -> Any:
    """Emit a call of `llvm.<name>` for the last value's type, and return its `result`."""
    kind = values[-1].type
    is_vector = isinstance(kind, ir.VectorType)
    suffix = f"v{kind.count}{kind.element.intrinsic_name}" if is_vector else kind.intrinsic_name
    signature = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}")
    return builder.call(function, values, fastmath=flags)


def _pointer_type(kind: Any) -> Any:
    """Return the numba type with a pointer in place of each array, also inside tuples."""
    if isinstance(kind, _TUPLE):
        members = [_pointer_type(member) for member in kind]
        return types.BaseTuple.from_types(members, getattr(kind, "instance_class", None))
    if isinstance(kind, types.Array) and kind.layout != "C":
        raise TypeError("kernels take only C-contiguous arrays")
    return types.CPointer(kind.dtype) if isinstance(kind, types.Array) else kind


def _pointer(context: Any, builder: ir.IRBuilder, kind: Any, value: Any) -> Any:
    """Return the value, of the numba type `kind`, with a pointer in place of each array."""
    if isinstance(kind, _TUPLE):
        members = map(
            partial(_pointer, context, builder), kind, cgutils.unpack_tuple(builder, value)
        )
        return context.make_tuple(builder, _pointer_type(kind), list(members))
    if isinstance(kind, types.Array):
        return builder.extract_value(
            value, context.data_model_manager[kind].get_field_position("data")
        )
    return value


@intrinsic
def pointers(_: Any, arrays: Any) -> Any:
    """Return an array, or a tuple with arrays in it, as pointers to their first elements.

    Indexing a pointer compiles and runs faster, as it knows no shape and no negative index. It does
    not keep its array alive, so take it only from a kernel's arguments.
    """

    def build(context: Any, builder: ir.IRBuilder, _: Any, values: Any) -> Any:
        return _pointer(context, builder, arrays, values[0])

    return _pointer_type(arrays)(arrays), build


def _at(builder: ir.IRBuilder, pointer: Any, offset: Any, kind: Any) -> Any:
    """Return a pointer to a value of LLVM's type `kind`, `offset` elements after `pointer`."""
    return builder.bitcast(builder.gep(pointer, [offset]), kind.as_pointer())


def address(context: Any, builder: ir.IRBuilder, array: Any, values: Any, pointer: Any) -> Any:
    """Return a pointer of the type `pointer` to `values[0][values[1]]`, whose type is `array`."""
    start = _pointer(context, builder, array, values[0])
    return builder.bitcast(builder.gep(start, [values[1]]), pointer)


def _spread(builder: ir.IRBuilder, number: Any, count: int = LANES) -> Any:
    """Return a vector with this number in each of `count` lanes."""
    blank = ir.VectorType(number.type, count)(None)
    first = builder.insert_element(blank, number, _INT32(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_INT32, count)(None))


def _loader(count: int) -> Any:
    """Return the intrinsic `load(array, offset)`, which reads `count` numbers as lanes."""

    def load(_: Any, array: Any, offset: Any) -> Any:
        def build(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
            pointer = context.get_value_type(signature.return_type).as_pointer()
            return builder.load(address(context, builder, array, values, pointer), align=1)

        return Lanes(_pointer_type(array).dtype, count)(array, types.intp), build

    return intrinsic(load)


def _repeater(count: int) -> Any:
    """Return the intrinsic `repeat(number)`, which puts the number in each of `count` lanes."""

    def repeat(_: Any, number: Any) -> Any:
        return Lanes(number, count)(number), _emitting(partial(_spread, count=count))

    return intrinsic(repeat)


load, load_wide = _loader(LANES), _loader(WIDE)
repeat, repeat_wide = _repeater(LANES), _repeater(WIDE)


def _converted(context: Any, builder: ir.IRBuilder, value: Any, lanes: Lanes, dtype: Any) -> Any:
    """Return the lanes as `dtype`: a float type that is no narrower, or truncated integers."""
    kind = context.get_value_type(Lanes(dtype, lanes.count))
    if lanes.dtype == dtype:
        return value
    if not isinstance(lanes.dtype, types.Float):
        return (builder.sitofp if lanes.dtype.signed else builder.uitofp)(value, kind)
    return (builder.fpext if isinstance(dtype, types.Float) else builder.fptoui)(value, kind)


def _converter(dtype: Any) -> Any:
    """Return an intrinsic that converts lanes to this float type."""

    def convert(_: Any, lanes: Any) -> Any:
        def build(context: Any, builder: ir.IRBuilder, _: Any, values: Any) -> Any:
            return _converted(context, builder, values[0], lanes, dtype)

        return Lanes(dtype, lanes.count)(lanes), build

    return intrinsic(convert)


singles, doubles = _converter(types.float32), _converter(types.float64)


@intrinsic
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write the lanes into the array from `offset` on, converted to the array's type."""

    def build(context: Any, builder: ir.IRBuilder, _: Any, values: Any) -> Any:
        value = _converted(context, builder, values[2], lanes, _pointer_type(array).dtype)
        builder.store(
            value, address(context, builder, array, values, value.type.as_pointer()), align=1
        )

    return types.void(array, types.intp, lanes), build


def _prefetch(builder: ir.IRBuilder, pointer: Any, offset: Any) -> None:
    signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[_INT32] * 3])
    function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    read, level_two, data = map(_INT32, (0, 2, 1))
    builder.call(function, [_at(builder, pointer, offset, ir.IntType(8)), read, level_two, data])


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    """Have the processor start to fetch the array's memory at `offset` into its cache."""

    def build(context: Any, builder: ir.IRBuilder, _: Any, values: Any) -> Any:
        _prefetch(builder, _pointer(context, builder, array, values[0]), values[1])

    return types.void(array, types.intp), build


def _define_operator(symbol: Any, name: str) -> None:
    """Let kernels use this operator lane by lane, on two `Lanes` of the same type."""

    def result(left: Any, right: Any) -> Any:
        return left if isinstance(left, Lanes) and left == right else None

    type_callable(symbol)(lambda _: result)

    @lower_builtin(symbol, Lanes, Lanes)
    def build(_: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
        if isinstance(signature.return_type.dtype, types.Float):
            return getattr(builder, f"f{name}")(*values, flags=["contract"])
        return getattr(builder, name)(*values)


for _name in "add", "sub", "mul", "and_", "xor":
    _define_operator(getattr(operator, _name), _name)


def _unary(emit: Callable[..., Any], result: Callable[[Any], Any] = lambda same: same) -> Any:
    """Return an intrinsic of one argument. `result` maps the argument's type to the result's."""
    return intrinsic(lambda _, value: (result(value)(value), _emitting(emit)))


def _chooser(comparison: str) -> Any:
    """Return an intrinsic that takes its left value where the comparison holds, else its right.

    So a NaN on the left gives way to the right.
    """

    def choose(typing: Any, left: Any, right: Any) -> Any:
        kind = typing.unify_types(left, right)
        is_float = isinstance(getattr(kind, "dtype", kind), types.Float)

        def emit(builder: ir.IRBuilder, *pair: Any) -> Any:
            compare = builder.fcmp_ordered if is_float else builder.icmp_signed
            return builder.select(compare(comparison, *pair), *pair)

        return kind(kind, kind), _emitting(emit)

    return intrinsic(choose)


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """Return `a * b + c`, of lanes or of single floats, rounded alike in both."""
    return a(a, a, a), _emitting(lambda builder, *abc: call(builder, "fmuladd", abc[0].type, *abc))


@intrinsic
def greater(_: Any, a: Any, b: Any) -> Any:
    """Return an integer whose bit i is set if `a > b` in lane i."""

    def emit(builder: ir.IRBuilder, *pair: Any) -> Any:
        compare = builder.fcmp_ordered if isinstance(a.dtype, types.Float) else builder.icmp_signed
        return builder.zext(
            builder.bitcast(compare(">", *pair), ir.IntType(a.count)), cgutils.intp_t
        )

    return types.intp(a, a), _emitting(emit)


def _smallest(builder: ir.IRBuilder, lanes: Any) -> Any:
    return call(builder, "vector.reduce.fmin", lanes.type.element, lanes, flags=("nnan", "nsz"))


def _total(builder: ir.IRBuilder, lanes: Any) -> Any:
    zero = lanes.type.element(0)
    if isinstance(zero.type, ir.IntType):
        return call(builder, "vector.reduce.add", zero.type, lanes)
    return call(builder, "vector.reduce.fadd", zero.type, zero, lanes, flags=("reassoc", "nsz"))


def _linear(builder: ir.IRBuilder, lanes: Any, *factor_and_term: float) -> Any:
    """Return float32 lanes times a constant factor, plus a constant term."""
    constants = (_SINGLES([number] * LANES) for number in factor_and_term)
    return call(builder, "fmuladd", _SINGLES, lanes, *constants)


def _rough_exp2(builder: ir.IRBuilder, lanes: Any) -> Any:
    bits = builder.fptosi(_linear(builder, lanes, _MANTISSA, 127 * _MANTISSA), _INTEGERS)
    return builder.bitcast(bits, _SINGLES)


def _rough_log2(builder: ir.IRBuilder, lanes: Any) -> Any:
    bits = builder.sitofp(builder.bitcast(lanes, _INTEGERS), _SINGLES)
    return _linear(builder, bits, 1 / _MANTISSA, -127.0)


# On signed numbers too, where `min` and `max` would each be compiled first.
lower, higher = _chooser("<"), _chooser(">")
smallest = _unary(_smallest, lambda lanes: lanes.dtype)
total = _unary(_total, lambda lanes: lanes.dtype)
root = _unary(lambda builder, value: call(builder, "sqrt", value.type, value))
count_bits = _unary(lambda builder, value: call(builder, "ctpop", value.type, value))
# The position of the lowest set bit of a mask that is not zero.
lowest_bit = _unary(lambda builder, mask: builder.cttz(mask, cgutils.true_bit))
# A float's bits are a piecewise linear logarithm: within 7%, for exponents inside (-127, 128).
rough_exp2, rough_log2 = _unary(_rough_exp2), _unary(_rough_log2)


def _shared_bits(builder: ir.IRBuilder, *pair: Any) -> Any:
    """Return, in each lane, how many bits are set in both of two vectors."""
    return call(builder, "ctpop", _INTEGERS, builder.and_(*pair))


def _paired_products(builder: ir.IRBuilder, *pair: Any) -> Any:
    """Return, in each lane, the inner product of the pairs of int16 that two vectors hold there.

    It is spelt so that LLVM finds the one instruction that does this.
    """
    narrow, wide = (ir.VectorType(ir.IntType(bits), 2 * LANES) for bits in (16, 32))
    products = builder.mul(*(builder.sext(builder.bitcast(side, narrow), wide) for side in pair))
    places = (_INTEGERS(list(range(first, 2 * LANES, 2))) for first in (0, 1))
    return builder.add(*(builder.shuffle_vector(products, products, half) for half in places))


@intrinsic(prefer_literal=True)
def tile_products(_: Any, rows: Any, panels: Any, count: Any, length: Any, out: Any) -> Any:
    """Write the inner products of `TILE_ROWS` points with `count` times `LANES` others to `out`.

    `rows` points at length × `TILE_ROWS` numbers, `panels` at count × length × `LANES`, and `out`
    at count × `TILE_ROWS` × `LANES`. An int32 is two int16 coordinates, and a uint32 is 32 bits.
    What follows the rows is prefetched.
    """
    multiply = _paired_products if rows.dtype.signed else _shared_bits

    def emit(builder: ir.IRBuilder, rows: Any, panels: Any, _: Any, length: Any, out: Any) -> None:
        index, zero = cgutils.intp_t, _INTEGERS(None)
        panels, out = (
            builder.bitcast(pointer, _INTEGERS.as_pointer()) for pointer in (panels, out)
        )
        places = list(product(range(TILE_ROWS), range(count.literal_value)))
        sums = [cgutils.alloca_once_value(builder, zero) for _ in places]
        with cgutils.for_range(builder, length) as loop:
            coordinates = builder.gep(rows, [builder.mul(loop.index, index(TILE_ROWS))])
            _prefetch(builder, coordinates, builder.mul(length, index(TILE_ROWS)))
            for (row, panel), sum_ in zip(places, sums, strict=True):
                at = builder.add(loop.index, builder.mul(length, index(panel)))
                left = _spread(builder, builder.load(builder.gep(coordinates, [index(row)])))
                products = multiply(builder, left, builder.load(builder.gep(panels, [at]), align=1))
                builder.store(builder.add(builder.load(sum_), products), sum_)
        for (row, panel), sum_ in zip(places, sums, strict=True):
            builder.store(builder.load(sum_), builder.gep(out, [index(panel * TILE_ROWS + row)]), 1)

    return types.void(rows, panels, count, types.intp, out), _emitting(emit)


@intrinsic
def shifted(_: Any, pointer: Any, offset: Any) -> Any:
    """Return the pointer, moved on by `offset` elements."""
    return pointer(pointer, types.intp), _emitting(lambda builder, p, at: builder.gep(p, [at]))


@intrinsic
def where_positive(_: Any, test: Any, chosen: Any, otherwise: Any) -> Any:
    """Return `chosen` in the lanes where the float `test` is above 0, and `otherwise` elsewhere."""

    def emit(builder: ir.IRBuilder, test: Any, *pair: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", test, test.type(None)), *pair)

    return chosen(test, chosen, chosen), _emitting(emit)


def _full_adder(context: Any, builder: ir.IRBuilder, digit: Any, a: Any, b: Any) -> tuple[Any, Any]:
    """Return the sum and the carry of three vectors' bits, at each bit position.

    AVX-512 can do it in two instructions, which are named here, as LLVM would take four.
    """
    if "+avx512f" not in context.codegen().magic_tuple()[2]:
        odd = builder.xor(a, b)
        return builder.xor(odd, digit), builder.or_(builder.and_(odd, digit), builder.and_(a, b))
    signature = ir.FunctionType(_INTEGERS, [*[_INTEGERS] * 3, _INT32])
    name = "llvm.x86.avx512.pternlog.d.512"
    by_truth_table = cgutils.get_or_insert_function(builder.module, signature, name)
    digit = builder.call(by_truth_table, [digit, a, b, _INT32(0x96)])
    return digit, builder.call(by_truth_table, [a, b, digit, _INT32(0xD4)])


@intrinsic
def add_planes(_: Any, counters: Any, planes: Any, offsets: Any) -> Any:
    """Count the ones at each bit position of the lanes at `PLANES_AT_ONCE` offsets of `planes`.

    The counts are added to `counters`, five vectors that each hold one binary digit of them.
    Return the carry out of the highest digit.
    """

    def build(context: Any, builder: ir.IRBuilder, _: Any, values: Any) -> Any:
        counters, planes, offsets = values
        places = [_at(builder, counters, _INT32(digit * LANES), _INTEGERS) for digit in range(5)]
        digits, unread = [builder.load(at, align=1) for at in places], iter(range(PLANES_AT_ONCE))

        def carry(digit: int) -> Any:
            """Add two carries from below to this digit, and return its own. Planes feed digit 0."""
            if digit < 0:
                offset = builder.load(builder.gep(offsets, [_INT32(next(unread))]))
                return builder.load(_at(builder, planes, offset, _INTEGERS), align=1)
            a, b = carry(digit - 1), carry(digit - 1)
            digits[digit], carried = _full_adder(context, builder, digits[digit], a, b)
            return carried

        last = carry(len(digits) - 1)
        for digit, at in zip(digits, places, strict=True):
            builder.store(digit, at, align=1)
        return last

    return Lanes(planes.dtype)(counters, planes, offsets), build
