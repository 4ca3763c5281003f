"""S6 to S11: questions that the slides' figures suggest. The slides do not answer them."""

import numpy as np

from termwise.reporting.claims import NEGLIGIBLE, OURS, Claim, Finding, least, listing
from termwise.reporting.neighbors.runs import experiment_of, on_same_documents
from termwise.reporting.summary import Summary
from termwise.statistics.intervals import Mean, over_repeats, pooled, sample_mean, with_variation
from termwise.statistics.verdicts import above, below, every
from termwise.studies.published import published
from termwise.studies.soft_cosine.comparisons import (
    IDENTITY,
    NARROW,
    PAPER,
    PLAIN,
    REGULARIZED,
    REPEATED,
    SIX,
    WIDE,
    factor_effect,
    first_run,
    gains_over_identity,
    optima,
    over_runs,
)
from termwise.studies.soft_cosine.measurements import analogy_answers, embeddings_of, mean_cosine

_FACTORS = {"Idf": ("idf", (True, False)), "C = 100": ("limit", (100, 800))}
_SHUFFLED, _SMALL_GRID = ("shuffled", "scm_shuffled"), ("shuffled", REGULARIZED[1])


def _with_training(mean: Mean, by_run: list[float]) -> Mean:
    """For a mean over repeated splits, which use one training run, given all runs on one split."""
    # The variance of one run, not that of their mean.
    return with_variation(mean, np.sqrt(len(by_run)) * np.array(by_run))


def gain_over_identity(summary: Summary) -> Mean:
    arms, runs = [IDENTITY, REGULARIZED], summary.training_runs()
    by_run = [first_run(run, arms, np.subtract).value for run in runs]
    return _with_training(pooled(list(gains_over_identity(summary).values())), by_run)


def _beats_tfidf(summary: Summary) -> Finding:
    fair, arms = gain_over_identity(summary), [IDENTITY, REGULARIZED]
    on_one_split = over_runs(summary, arms, np.subtract)
    detail = f"On the slides' one split, over all training runs: {on_one_split.text()}."
    return Finding(np.nan, False, fair.estimate(), above(fair), detail)


def _share(plain: float, identity: float, regularized: float) -> float:
    return 100 * (identity - regularized) / (plain - regularized)


def _similarities_matter(summary: Summary) -> Finding:
    arms = [PLAIN, IDENTITY, REGULARIZED]
    share = over_runs(summary, arms, _share)
    whole, by_tfidf = (over_runs(summary, [PLAIN, arm], np.subtract).value for arm in arms[:0:-1])
    over_shuffled = over_runs(summary, [_SHUFFLED, _SMALL_GRID], np.subtract)
    detail = (
        f"Of regularized SCM's {whole:.2f} points over plain SCM, tf-idf cosine gains "
        f"{by_tfidf:.2f} with no similarities. Over shuffled vectors, SCM gains "
        f"{over_shuffled.text()}."
    )
    return Finding(np.nan, False, share.estimate(), above(share, 50), detail)


def _helps_dense_only(summary: Summary) -> Finding:
    dense = over_runs(summary, [PLAIN, (PAPER, "scm_quant")], np.subtract)
    sparse = over_runs(summary, [(NARROW, "scm_ortho"), _SMALL_GRID], np.subtract)
    wmd = first_run(summary, [(PAPER, "wmd_counts"), (PAPER, "wmd_quant")], np.subtract)
    equal = {
        label: first_run(summary, [(name, "scm_dense"), (name, "scm_quant")], np.subtract)
        for label, name in (("at 200", NARROW), ("at 1,000", WIDE))
    }
    detail = (
        f"Sparse SCM gains {sparse.text()}. From one training run: WMD gains {wmd.text()}; and at "
        f"equal dimensions, one bit changes dense SCM's accuracy {listing(equal)}."
    )
    evidence = every(above(dense), below(sparse, NEGLIGIBLE))
    return Finding(np.nan, False, dense.estimate(), evidence, detail)


def _keeps_analogies(summary: Summary) -> Finding:
    def answers(run: Summary, experiment: str = PAPER) -> np.ndarray:
        names = embeddings_of(run, experiment)
        return on_same_documents([analogy_answers(run, name) for name in names])

    runs = [answers(run) for run in summary.training_runs()]
    fair = over_repeats([sample_mean(np.diff(own).ravel()) for own in runs])
    full, one_bit = np.mean([own.mean(axis=0) for own in runs], axis=0)
    theirs = published("soft_cosine_analogy").set_index(["embedding", "section"])["accuracy_pct"]
    narrow, wide = (np.diff(answers(summary, name)).mean() for name in (NARROW, WIDE))
    cosines = [mean_cosine(summary, name) for name in embeddings_of(summary, PAPER)]
    detail = (
        f"Ours score {full:.1f}% at 32 bits and {one_bit:.1f}% at 1 bit. The authors' stored "
        f"results have {theirs['full_200d', 'total']:.1f}% and "
        f"{theirs['quant_1000d', 'total']:.1f}%, from other text and code, so this answer does not "
        f"bear on theirs. From one training run at equal dimensions: {narrow:+.2f} at 200 and "
        f"{wide:+.2f} at 1,000. The mean cosine is {cosines[0]:.3f} at 32 bits and "
        f"{cosines[1]:.3f} at 1 bit."
    )
    return Finding(np.nan, False, fair.estimate(), above(fair, -NEGLIGIBLE), detail)


def _separates_classes(summary: Summary) -> Finding:
    mapped = 100 * summary.rows("map_purity", experiment=PAPER).groupby("method")["purity"].mean()
    gains = {
        name: over_runs(summary, [REGULARIZED, arm], np.subtract, "purity")
        for name, arm in (("over plain SCM", PLAIN), ("over tf-idf cosine", IDENTITY))
    }
    detail = (
        f"Before projection: {listing(gains)}. In the 2-D t-SNE maps, over plain SCM: "
        f"{mapped[REGULARIZED[1]] - mapped[PLAIN[1]]:+.2f}."
    )
    return Finding(np.nan, False, least(gains), every(*map(above, gains.values())), detail)


def _idf_and_small_limit(summary: Summary) -> Finding:
    tasks, runs, fair = experiment_of(summary, REPEATED)["tasks"], summary.training_runs(), {}
    for name, how in _FACTORS.items():
        by_run = [factor_effect(run, PAPER, *how, "paper", tasks).value for run in runs]
        for rule in ("paper", "gensim"):
            effect = factor_effect(summary, REPEATED, *how, rule)
            fair[f"{name} under the {rule} rule"] = _with_training(effect, by_run)
    best = optima(summary)
    detail = (
        f"{listing(fair)}. Of {len(best)} optima, {best['idf'].astype(bool).sum()} have Idf and "
        f"{(best['limit'] == 100).sum()} have C = 100; {(best['tied'] > 1).sum()} tie with "
        "another matrix."
    )
    return Finding(np.nan, False, least(fair), every(*map(above, fair.values())), detail)


CLAIMS = (
    Claim(
        "S6",
        OURS,
        OURS,
        "Does most of regularized SCM's gain over plain SCM come from word similarities?",
        "The part of that gain which tf-idf cosine does not reach",
        np.nan,
        "An interval above 50 means yes, and one below means no.",
        ("paper_main_question", "knn_error"),
        _similarities_matter,
        SIX,
        unit="%",
        digits=1,
        null=50,
    ),
    Claim(
        "S7",
        OURS,
        OURS,
        "Do one-bit vectors of 1,000 dimensions, in place of 32-bit ones of 200, help dense SCM "
        "but not sparse SCM?",
        "Mean error of dense SCM at 32 bits minus that at 1 bit",
        np.nan,
        f"Yes needs that interval above 0, and sparse SCM's below {NEGLIGIBLE}. Either on the "
        "other side means no.",
        ("paper_bits", "knn_error"),
        _helps_dense_only,
        SIX,
    ),
    Claim(
        "S8",
        OURS,
        OURS,
        "Do our one-bit vectors of 1,000 dimensions solve as many analogies as our 32-bit ones "
        "of 200?",
        "Analogy accuracy at 1 bit minus that at 32 bits",
        np.nan,
        f"An interval above -{NEGLIGIBLE} means yes, and one below means no.",
        ("paper_analogies", "paper_cosines", "paper_cosine_histogram"),
        _keeps_analogies,
    ),
    Claim(
        "S9",
        OURS,
        OURS,
        "Does regularization separate the classes better?",
        "The smaller gain in the share of 10 nearest neighbours with the same class",
        np.nan,
        "Before any projection, intervals above 0 against both plain SCM and tf-idf cosine mean "
        "yes, and one below 0 means no.",
        ("paper_purity", "paper_documents_2d"),
        _separates_classes,
        SIX,
    ),
    Claim(
        "S10",
        OURS,
        OURS,
        "Does the matrix work best with rare words first (Idf) and few entries per word (C = 100)?",
        "The smaller gain in validation accuracy, from Idf or from C = 100 over 800",
        np.nan,
        "Between matrices that differ in that factor alone, on ten splits of three datasets, under "
        "both overflow rules. Four intervals above 0 mean yes, and one below 0 means no.",
        ("paper_factors", "paper_best_parameters", "paper_parameter_counts"),
        _idf_and_small_limit,
        {name: SIX[name] for name in ("BBCSPORT", "TWITTER", "AMAZON")},
    ),
    Claim(
        "S11",
        OURS,
        OURS,
        "Does regularized SCM beat tf-idf cosine, which needs no word vectors?",
        "Mean error of tf-idf cosine minus that of regularized SCM",
        np.nan,
        "On ten splits where the dataset has no fixed test set. An interval above 0 means yes, and "
        "one below 0 means no.",
        ("paper_main_question", "paper_gain_over_identity"),
        _beats_tfidf,
        SIX,
    ),
)
