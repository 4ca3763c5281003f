"""What the page says of every kernel: its memory, second thread, growth, profile and limit."""

import pkgutil
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from typing import Any
from unittest import mock

import numpy as np
from common import peak_memory_mb, timed
from section import figure, table, times

REST = "the rest"


def apart(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """A call's result, and the peak megabytes of the new process that made it."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, arguments, True).result()


def peak_of(function: Callable[..., Any], *arguments: Any) -> float:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_with_peak, function, arguments, False).result()[1]


def _with_peak(function: Callable[..., Any], arguments: tuple, keep: bool) -> tuple[Any, float]:
    result = function(*arguments)
    return result if keep else None, peak_memory_mb()


def examine(run: Callable[..., Any], whole: Any, tenth: Any, repeats: int) -> tuple[dict, Any, Any]:
    """Time `run(input, threads)`. Returns the figures, and the results on one thread and on two."""
    run(tenth, 1)  # compiles
    rounds = [
        [timed(lambda job=job: run(*job)) for job in ((whole, 1), (whole, 2), (tenth, 1))]
        for _ in range(repeats)
    ]
    one, two, small = (min(seconds for seconds, _ in runs) for runs in zip(*rounds, strict=True))
    figures = {
        "seconds": one,
        "second_thread": one / two,
        "growth": one / small,
        "peak_mb": peak_of(run, whole, 1),
        "tenth_peak_mb": peak_of(run, tenth, 1),
    }
    return figures, rounds[0][0][1], rounds[0][1][1]


def profile(run: Callable[[], Any], stages: Mapping[str, Sequence[str]]) -> tuple[dict, dict]:
    """Each stage's share of a run on one thread, and each function's number of calls.

    A stage lists functions as `module:name`, where their callers look them up. Time counts for
    the innermost stage.
    """
    seconds = dict.fromkeys([*stages, REST], 0.0)
    calls = {target: 0 for targets in stages.values() for target in targets}
    running = [REST]

    def watched(stage: str, target: str) -> Callable[..., Any]:
        function = pkgutil.resolve_name(target)

        def call(*arguments: Any, **keywords: Any) -> Any:
            calls[target] += 1
            running.append(stage)
            duration, result = timed(lambda: function(*arguments, **keywords))
            running.pop()
            seconds[stage] += duration
            seconds[running[-1]] -= duration
            return result

        return call

    with ExitStack() as patches:
        for stage, targets in stages.items():
            for target in targets:
                patches.enter_context(mock.patch(target.replace(":", "."), watched(stage, target)))
        start = time.perf_counter()
        run()
        total = time.perf_counter() - start
    seconds[REST] += total
    return {stage: spent / total for stage, spent in seconds.items()}, calls


def product_limit(operations: float) -> dict:
    """`operations`, beside the rate of a large float32 matrix product, measured now."""
    square = np.ones((2048, 2048), np.float32)
    out = np.empty_like(square)
    seconds, _ = timed(lambda: np.matmul(square, square, out=out), repeats=5)
    return {"work": operations, "rate": 2 * len(square) ** 3 / seconds, "unit": "GFLOP"}


def bandwidth_limit(traffic: float, held: int) -> dict:
    """`traffic` in bytes, beside the rate at which an array of `held` bytes is read in order."""
    array, passes = np.ones(held // 4, np.uint32), 2**28 // held + 1
    seconds, _ = timed(lambda: [array.max() for _ in range(passes)], repeats=10)
    return {"work": traffic, "rate": passes * array.nbytes / seconds, "unit": "GB"}


def kernel_table(kernels: Mapping[str, Mapping[str, Any]]) -> str:
    """A column for each kernel: the figures of `examine`, a `limit` and maybe a `peer_peak_mb`."""
    columns = {name: _describe(kernel) for name, kernel in kernels.items()}
    return _side_by_side("Our kernel", columns)


def profile_table(profiles: Mapping[str, Mapping[str, float]]) -> str:
    columns = {
        name: {stage: f"{share:.0%}" for stage, share in shares.items()}
        for name, shares in profiles.items()
    }
    return _side_by_side("Share of our time", columns)


def _side_by_side(corner: str, columns: Mapping[str, Mapping[str, str]]) -> str:
    labels = next(iter(columns.values()))
    return table(
        [{corner: row} | {name: cells[row] for name, cells in columns.items()} for row in labels]
    )


def _describe(kernel: Mapping[str, Any]) -> dict[str, str]:
    work, rate, unit = (kernel["limit"][key] for key in ("work", "rate", "unit"))
    peak, peer_peak = kernel["peak_mb"], kernel.get("peer_peak_mb")
    memory_growth = times(peak / kernel["tenth_peak_mb"])
    second_thread = times(kernel["second_thread"])
    if not kernel.get("threads_agree", True):
        second_thread += ", **with another result**"
    return {
        "seconds": figure(kernel["seconds"]),
        "counted work": f"{figure(work / 1e9)} {unit}",
        "the machine's rate": f"{figure(rate / 1e9)} {unit}/s",
        "distance to the limit": times(kernel["seconds"] * rate / work),
        "peak memory": f"{peak:,.0f} MB",
        "the same over gensim's": times(peak / peer_peak) if peer_peak else "not measured",
        "gain from a second thread": second_thread,
        "growth at 10× the input": f"time {times(kernel['growth'])}, memory {memory_growth}",
    }
