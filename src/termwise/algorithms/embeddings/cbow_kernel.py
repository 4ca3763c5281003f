"""The compiled CBOW update, and the 16-float vector operations that it is written in.

Training waits on memory, not on arithmetic: each centre word touches 25 random rows. So every
cache line that the update reads also requests one line of a row that it needs shortly after.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from termwise.core.jit import kernel

LANES = 16  # One cache line. LLVM splits the vector on processors with narrower registers.

_PREFETCH_LINES = 128
_CONTEXT_LEAD = 12  # Words; just beyond the default window.
_SATURATION = np.float32(6)
_SIGMOID_STEPS = 1024
# Interpolating in this table is within 2e-6 of the sigmoid.
_SIGMOID = (
    1 / (1 + np.exp(_SATURATION * (1 - 2 * np.arange(_SIGMOID_STEPS + 2) / _SIGMOID_STEPS)))
).astype(np.float32)

_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTS = ir.VectorType(_INT, LANES)


class _LanesType(types.Type):
    pass


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


_lanes = _LanesType("termwise.Lanes")
_array = types.float32[::1]


def _operation(signature: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits LLVM instructions callable from kernels."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data if kind == _array else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            return emit(builder, *arguments)

        # Numba reads the number of arguments from the typing function.
        typers = {
            1: lambda _, a: (signature, generate),
            2: lambda _, a, b: (signature, generate),
            3: lambda _, a, b, c: (signature, generate),
        }
        return intrinsic(typers[len(signature.args)])

    return decorate


def _call(builder: Any, name: str, result: Any, *arguments: Any, **flags: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, arguments, **flags)


def _address(builder: Any, data: Any, index: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(data, [index]), kind.as_pointer())


@_operation(_lanes(_array, types.intp))
def _load(builder: Any, data: Any, index: Any) -> Any:
    return builder.load(_address(builder, data, index, _FLOATS), align=4)


@_operation(types.void(_array, types.intp, _lanes))
def _store(builder: Any, data: Any, index: Any, value: Any) -> None:
    builder.store(value, _address(builder, data, index, _FLOATS), align=4)


@_operation(types.void(_array, types.intp))
def _prefetch(builder: Any, data: Any, index: Any) -> None:
    """For writing, so that a line comes from another core's cache in one trip, not two."""
    address = _address(builder, data, index, ir.IntType(8))
    for_writing, into_all_caches, as_data = _INT(1), _INT(3), _INT(1)
    _call(
        builder, "llvm.prefetch.p0", ir.VoidType(), address, for_writing, into_all_caches, as_data
    )


@_operation(_lanes(types.float32))
def _splat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_FLOATS(None), value, _INT(0))
    return builder.shuffle_vector(first, first, _INTS(None))


@_operation(_lanes(_lanes, _lanes))
def _add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b)


@_operation(_lanes(_lanes, _lanes))
def _multiply(builder: Any, a: Any, b: Any) -> Any:
    return builder.fmul(a, b)


@_operation(_lanes(_lanes, _lanes, _lanes))
def _multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return _call(builder, f"llvm.fmuladd.v{LANES}f32", _FLOATS, a, b, c)


@_operation(types.float32(_lanes))
def _total(builder: Any, value: Any) -> Any:
    name, zero = f"llvm.vector.reduce.fadd.v{LANES}f32", ir.FloatType()(-0.0)
    return _call(builder, name, ir.FloatType(), zero, value, fastmath=("reassoc",))


@_operation(_lanes(_lanes, types.boolean))
def _quantize(builder: Any, value: Any, one_bit: Any) -> Any:
    """Q without a branch: keep only the sign bit and add the bits of 1/3, or keep all bits."""
    third = int(np.float32(1 / 3).view(np.int32))
    kept = builder.select(one_bit, _INTS([-(2**31)] * LANES), _INTS([-1] * LANES))
    added = builder.select(one_bit, _INTS([third] * LANES), _INTS(None))
    return builder.bitcast(
        builder.or_(builder.and_(builder.bitcast(value, _INTS), kept), added), _FLOATS
    )


@kernel(inline=True)
def _sigmoid(score: np.float32) -> np.float32:
    """Without branches, which would be mispredicted. NaN counts as the lower limit."""
    clipped = score if score > -_SATURATION else -_SATURATION
    clipped = clipped if clipped < _SATURATION else _SATURATION
    position = (clipped + _SATURATION) * (np.float32(_SIGMOID_STEPS / 2) / _SATURATION)
    step = np.uint32(position)
    value = _SIGMOID[step] + (position - np.float32(step)) * (_SIGMOID[step + 1] - _SIGMOID[step])
    value = value if score >= -_SATURATION else np.float32(0)
    return value if score <= _SATURATION else np.float32(1)


@kernel()
def update(
    context_table: np.ndarray,
    centre_table: np.ndarray,
    live: np.ndarray,
    scratch: np.ndarray,
    text: np.ndarray,
    windows: np.ndarray,
    centres: np.ndarray,
    targets: np.ndarray,
    rates: np.ndarray,
    one_bit: bool,
) -> None:
    """Take one gradient step per centre word, in order.

    The tables are flat, with rows as long as `live`: a multiple of `LANES`, holding 1 for a real
    dimension and 0 for padding. `scratch` has room for two rows. Step i is for the word at
    `centres[i]` of the `text`; its context is the rest of that word's row of `windows`, a first
    and a stop position. Row i of `targets` is the word, then its negatives.
    """
    width = len(live)
    words, draws = targets.shape
    queue = targets.reshape(-1)
    lead = 2 + _PREFETCH_LINES * LANES // width
    hidden, delta = scratch[:width], scratch[width:]
    zero = _splat(0)
    context_rows = np.empty(len(text), np.intp)
    # The next context line to request. Requests are spread over the draws, as a burst would stall.
    coming = line = 0
    lines_per_draw = 1 + width // LANES * len(text) // max(words * draws, 1)
    for i in range(words):
        centre, size = centres[i], 0
        for j in range(windows[centre, 0], windows[centre, 1]):
            context_rows[size] = text[j] * width
            size += j != centre
        if size == 0:
            continue

        share = _splat(1 / size)
        row = targets[i, 0] * width
        horizon = min(centre + _CONTEXT_LEAD + 1, len(text))
        products = zero
        for d in range(0, width, LANES):
            total = zero
            for j in range(size):
                total = _add(total, _quantize(_load(context_table, context_rows[j] + d), one_bit))
            mean = _multiply(total, _multiply(share, _load(live, d)))
            _store(hidden, d, mean)
            _store(delta, d, zero)
            value = _quantize(_load(centre_table, row + d), one_bit)
            products = _multiply_add(mean, value, products)

        # One pass updates a row, then scores the next: so a word drawn twice sees its own update.
        for k in range(draws):
            for _ in range(lines_per_draw):
                if coming < horizon:
                    _prefetch(context_table, text[coming] * width + line)
                    line += LANES
                    if line == width:
                        coming, line = coming + 1, 0
            error = np.float32(k == 0) - _sigmoid(_total(products))
            skipped = k > 0 and targets[i, k] == targets[i, 0]
            step = _splat(np.float32(0) if skipped else rates[i] * error)
            row = targets[i, k] * width
            following = targets[i, min(k + 1, draws - 1)] * width
            later = queue[min(i * draws + k + lead, len(queue) - 1)] * width
            products = zero
            for d in range(0, width, LANES):
                _prefetch(centre_table, later + d)
                mean, value = _load(hidden, d), _load(centre_table, row + d)
                _store(delta, d, _multiply_add(step, _quantize(value, one_bit), _load(delta, d)))
                _store(centre_table, row + d, _multiply_add(step, mean, value))
                value = _quantize(_load(centre_table, following + d), one_bit)
                products = _multiply_add(mean, value, products)

        for d in range(0, width, LANES):
            change = _load(delta, d)
            for j in range(size):
                at = context_rows[j] + d
                _store(context_table, at, _add(_load(context_table, at), change))
