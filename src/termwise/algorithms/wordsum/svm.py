"""A linear SVM with a squared hinge, by dual coordinate descent (Hsieh et al. 2008).

Unlike liblinear's, it takes a penalty per feature and a subset of rows, so the folds and classes of
one training all read the same matrix, uncopied.
"""

import numpy as np
from scipy import sparse

from termwise.core.jit import kernel

# The intercept's prior variance, where a mean document's margin has 1.
INTERCEPT_VARIANCE = 0.1
_TOLERANCE = 0.05
_MAX_PASSES = 100


def fit_svm(
    X: sparse.csr_array,
    rows: np.ndarray,
    positive: np.ndarray,
    variances: np.ndarray,
    C: float,
    seed: int,
    tolerance: float = _TOLERANCE,
) -> tuple[np.ndarray, float]:
    """Minimize sum(w² / v) / 2 + C * sum(hinge²) on `X[rows]`; returns w and the intercept.

    v is `variances`, scaled so that sum(v * x²) is 1 in the mean row. So one C suits any data.
    """
    # Unsigned indices spare the kernel its check for negative ones.
    columns = X.indices.view(f"u{X.indices.itemsize}")
    starts, ends = (X.indptr[rows + shift].astype(np.uint64) for shift in (0, 1))
    signs = np.where(positive, 1.0, -1.0)
    variances = np.ascontiguousarray(variances, np.float32)
    # Each NumPy call inside a kernel would be compiled too, so the arrays are made here.
    weights, order = np.zeros_like(variances), np.arange(len(signs))
    norms, duals = np.zeros((2, len(signs)))
    problem = starts, ends, columns, X.data, signs, variances, float(C), float(tolerance)
    return weights, _descend(*problem, np.uint64(seed % 2**32), weights, order, norms, duals)


@kernel(reorder=True)
def _descend(
    starts: np.ndarray,
    ends: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    signs: np.ndarray,
    variances: np.ndarray,
    C: float,
    tolerance: float,
    state: np.uint64,
    weights: np.ndarray,
    order: np.ndarray,
    norms: np.ndarray,
    duals: np.ndarray,
) -> float:
    count, total = len(signs), 0.0
    for row in range(count):
        norm = np.float32(0)
        for at in range(starts[row], ends[row]):
            norm += values[at] * values[at] * variances[columns[at]]
        norms[row] = norm
    for row in range(count):
        total += norms[row]
    scale = count / total if total > 0 else 0.0
    slack, intercept, active = 0.5 / C, 0.0, count

    for _ in range(_MAX_PASSES):
        saw_all, is_settled, place = active == count, True, 0
        while place < active:
            # Knuth's generator draws the next row from those that this pass has not seen.
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            other = place + np.int64(state >> np.uint64(33)) % (active - place)
            row = order[other]
            order[other], order[place] = order[place], row
            margin = np.float32(0)
            for at in range(starts[row], ends[row]):
                margin += values[at] * weights[columns[at]]
            slope = signs[row] * (margin + intercept) - 1 + slack * duals[row]
            if duals[row] == 0 and slope > 0.1:
                # Well beyond the margin: it rests until the others have settled.
                active -= 1
                order[place], order[active] = order[active], row
                continue
            place += 1
            curvature = scale * norms[row] + INTERCEPT_VARIANCE + slack
            change = -slope / curvature
            change = change if change > -duals[row] else -duals[row]
            if change != 0:
                is_settled &= abs(change) * curvature < tolerance
                duals[row] += change
                intercept += signs[row] * change * INTERCEPT_VARIANCE
                step = np.float32(signs[row] * change * scale)
                for at in range(starts[row], ends[row]):
                    weights[columns[at]] += step * values[at] * variances[columns[at]]
        if is_settled:
            if saw_all:
                break
            active = count
    return intercept
