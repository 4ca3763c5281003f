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
    return _descend(starts, ends, columns, X.data, signs, variances, C, seed % 2**32, tolerance)


@kernel(reorder=True)
def _descend(
    starts: np.ndarray,
    ends: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    signs: np.ndarray,
    variances: np.ndarray,
    C: float,
    seed: int,
    tolerance: float,
) -> tuple[np.ndarray, float]:
    count = len(signs)
    norms = np.zeros(count)
    for row in range(count):
        norm = np.float32(0)
        for at in range(starts[row], ends[row]):
            norm += values[at] * values[at] * variances[columns[at]]
        norms[row] = norm
    scale = count / norms.sum() if norms.sum() > 0 else 0.0
    slack = 0.5 / C

    weights, intercept = np.zeros(len(variances), np.float32), 0.0
    duals, order, active = np.zeros(count), np.arange(count), count
    state = np.uint64(seed)
    for _ in range(_MAX_PASSES):
        saw_all, worst, place = active == count, 0.0, 0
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
            change = max(-duals[row], -slope / curvature)
            if change != 0:
                worst = max(worst, abs(change) * curvature)
                duals[row] += change
                intercept += signs[row] * change * INTERCEPT_VARIANCE
                step = np.float32(signs[row] * change * scale)
                for at in range(starts[row], ends[row]):
                    weights[columns[at]] += step * values[at] * variances[columns[at]]
        if worst < tolerance:
            if saw_all:
                break
            active = count
    return weights, intercept
