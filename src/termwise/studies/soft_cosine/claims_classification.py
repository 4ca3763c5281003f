"""S1, S2, S6, S7, S9 and S10: what regularization does for classification."""

import numpy as np

from termwise.reporting.claims import (
    NEGLIGIBLE,
    Claim,
    Finding,
    Outcome,
    above,
    all_of,
    below,
    gain,
    no_difference,
)
from termwise.reporting.summary import Summary
from termwise.statistics.bootstrap import paired_bootstrap
from termwise.statistics.intervals import Estimate, pooled
from termwise.studies.soft_cosine.comparisons import (
    IDENTITY,
    NARROW,
    PAPER,
    PLAIN,
    REGULARIZED,
    REPEATED,
    TFIDF_WMD,
    UNTUNED,
    WIDE,
    against_wmd,
    difference,
    error_cut,
    factor_effect,
    gain_from_one_bit,
    gains_over_identity,
    optima,
    paired,
)

_LEAST_CUT = 30
_LIMITS = (100, 800)


def main_answer(gain_in_points: Estimate) -> str:
    """Whether regularized SCM beats tf-idf cosine."""
    negligible = no_difference(gain_in_points) is Outcome.SUPPORTED
    match above(gain_in_points):
        case Outcome.SUPPORTED:
            return "yes, by less than a point" if negligible else "yes"
        case Outcome.CONTRADICTED:
            return "no, it is worse"
    return "no, they are within a point" if negligible else "undecided"


def _cuts_error(summary: Summary) -> Finding:
    original = error_cut(summary, PLAIN, REGULARIZED)
    fair = error_cut(summary, ("tuned-dense", "scm_powered"), REGULARIZED)
    detail = (
        f"Against plain SCM the cut is {original.text(1, '')}%. "
        f"tf-idf cosine alone cuts {error_cut(summary, PLAIN, IDENTITY).text(1, '')}%."
    )
    holds = original.value > _LEAST_CUT
    return Finding(original.value, holds, fair, above(fair, _LEAST_CUT), detail)


def _beats_wmd(summary: Summary) -> Finding:
    original = difference(summary, (PAPER, "wmd"), REGULARIZED)
    full, one_bit = (difference(summary, arm, UNTUNED, 2) for arm in TFIDF_WMD)
    tests = against_wmd(summary).query("not scm_tuned")
    wins = (tests["significant"] & (tests["scm_error_pct"] < tests["wmd_error_pct"])).sum()
    detail = (
        f"Against tf-idf WMD at 32 bits {full.text()}, at 1 bit {one_bit.text()}. By McNemar's "
        f"test SCM wins {wins} and loses {tests['significant'].sum() - wins} of those "
        f"{len(tests)} comparisons. With its whole grid, against the 32-bit one: "
        f"{difference(summary, TFIDF_WMD[0], REGULARIZED).text()}."
    )
    smaller = min(full, one_bit, key=lambda estimate: estimate.value)
    outcome = all_of(gain(full), gain(one_bit))
    return Finding(original.value, original.low > 0, smaller, outcome, detail)


def _similarities_matter(summary: Summary) -> Finding:
    main = pooled(list(gains_over_identity(summary).values()))
    over_shuffled = difference(summary, (WIDE, "scm_shuffled"), (WIDE, REGULARIZED[1]), 3)
    errors = paired(summary, [PLAIN, IDENTITY, REGULARIZED])
    beyond_half = paired_bootstrap(errors, lambda p, i, r: (i - r) - (p - r) / 2, 3)
    original, whole = (difference(summary, arm, REGULARIZED).value for arm in (IDENTITY, PLAIN))
    detail = (
        f"Does regularized SCM beat tf-idf cosine? {main_answer(main.estimate()).capitalize()}: "
        f"{main.estimate().text()} points. Over shuffled vectors it gains {over_shuffled.text()}. "
        f"Of its {whole:.1f} points over plain SCM, S = I alone gains {whole - original:.1f}."
    )
    fair = main.estimate(3)
    outcome = all_of(gain(fair), gain(over_shuffled), above(beyond_half))
    return Finding(original, original > 0 and beyond_half.value > 0, fair, outcome, detail)


def _helps_dense_only(summary: Summary) -> Finding:
    pairs = (("scm", "scm_quant"), ("scm_ortho", "scm_quant_ortho"), ("wmd", "wmd_quant"))
    original, *others = (gain_from_one_bit(summary, *pair, [PAPER]).value for pair in pairs)
    dense, sparse = (gain_from_one_bit(summary, *pair, [NARROW, WIDE], 3) for pair in pairs[:2])
    wmd = gain_from_one_bit(summary, *pairs[2], [NARROW], 3)
    signs = gain_from_one_bit(summary, "scm", "scm_signs", [NARROW, WIDE])
    detail = (
        f"At equal dimensions sparse SCM gains {sparse.text()} and WMD {wmd.text()}. "
        f"Signs taken after training gain {signs.text()} for dense SCM."
    )
    outcome = all_of(gain(dense), below(sparse, NEGLIGIBLE), below(wmd, NEGLIGIBLE))
    return Finding(original, original > 0 and max(others) < NEGLIGIBLE, dense, outcome, detail)


def _separates_classes(summary: Summary) -> Finding:
    mapped = 100 * summary.rows("map_purity", experiment=PAPER).groupby("method")["purity"].mean()
    original = mapped[REGULARIZED[1]] - mapped[PLAIN[1]]
    over_plain, over_identity = (
        difference(summary, REGULARIZED, arm, 2, "purity") for arm in (PLAIN, IDENTITY)
    )
    detail = (
        f"Before projection: {over_plain.text()} over plain SCM, "
        f"and {over_identity.text()} over tf-idf cosine."
    )
    smaller = min(over_plain, over_identity, key=lambda estimate: estimate.value)
    outcome = all_of(gain(over_plain), gain(over_identity))
    return Finding(original, original > 0, smaller, outcome, detail)


def _idf_and_small_limit(summary: Summary) -> Finding:
    factors = {"Idf": ("idf", (True, False)), "C = 100": ("limit", _LIMITS)}
    original = min(factor_effect(summary, PAPER, *how, "paper").value for how in factors.values())
    fair = {
        f"{name} under the {rule} rule": factor_effect(summary, REPEATED, *how, rule).estimate(4)
        for name, how in factors.items()
        for rule in ("paper", "gensim")
    }
    best = optima(summary)
    counts = (best["idf"].astype(bool).sum(), (best["limit"] == _LIMITS[0]).sum())
    detail = (
        "; ".join(f"{name} {effect.text()}" for name, effect in fair.items())
        + f". Of {len(best)} optima, {counts[0]} have Idf and {counts[1]} have C = 100; "
        f"{(best['tied'] > 1).sum()} tie with another matrix."
    )
    smallest = min(fair.values(), key=lambda estimate: estimate.value)
    outcome = all_of(*map(gain, fair.values()))
    return Finding(original, min(counts) > len(best) / 2, smallest, outcome, detail)


CLAIMS = (
    Claim(
        "S1",
        "Regularization cuts the mean test error by 39%",
        "Cut in the mean error of dense SCM, %",
        39,
        "The bootstrap interval of the cut lies above 30%, about three quarters of the published "
        "one, when dense SCM also gets a threshold, an exponent and self-matches. Under the "
        "original protocol the cut against plain SCM must pass 30%.",
        ("paper_test_error", "paper_relative_error", "knn_error"),
        _cuts_error,
    ),
    Claim(
        "S2",
        "Regularized SCM significantly beats WMD",
        "Mean error of WMD minus that of regularized SCM, points",
        7.3,
        "With gensim's default matrix, so that both sides tune k alone, regularized SCM beats WMD "
        "with the same weights on unit vectors, at 32 bits and at 1 bit: both bootstrap intervals "
        "lie above zero, on the same documents. The smaller gain is shown. Under the original "
        "protocol the interval against the paper's WMD must lie above zero.",
        ("paper_against_wmd", "paper_significance"),
        _beats_wmd,
    ),
    Claim(
        "S6",
        "The gain comes from word similarities",
        "Mean error of tf-idf cosine minus that of regularized SCM, points",
        np.nan,
        "Three intervals lie above zero: the gain over S = I, on ten splits where the dataset has "
        "no fixed test set; the gain over shuffled vectors; and the gain over S = I less half the "
        "gain over plain SCM, so that similarities supply most of it. Under the original protocol "
        "the first and the last must be positive on the paper's split.",
        ("paper_main_question", "paper_gain_over_identity", "knn_error"),
        _similarities_matter,
    ),
    Claim(
        "S7",
        "Quantization helps only dense SCM",
        "Mean error of dense SCM at 32 bits minus that at 1 bit, points",
        1.8,
        "At equal dimensions, averaged over 200 and 1,000, the interval of dense SCM's gain lies "
        "above zero, and those of sparse SCM and WMD (at 200) lie below 1 point. The original "
        "protocol asks the same of the estimates for 200 dimensions against 1,000.",
        ("paper_bits",),
        _helps_dense_only,
    ),
    Claim(
        "S9",
        "Regularization separates the classes",
        "Gain in the share of 10 nearest neighbours with the same class, points",
        np.nan,
        "Before any projection, the interval of the gain lies above zero against both plain SCM "
        "and S = I. The smaller gain is shown. Under the original protocol the gain over plain SCM "
        "in the 2-D t-SNE maps, averaged over their starts, must be positive.",
        ("paper_purity", "paper_documents_2d"),
        _separates_classes,
    ),
    Claim(
        "S10",
        "Idf order and a small C work best",
        "The smaller gain in validation accuracy, from Idf or from C = 100 over 800, points",
        np.nan,
        "Between matrices that differ in that factor alone, on ten splits of three datasets, both "
        "intervals lie above zero under both overflow rules. Under the original protocol most of "
        "the twelve optima must have Idf, and most C = 100.",
        ("paper_factors", "paper_best_parameters", "paper_parameter_counts"),
        _idf_and_small_limit,
    ),
)
