"""E10 to E14: how the baselines compare."""

from itertools import product

import pandas as pd

from termwise.reporting.claims import (
    GAIN_RULE,
    MAIN,
    REMARK,
    Claim,
    Finding,
    least,
    listing,
    unclear,
)
from termwise.reporting.linear.selection import chosen, mean_by, means, pooled, pooled_by
from termwise.reporting.summary import Summary
from termwise.statistics.verdicts import above, every, support_only
from termwise.studies.elsa_thesis.scores import (
    ALL_DATA,
    DIMS,
    FEW_DATA,
    FEW_TASKS,
    best_lsa,
    grid,
    thesis,
    tuned,
    tuned_lead,
    vector_scores,
)

_PRAISED, _OTHERS = ("none", "tfidf", "tfor"), ("tfchi2", "tfig", "tfrf")
_SENTIMENT = ["CR", "MR"]


def unit_row_bow(summary: Summary) -> pd.Series:
    """BOW with unit rows and tuned C under every scheme."""
    supervised = tuned(summary, "bow", scheme=["tfchi2", "tfig", "tfor", "tfrf"])
    return pd.concat([chosen(summary, experiment="unit-rows"), supervised])


def _best_schemes(summary: Summary) -> Finding:
    first, scores = mean_by(grid(summary, "bow"), "scheme"), unit_row_bow(summary).unstack("scheme")
    original = first[list(_PRAISED)].min(skipna=False) - first[list(_OTHERS)].max(skipna=False)
    leads = {(a, b): pooled(scores[a] - scores[b]) for a, b in product(_PRAISED, _OTHERS)}
    accuracies = scores[[*_PRAISED, *_OTHERS]].mean(skipna=False)
    detail = f"Mean accuracy: {'; '.join(f'{s} {m:.2f}' for s, m in accuracies.items())}."
    return Finding(original, original > 0, least(leads), every(*map(above, leads.values())), detail)


def unlabelled_gain(summary: Summary) -> pd.Series:
    with_text = chosen(summary, experiment="half-and-unlabelled")
    return with_text - chosen(summary, experiment="half", method="lsa")


def _lsa_below_bow(summary: Summary) -> Finding:
    best = mean_by(grid(summary, "lsa"), "dim").max(skipna=False)
    original = grid(summary, "bow").mean(skipna=False) - best
    fair = {f"at {dim}": pooled(tuned_lead(summary, "bow", "lsa", dim)) for dim in DIMS}
    detail = (
        f"By dimensions: {listing(fair)}. Doubling the SVD's text with unlabelled documents "
        f"changes LSA by {pooled(unlabelled_gain(summary)).text()}."
    )
    return Finding(original, original > 0, least(fair), every(*map(above, fair.values())), detail)


def _original_lsa(summary: Summary) -> pd.Series:
    """By task and scheme. The thesis compares by eye, and with test scores."""
    return means(grid(summary, "lsa", dim=200, task=FEW_TASKS))


def _lsa_beats_word2vec(summary: Summary) -> Finding:
    word2vec = summary.scores(
        experiment="vectors", method="word2vec", task=FEW_TASKS, dim=200, classifier="lr"
    )
    original = _original_lsa(summary).mean(skipna=False) - 100 * word2vec.value.mean(skipna=False)
    leads = best_lsa(summary) - vector_scores(summary, "fair-vectors", "word2vec", "lr")
    fair, detail = pooled(leads), f"{listing(pooled_by(leads, 'task'))}."
    return Finding(original, original > 0, fair.estimate(), above(fair), detail)


def _pretrained_wins(summary: Summary) -> Finding:
    first = vector_scores(summary, "vectors", "pretrained", "lr").groupby("task").mean()
    gaps = first - _original_lsa(summary).unstack("task").max(skipna=False)
    original = gaps.reindex(_SENTIMENT).mean(skipna=False)
    pretrained = vector_scores(summary, "fair-vectors", "pretrained", "lr")
    leads = pretrained - best_lsa(summary)
    by_task = pooled_by(leads, "task")
    over_trained = pooled(pretrained - vector_scores(summary, "fair-vectors", "word2vec", "lr"))
    coverage = summary.rows("coverage", task=FEW_TASKS)["tokens"].min()
    detail = (
        f"{unclear(by_task)}Over trained vectors: {over_trained.text()}. "
        f"Over LSA: {listing(by_task)}. "
        f"Our vectors know at least {coverage:.1%} of each task's tokens."
    )
    evidence = support_only(every(above(over_trained), *(above(by_task[t]) for t in _SENTIMENT)))
    fair = pooled(leads[leads.index.isin(_SENTIMENT, level="task")]).estimate()
    return Finding(original, original > 0, fair, evidence, detail)


def _lr_beats_svc(summary: Summary) -> Finding:
    def lead(experiment: str) -> pd.Series:
        lr, svc = (vector_scores(summary, experiment, "pretrained", c) for c in ("lr", "svc"))
        return (lr - svc)[lambda leads: leads.index.isin(FEW_TASKS, level="task")]

    original, leads = lead("vectors").mean(skipna=False), lead("fair-vectors")
    detail = (
        f"{listing(pooled_by(leads, 'task'))}. Our pretrained vectors are not the thesis's. "
        "The original protocol shows how far they reproduce its untuned result."
    )
    return Finding(original, original > 0, pooled(leads).estimate(), above(pooled(leads)), detail)


CLAIMS = (
    Claim(
        "E10",
        REMARK,
        thesis("4.2.2.1"),
        "In its tables, none, tfidf and tfor are the best schemes for BOW.",
        "Mean accuracy of the worst of these three minus that of the best other scheme",
        1.77,
        "With unit rows and C tuned, each of the three must lead each of tfchi2, tfig and tfrf: "
        "nine intervals above 0 support, and one below 0 contradicts.",
        ("schemes", "4.3", "4.4"),
        _best_schemes,
        ALL_DATA,
    ),
    Claim(
        "E11",
        REMARK,
        thesis("4.2.3"),
        "In its tables, LSA is worse than BOW.",
        "BOW minus LSA, at the best of 200, 300 and 400 dimensions for LSA",
        0.80,
        "With C tuned for both, three intervals above 0 support, and one below 0 contradicts.",
        ("dimensions", "controls", "4.5"),
        _lsa_below_bow,
        ALL_DATA,
    ),
    Claim(
        "E12",
        MAIN,
        thesis("4.2.4.1; Conclusion"),
        "LSA beats word2vec trained on the same corpus.",
        "LSA minus word2vec on CR, MR and TREC-DESC at 200 dimensions",
        8.7,
        "word2vec sees training text only, with standardized features; validation data chooses "
        f"its epochs, LSA's scheme and both C. {GAIN_RULE}",
        ("word_vectors", "4.7", "4.8"),
        _lsa_beats_word2vec,
        FEW_DATA,
    ),
    Claim(
        "E13",
        REMARK,
        thesis("4.2.4.2"),
        "Pretrained word vectors beat trained ones, and LSA except on TREC-DESC and TREC-NUM.",
        "Pretrained vectors minus the best LSA, as a mean of CR and MR",
        4.95,
        "Three intervals above 0 support: over trained vectors, over LSA on CR and over LSA on "
        "MR. Our vectors are not the thesis's, so nothing here contradicts it.",
        ("word_vectors", "4.9", "4.10"),
        _pretrained_wins,
    ),
    Claim(
        "E14",
        REMARK,
        thesis("4.2.4.2"),
        "Logistic regression (LR) beats a support vector classifier (SVC) on word vectors; "
        "the thesis guesses that tuning would not change that.",
        "LR minus SVC on pretrained vectors for CR, MR and TREC-DESC",
        9.7,
        f"With standardized features, and C and gamma chosen on validation data. {GAIN_RULE}",
        ("word_vectors", "4.9", "4.10"),
        _lr_beats_svc,
        FEW_DATA,
    ),
)
