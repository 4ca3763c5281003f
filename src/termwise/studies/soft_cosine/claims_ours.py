"""Questions that the slides' figures suggest. The slides do not answer them."""

import numpy as np

from termwise.reporting.claims import NEGLIGIBLE, Finding, each_above, evidence_of, least
from termwise.reporting.neighbors.runs import experiment_of, on_same_documents
from termwise.reporting.summary import Summary
from termwise.statistics.difference import Sample, paired_difference
from termwise.statistics.intervals import Mean, mean_of_means, with_variation
from termwise.statistics.verdicts import above, every
from termwise.studies.published import published
from termwise.studies.soft_cosine.comparisons import (
    IDENTITY,
    NARROW,
    PAPER,
    PLAIN,
    REGULARIZED,
    REPEATED,
    WIDE,
    factor_effect,
    gains_over_identity,
    lead,
    optima,
    ratio_over_runs,
)
from termwise.studies.soft_cosine.measurements import analogy_answers, embeddings_of, mean_cosine

_FACTORS = {"Idf": ("idf", (True, False)), "C = 100": ("limit", (100, 800))}
_SHUFFLED, _SMALL_GRID = ("shuffled", "scm_shuffled"), ("shuffled", REGULARIZED[1])


def _with_training(mean: Mean, by_run: list[float]) -> Mean:
    """For a mean over repeated splits, which use one training run, given all runs on one split."""
    # The variance of one run, not that of their mean.
    return with_variation(mean, np.sqrt(len(by_run)) * np.array(by_run))


def gain_over_identity(summary: Summary) -> Mean:
    by_run = [lead(run, REGULARIZED, IDENTITY).value for run in summary.training_runs()]
    return _with_training(mean_of_means(list(gains_over_identity(summary).values())), by_run)


def beats_tfidf(summary: Summary) -> Finding:
    fair = gain_over_identity(summary)
    on_one_split = lead(summary, REGULARIZED, IDENTITY, all_training_runs=True)
    detail = f"On the slides' one split, over all training runs: {on_one_split.text()}."
    return Finding(np.nan, False, fair.estimate(), above(fair), detail)


def _share(plain: float, identity: float, regularized: float) -> float:
    return 100 * (identity - regularized) / (plain - regularized)


def similarities_matter(summary: Summary) -> Finding:
    share = ratio_over_runs(summary, [PLAIN, IDENTITY, REGULARIZED], _share)
    whole, by_tfidf, over_shuffled = (
        lead(summary, *arms, all_training_runs=True)
        for arms in ((REGULARIZED, PLAIN), (IDENTITY, PLAIN), (_SMALL_GRID, _SHUFFLED))
    )
    detail = (
        f"Of regularized SCM's {whole.value:.2f} points over plain SCM, tf-idf cosine gains "
        f"{by_tfidf.value:.2f} with no similarities. Over shuffled vectors, SCM gains "
        f"{over_shuffled.text()}."
    )
    return Finding(np.nan, False, share.estimate(), above(share, 50), detail)


def keeps_analogies(summary: Summary) -> Finding:
    def answers(run: Summary, experiment: str = PAPER) -> np.ndarray:
        names = embeddings_of(run, experiment)
        return on_same_documents([analogy_answers(run, name) for name in names])

    runs = [answers(run) for run in summary.training_runs()]
    gains = [np.diff(right).ravel() for right in runs]
    fair = paired_difference(
        *([Sample("analogies", gain.mean(keepdims=True), None, [gain])] for gain in gains)
    )
    full, one_bit = np.mean([own.mean(axis=0) for own in runs], axis=0)
    theirs = published("soft-cosine", "soft_cosine_analogy").set_index(["embedding", "section"])[
        "accuracy_pct"
    ]
    narrow, wide = (np.diff(answers(summary, name)).mean() for name in (NARROW, WIDE))
    cosines = [mean_cosine(summary, name) for name in embeddings_of(summary, PAPER)]
    detail = (
        f"Ours score {full:.1f}% at 32 bits and {one_bit:.1f}% at 1 bit. The authors' stored "
        f"results have {theirs['full_200d', 'total']:.1f}% and "
        f"{theirs['quant_1000d', 'total']:.1f}%, from other text and code, so this answer does not "
        f"bear on theirs. From one training run at equal dimensions: {narrow:+z.2f} at 200 and "
        f"{wide:+z.2f} at 1,000. The mean cosine is {cosines[0]:.3f} at 32 bits and "
        f"{cosines[1]:.3f} at 1 bit."
    )
    return Finding(np.nan, False, fair.estimate(), above(fair, -NEGLIGIBLE), detail)


def purity_of_the_maps(summary: Summary) -> str:
    purity = 100 * summary.rows("map_purity", experiment=PAPER).groupby("method")["purity"].mean()
    gain = purity[REGULARIZED[1]] - purity[PLAIN[1]]
    return f"In the 2-D t-SNE maps, the gain over plain SCM is {gain:+z.2f}."


def idf_and_small_limit(summary: Summary) -> Finding:
    tasks, runs, fair = experiment_of(summary, REPEATED).tasks, summary.training_runs(), {}
    for name, how in _FACTORS.items():
        by_run = [factor_effect(run, PAPER, *how, "paper", tasks).value for run in runs]
        for rule in ("paper", "gensim"):
            effect = factor_effect(summary, REPEATED, *how, rule)
            fair[f"{name} under the {rule} rule"] = _with_training(effect, by_run)
    best = optima(summary)
    detail = (
        f"Of {len(best)} optima, {best['idf'].astype(bool).sum()} have Idf and "
        f"{(best['limit'] == 100).sum()} have C = 100; {(best['tied'] > 1).sum()} tie with "
        "another matrix."
    )
    parts = each_above(fair)
    return Finding(np.nan, False, least(fair), every(*evidence_of(parts)), detail, parts)
