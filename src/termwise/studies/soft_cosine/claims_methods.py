"""S3, S4, S5 and S8: speed, the Cholesky theorem, and what quantization does to words."""

import numpy as np

from termwise.reporting.claims import NEGLIGIBLE, Claim, Finding, Outcome, above, all_of, below
from termwise.reporting.neighbors.runs import on_same_documents
from termwise.reporting.summary import Summary
from termwise.statistics.bootstrap import paired_bootstrap
from termwise.statistics.intervals import Estimate, sample_mean
from termwise.studies.soft_cosine.comparisons import NARROW, PAPER, REGULARIZED, WIDE
from termwise.studies.soft_cosine.measurements import (
    ALL_PAIRS,
    SCALING_LABELS,
    WITH_BUILDING,
    analogy_answers,
    embeddings_of,
    mean_cosine,
    slopes,
    speeds,
    test_seconds,
)

_SPEED_RATIO = 10_000
_ROUNDING = 1e-5
_LINEAR, _SUPERLINEAR = 1.25, 1.5


def _exactly(holds: bool) -> Outcome:
    return Outcome.SUPPORTED if holds else Outcome.CONTRADICTED


def _faster(summary: Summary) -> Finding:
    speed, (_, seconds) = speeds(summary), test_seconds(summary)
    scm = REGULARIZED[1]
    logs = sample_mean(np.log(seconds["wmd"] / seconds[scm])).estimate()
    fair = Estimate(*np.exp([logs.value, logs.low, logs.high]))
    original = speed[scm] / speed[ALL_PAIRS]
    detail = (
        f"Pooled over all pairs, SCM is {original:,.0f} times as fast as solving every pair and "
        f"{speed[scm] / speed['wmd']:,.0f} times as fast as the pruned search. With building S, "
        f"these become {speed[WITH_BUILDING] / speed[ALL_PAIRS]:,.0f} and "
        f"{speed[WITH_BUILDING] / speed['wmd']:,.1f}."
    )
    return Finding(original, original > _SPEED_RATIO, fair, above(fair, _SPEED_RATIO), detail)


def _theorem(summary: Summary) -> Finding:
    rows = summary.rows("cholesky")
    error = rows[["error", "cosine_error"]].to_numpy().max()
    unpermuted = rows["error_without_permutation"].min()
    detail = "The original figure is that of the paper's code, which omits the permutation P."
    outcome = _exactly(error < _ROUNDING < unpermuted)
    fair = Estimate(error, np.nan, np.nan)
    return Finding(unpermuted, unpermuted < _ROUNDING, fair, outcome, detail)


def _linear(summary: Summary) -> Finding:
    fits = {name: slope.estimate(3) for name, slope in slopes(summary).items()}
    detail = "; ".join(f"{SCALING_LABELS[name]}: {fit.text(2, '')}" for name, fit in fits.items())
    sparse = fits.pop("scm_sparse")
    outcome = all_of(below(sparse, _LINEAR), *(above(fit, _SUPERLINEAR) for fit in fits.values()))
    return Finding(np.nan, False, sparse, outcome, f"{detail}.")


def _keeps_analogies(summary: Summary) -> Finding:
    def gain(*experiments: str) -> Estimate:
        names = [name for one in experiments for name in embeddings_of(summary, one)]
        answers = on_same_documents([analogy_answers(summary, name) for name in names])
        gains = (answers[:, 1::2] - answers[:, ::2]).mean(axis=1, keepdims=True)
        return paired_bootstrap([gains], lambda mean: mean)

    def concentrates(experiment: str) -> bool:
        full, one_bit = (mean_cosine(summary, name) for name in embeddings_of(summary, experiment))
        return abs(one_bit) < abs(full)

    original, fair = gain(PAPER).value, gain(NARROW, WIDE)
    nearer = concentrates(NARROW) and concentrates(WIDE)
    detail = (
        f"At 200 dimensions {gain(NARROW).text()}, at 1,000 {gain(WIDE).text()}. One bit "
        f"{'brings' if nearer else 'does not bring'} the mean cosine nearer to zero at both sizes."
    )
    outcome = all_of(above(fair, -NEGLIGIBLE), _exactly(nearer))
    return Finding(original, original > -NEGLIGIBLE and concentrates(PAPER), fair, outcome, detail)


CLAIMS = (
    Claim(
        "S3",
        "Regularized SCM is over 10,000 times faster than WMD",
        "Speed of regularized SCM over that of WMD, without building S",
        387_000 / 0.472,
        "Against the pruned search, which returns WMD's exact neighbours, the interval of the "
        "ratio's geometric mean over the datasets lies above 10,000. Under the original protocol "
        "every pair is solved, here by a compiled solver, and the pooled ratio must pass 10,000.",
        ("paper_speed", "paper_speeds"),
        _faster,
    ),
    Claim(
        "S4",
        "Cholesky factorization yields orthogonalized embeddings",
        "Largest error in the inner products of the factor's rows",
        0,
        "For both embeddings, the inner products of the rows of P'L equal S, and the nonzero ones "
        "equal the original cosines, within 0.00001. Without P they must not.",
        ("paper_cholesky",),
        _theorem,
    ),
    Claim(
        "S5",
        "With C fixed, SCM takes time linear in the number of distinct words",
        "Slope of log time per pair on log distinct words, from 64 to 1,024",
        1,
        "The slope's interval lies below 1.25 for sparse SCM, and above 1.5 for the double sum "
        "over a full S and for WMD. The paper measures no slope.",
        ("paper_scaling",),
        _linear,
    ),
    Claim(
        "S8",
        "Quantization keeps analogy accuracy, and concentrates cosines near zero",
        "Analogy accuracy at 1 bit minus that at 32 bits, points",
        1.3,
        "At equal dimensions, averaged over 200 and 1,000, the bootstrap interval over questions "
        "lies above -1 point, and one bit brings the mean cosine nearer to zero at both sizes. The "
        "original protocol asks the same of the estimates for 200 dimensions against 1,000.",
        ("paper_analogies", "paper_cosines", "paper_cosine_histogram"),
        _keeps_analogies,
    ),
)
