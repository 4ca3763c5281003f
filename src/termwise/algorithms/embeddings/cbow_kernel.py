"""The compiled CBOW update, a cache line of 16 floats at a time.

Training waits on memory, not on arithmetic: each centre word touches 25 random rows. So every
cache line that the update reads also requests one line of a row that it needs shortly after.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, voidptr_t

from termwise.core.jit import kernel
from termwise.core.simd import LANES, address, call, intrinsic, load, multiply_add, repeat, store

# How far ahead rows are requested: by a thread alone, and where other threads write them too.
_LINES_ALONE, _LINES_SHARED = 400, 128  # in cache lines
_CONTEXT_LEAD = 12  # Words; just beyond the default window.
_SATURATION = np.float32(6)  # Beyond this score either way, the sigmoid counts as 0 or 1.
_SIGMOID_STEPS = 1024
# Interpolating in this table is within 2e-6 of the sigmoid.
_SIGMOID = (
    1 / (1 + np.exp(_SATURATION * (1 - 2 * np.arange(_SIGMOID_STEPS + 2) / _SIGMOID_STEPS)))
).astype(np.float32)

_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, LANES)


@intrinsic
def _prefetch(_: Any, array: Any, offset: Any, shared: Any) -> Any:
    """Request the cache line that holds `array[offset]`, without waiting for it.

    A line that is `shared` with other threads is asked for writing, so that it leaves another
    core's cache in one trip. Any other goes only to the second cache, which can wait for more lines
    at once than the first.
    """

    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        place = address(context, builder, array, values, voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [voidptr_t, _INT, _INT, _INT])
        function = get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        with builder.if_else(values[2]) as branches:
            for branch, for_writing, nearness in zip(branches, (1, 0), (3, 2), strict=True):
                with branch:
                    builder.call(function, [place, _INT(for_writing), _INT(nearness), _INT(1)])

    return types.void(array, types.intp, types.boolean), build


@intrinsic
def _total(_: Any, lanes: Any) -> Any:
    """Return the sum of the lanes, added in any order."""

    def build(_: Any, builder: Any, __: Any, values: Any) -> Any:
        zero = ir.FloatType()(-0.0)
        return call(builder, "vector.reduce.fadd", zero.type, zero, *values, flags=("reassoc",))

    return types.float32(lanes), build


@intrinsic
def _quantize(_: Any, lanes: Any, one_bit: Any) -> Any:
    """Return the lanes as +1/3 or -1/3 by their signs if `one_bit`, and else unchanged.

    It needs no branch: it keeps only the sign bit and adds the bits of 1/3, or keeps all bits.
    """

    def build(_: Any, builder: Any, __: Any, values: Any) -> Any:
        third = int(np.float32(1 / 3).view(np.int32))
        kept = builder.select(values[1], _INTS([-(2**31)] * LANES), _INTS([-1] * LANES))
        added = builder.select(values[1], _INTS([third] * LANES), _INTS(None))
        bits = builder.or_(builder.and_(builder.bitcast(values[0], _INTS), kept), added)
        return builder.bitcast(bits, values[0].type)

    return lanes(lanes, types.boolean), build


@kernel(inline=True)
def _sigmoid(score: np.float32) -> np.float32:
    """Return 1 / (1 + exp(-score)) from the table, or 0 or 1 beyond it. NaN gives 0.

    It has no branches, which would be mispredicted.
    """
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
    hidden: np.ndarray,
    delta: np.ndarray,
    context_rows: np.ndarray,
    text: np.ndarray,
    windows: np.ndarray,
    centres: np.ndarray,
    targets: np.ndarray,
    rates: np.ndarray,
    one_bit: bool,
    shared: bool = False,
) -> None:
    """Take one gradient step per centre word, in order, and change both tables in place.

    A step averages the context's rows of `context_table` into `hidden`. For the word (label 1) and
    each negative (label 0), the error is the label less the sigmoid of `hidden` times its row of
    `centre_table`. That row gains rate * error * `hidden`, and `delta` gains rate * error * the
    row. At the end `delta` is added to each row of the context. With `one_bit`, rows are read as
    ±1/3 but updated at full precision. `shared` says that other threads write the tables too.

    The tables are flat, with rows as long as `live`: a multiple of `LANES`, holding 1 for a real
    dimension and 0 for padding. Step i is for the word at `centres[i]` of the `text`, at the rate
    `rates[i]`. Its context is the rest of row i of `windows`, a first and a stop position. Row i of
    `targets` is the word, then its negatives. `hidden` and `delta` are scratch for a row each, and
    `context_rows` for a context.
    """
    width = len(live)
    n_steps, n_draws = targets.shape
    draws_ahead = 2 + (_LINES_SHARED if shared else _LINES_ALONE) * LANES // width
    zero = repeat(np.float32(0))
    # The next context line to request. Requests are spread over the draws, as a burst would stall.
    requested_token = requested_line = 0
    lines_per_draw = 1 + width // LANES * len(text) // (n_steps * n_draws + (n_steps == 0))
    for i in range(n_steps):
        centre, context_size = centres[i], 0
        for j in range(windows[i, 0], windows[i, 1]):
            context_rows[context_size] = text[j] * width
            context_size += j != centre
        if context_size == 0:
            continue

        share = repeat(np.float32(1 / context_size))
        row = targets[i, 0] * width
        products = zero
        for d in range(0, width, LANES):
            total = zero
            for j in range(context_size):
                total = total + _quantize(load(context_table, context_rows[j] + d), one_bit)
            mean = total * (share * load(live, d))
            store(hidden, d, mean)
            store(delta, d, zero)
            value = _quantize(load(centre_table, row + d), one_bit)
            products = multiply_add(mean, value, products)

        # One pass updates a row, then scores the next: so a word drawn twice sees its own update.
        for k in range(n_draws):
            for _ in range(lines_per_draw):
                if requested_token <= centre + _CONTEXT_LEAD and requested_token < len(text):
                    _prefetch(context_table, text[requested_token] * width + requested_line, shared)
                    requested_line += LANES
                    if requested_line == width:
                        requested_token, requested_line = requested_token + 1, 0
            error = np.float32(k == 0) - _sigmoid(_total(products))
            is_centre_word = k > 0 and targets[i, k] == targets[i, 0]
            step = repeat(rates[i] * error)
            row = targets[i, k] * width
            next_row = targets[i, k + (k + 1 < n_draws)] * width
            later_draw = i * n_draws + k + draws_ahead
            later_row = targets.flat[later_draw if later_draw < targets.size else 0] * width
            products = zero
            for d in range(0, width, LANES):
                _prefetch(centre_table, later_row + d, shared)
                mean = load(hidden, d)
                # A row that stays as it is need not be written back to memory.
                if error and not is_centre_word:
                    value = load(centre_table, row + d)
                    store(delta, d, multiply_add(step, _quantize(value, one_bit), load(delta, d)))
                    store(centre_table, row + d, multiply_add(step, mean, value))
                value = _quantize(load(centre_table, next_row + d), one_bit)
                products = multiply_add(mean, value, products)

        for d in range(0, width, LANES):
            change = load(delta, d)
            for j in range(context_size):
                at = context_rows[j] + d
                store(context_table, at, load(context_table, at) + change)
