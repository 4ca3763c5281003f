"""S1 to S5: what the slides state."""

import numpy as np

from termwise.reporting.claims import GAIN_RULE, MAIN, REMARK, Claim, Finding, listing
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate, Mean, over_repeats, sample_mean
from termwise.statistics.verdicts import above, below, exactly
from termwise.studies.soft_cosine.comparisons import (
    IDENTITY,
    PAPER,
    PLAIN,
    REGULARIZED,
    SIX,
    TFIDF_WMD,
    UNTUNED,
    against_wmd,
    cut,
    first_run,
    over_runs,
    slides,
)
from termwise.studies.soft_cosine.measurements import (
    ALL_PAIRS,
    PYEMD,
    SCALING_LABELS,
    WITH_BUILDING,
    slopes,
    test_seconds,
)

_LEAST_CUT = 30
_SPEED_RATIO = 10_000
_ROUNDING = 1e-5
_LINEAR = 1.25
_EVALUATION = slides("Abstract: Evaluation")


def _cuts_error(summary: Summary) -> Finding:
    original, by_tfidf = (over_runs(summary, [PLAIN, arm], cut) for arm in (REGULARIZED, IDENTITY))
    fair = over_runs(summary, [("tuned-dense", "scm_powered"), REGULARIZED], cut)
    detail = (
        f"Against plain SCM, which is what the slides compare with, the cut is "
        f"{original.text(1, '')}%. tf-idf cosine alone cuts {by_tfidf.text(1, '')}%."
    )
    evidence = above(fair, _LEAST_CUT)
    return Finding(original.value, original.value > _LEAST_CUT, fair.estimate(), evidence, detail)


def _beats_wmd(summary: Summary) -> Finding:
    original = first_run(summary, [(PAPER, "wmd_counts"), REGULARIZED], np.subtract)
    fair, tuned = (over_runs(summary, [TFIDF_WMD, a], np.subtract) for a in (UNTUNED, REGULARIZED))
    tests = against_wmd(summary).query("not scm_tuned and significant")
    wins = tests["scm_error_pct"] < tests["wmd_error_pct"]
    won, lost = (", ".join(tests["task"][side]) or "no dataset" for side in (wins, ~wins))
    detail = (
        f"By McNemar's test on the first training run, SCM wins on {won} and loses on {lost}. "
        f"With the slides' whole grid of matrices, SCM's lead over that WMD is {tuned.text()}"
    )
    if stand_ins := tuple(name for name in SIX if name in summary.stand_ins()):
        own = over_runs(summary.view(left_out=stand_ins), [TFIDF_WMD, REGULARIZED], np.subtract)
        detail += f", and {own.text()} without the stand-ins"
    detail += "."
    return Finding(
        original.value, original.estimate().low > 0, fair.estimate(), above(fair), detail
    )


def _log_speed_up(summary: Summary, over: str, scm: str = REGULARIZED[1]) -> Mean:
    runs = [test_seconds(run)[1] for run in summary.training_runs()]
    if over not in runs[0]:
        raise NoResults(over)
    return over_repeats([sample_mean(np.log(seconds[over] / seconds[scm])) for seconds in runs])


def speed_up(summary: Summary, over: str, scm: str = REGULARIZED[1]) -> Estimate:
    """The geometric mean over the datasets."""
    logs = _log_speed_up(summary, over, scm).estimate()
    return Estimate(*np.exp([logs.value, logs.low, logs.high]))


def _faster(summary: Summary) -> Finding:
    evidence = above(_log_speed_up(summary, PYEMD), np.log(_SPEED_RATIO))
    seconds = test_seconds(summary)[1].sum()
    original = seconds[PYEMD] / seconds[REGULARIZED[1]]
    peers = {
        PYEMD: "PyEMD",
        ALL_PAIRS: "our solver on every pair",
        "wmd_counts": "our pruned search",
    }
    without, including = (
        "; ".join(
            f"{name} {speed_up(summary, peer, scm).value:,.0f}" for peer, name in peers.items()
        )
        for scm in (REGULARIZED[1], WITH_BUILDING)
    )
    total, total_including = (
        "; ".join(f"{name} {seconds[peer] / seconds[scm]:,.0f}" for peer, name in peers.items())
        for scm in (REGULARIZED[1], WITH_BUILDING)
    )
    detail = (
        f"As geometric means over the datasets, times as fast as WMD by {without}. Counting the "
        f"time to build SCM's matrix: {including}. By total times, in which the largest dataset "
        f"weighs most: {total}; and with the building, {total_including}. "
        "The pruned search returns WMD's exact neighbours. The slides mention no pruning."
    )
    return Finding(original, original > _SPEED_RATIO, speed_up(summary, PYEMD), evidence, detail)


def _theorem(summary: Summary) -> Finding:
    rows = summary.rows("cholesky")
    error = rows[["error", "cosine_error"]].to_numpy().max()
    detail = (
        "The factor needs its permutation P. Without that, the error is at least "
        f"{rows['error_without_permutation'].min():.2f}."
    )
    fair = Estimate(error, np.nan, np.nan)
    return Finding(np.nan, False, fair, exactly(error < _ROUNDING), detail)


def _linear(summary: Summary) -> Finding:
    fits = slopes(summary)
    detail = listing({f"{SCALING_LABELS[name]}:": fit for name, fit in fits.items()}, 2, "")
    sparse = fits["scm_sparse"]
    return Finding(np.nan, False, sparse.estimate(), below(sparse, _LINEAR), f"{detail}.")


CLAIMS = (
    Claim(
        "S1",
        MAIN,
        _EVALUATION,
        "Regularized embeddings cut the mean kNN error by 39%.",
        "Cut in the mean test error of dense SCM",
        39,
        "In the fair test, dense SCM keeps every similarity, but gets two things that only sparse "
        "SCM has in the slides: a tuned exponent on them, and a match of each word with itself "
        f"where it has no vector. An interval above {_LEAST_CUT}, about three quarters of the "
        "published cut, supports, and one below contradicts.",
        ("paper_test_error", "paper_relative_error", "knn_error"),
        _cuts_error,
        SIX,
        unit="%",
        digits=1,
        null=_LEAST_CUT,
    ),
    Claim(
        "S2",
        MAIN,
        _EVALUATION,
        "Regularized SCM is significantly better than WMD.",
        "Mean test error of WMD minus that of regularized SCM",
        7.3,
        "In the fair test, WMD gets SCM's tf-idf weights, on 32-bit vectors of unit length, and "
        f"SCM gets gensim's default matrix, so that both tune k alone. {GAIN_RULE}",
        ("paper_against_wmd", "paper_significance"),
        _beats_wmd,
        SIX,
    ),
    Claim(
        "S3",
        MAIN,
        _EVALUATION,
        "Regularized SCM is over 10,000 times as fast as WMD, for which the slides use PyEMD.",
        "Speed of regularized SCM, once its matrix is built",
        387_000 / 0.472,
        "Both on one thread. An interval above 10,000 for the geometric mean over the datasets "
        "supports, and one below contradicts. The original protocol divides the total times.",
        ("paper_speed", "paper_speeds"),
        _faster,
        SIX,
        unit="multiples of PyEMD's",
        digits=0,
        null=_SPEED_RATIO,
        is_ratio=True,
    ),
    Claim(
        "S4",
        MAIN,
        slides("Abstract: Evaluation; the theorem"),
        "Cholesky factorization gives the regularized embeddings.",
        "Largest error in the inner products of the factor's rows",
        0,
        "For both embeddings, the inner products of the rows of P'L must equal the sparse matrix, "
        "and the nonzero ones the original cosines, within 0.00001.",
        ("paper_cholesky",),
        _theorem,
        unit="units of cosine",
        digits=7,
        null=_ROUNDING,
    ),
    Claim(
        "S5",
        REMARK,
        slides("the two Definitions; Orthogonalization: Introduction"),
        "With a sparse matrix, SCM's time is linear in a document's distinct words (cited from "
        "other work).",
        "Growth of the time per pair, from 64 to 1,024 distinct words",
        1,
        f"A complexity is an upper bound: an interval below {_LINEAR} supports, and one above "
        "contradicts. The bounds for dense SCM and WMD are worst cases, which we do not test.",
        ("paper_scaling",),
        _linear,
        unit="powers of their number",
    ),
)
