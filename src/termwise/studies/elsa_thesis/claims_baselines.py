"""E10 to E14: how the baselines compare."""

import pandas as pd

from termwise.reporting.claims import GAIN_RULE, Claim, Finding, all_of, gain
from termwise.reporting.linear.selection import chosen, mean_by, means, pooled, pooled_by
from termwise.reporting.summary import Summary
from termwise.studies.elsa_thesis.scores import FEW_TASKS, best_lsa, grid, tuned, vector_scores

_PRAISED = ["none", "tfidf", "tfor"]


def unit_row_bow(summary: Summary) -> pd.Series:
    """BOW with unit rows and tuned C under every scheme."""
    supervised = tuned(summary, "bow", scheme=["tfchi2", "tfig", "tfor", "tfrf"])
    return pd.concat([chosen(summary, experiment="unit-rows"), supervised])


def _praised_lead(scores: pd.Series) -> pd.Series:
    by_scheme = scores.unstack("scheme")
    return by_scheme[_PRAISED].mean(axis=1, skipna=False) - by_scheme.drop(columns=_PRAISED).mean(
        axis=1, skipna=False
    )


def _best_schemes(summary: Summary) -> Finding:
    original = _praised_lead(grid(summary, "bow")).mean(skipna=False)
    scores = unit_row_bow(summary)
    fair = pooled(_praised_lead(scores))
    detail = "; ".join(f"{s} {m:.1f}" for s, m in mean_by(scores, "scheme").items())
    return Finding(original, original > 0, fair, gain(fair), f"Mean accuracy: {detail}.")


def unlabelled_gain(summary: Summary) -> pd.Series:
    with_text = chosen(summary, experiment="half-and-unlabelled")
    return with_text - chosen(summary, experiment="half", method="lsa")


def _lsa_below_bow(summary: Summary) -> Finding:
    original = grid(summary, "bow").mean(skipna=False) - grid(summary, "lsa", dim=200).mean(
        skipna=False
    )
    fair = pooled(tuned(summary, "bow") - tuned(summary, "lsa"))
    detail = (
        "The thesis blames a lack of unlabelled text. Doubling the SVD's text with unlabelled "
        f"documents changes LSA by {pooled(unlabelled_gain(summary)).text()}."
    )
    return Finding(original, original > 0, fair, gain(fair), detail)


def _original_lsa(summary: Summary) -> pd.Series:
    """By task and scheme. The thesis compares by eye, and with test scores."""
    scores = grid(summary, "lsa", dim=200, task=FEW_TASKS)
    return means(scores)


def _lsa_beats_word2vec(summary: Summary) -> Finding:
    word2vec = summary.scores(experiment="vectors", method="word2vec", task=FEW_TASKS, dim=200)
    original = _original_lsa(summary).mean(skipna=False) - 100 * word2vec.query(
        "classifier == 'lr'"
    ).value.mean(skipna=False)
    fair = pooled(best_lsa(summary) - vector_scores(summary, "fair-vectors", "word2vec", "lr"))
    return Finding(original, original > 0, fair, gain(fair))


def _pretrained_wins(summary: Summary) -> Finding:
    sentiment = ["CR", "MR"]
    first = vector_scores(summary, "vectors", "pretrained", "lr").groupby("task").mean()
    original = (
        (first - _original_lsa(summary).unstack("task").max(skipna=False))
        .reindex(sentiment)
        .mean(skipna=False)
    )
    pretrained = vector_scores(summary, "fair-vectors", "pretrained", "lr")
    leads = pretrained - best_lsa(summary)
    over_lsa = pooled(leads[leads.index.isin(sentiment, level="task")], 2)
    over_trained = pooled(pretrained - vector_scores(summary, "fair-vectors", "word2vec", "lr"), 2)
    coverage = summary.rows("coverage", task=FEW_TASKS).groupby("task")["tokens"].mean()
    detail = f"Over trained vectors: {over_trained.text()}. Over LSA, by task: " + "; ".join(
        f"{task} {lead.text()} with {coverage[task]:.1%} of tokens known"
        for task, lead in pooled_by(leads, "task").items()
    )
    outcome = all_of(gain(over_lsa), gain(over_trained))
    return Finding(original, original > 0, over_lsa, outcome, detail + ".")


def _lr_beats_svc(summary: Summary) -> Finding:
    def lead(experiment: str) -> pd.Series:
        lr, svc = (vector_scores(summary, experiment, "pretrained", c) for c in ("lr", "svc"))
        return (lr - svc)[lambda leads: leads.index.isin(FEW_TASKS, level="task")]

    original, fair = lead("vectors").mean(skipna=False), pooled(lead("fair-vectors"))
    return Finding(original, original > 0, fair, gain(fair))


CLAIMS = (
    Claim(
        "E10",
        "None, tfidf and tfor are the best schemes for BOW.",
        "Their mean accuracy minus that of the other schemes, in points",
        3.64,
        f"With unit rows and tuned C for every scheme. {GAIN_RULE}",
        ("schemes", "4.3", "4.4"),
        _best_schemes,
    ),
    Claim(
        "E11",
        "LSA is worse than BOW.",
        "BOW minus LSA at k = 200, in points",
        1.58,
        f"With C tuned for both. {GAIN_RULE}",
        ("main_question", "controls", "4.5"),
        _lsa_below_bow,
    ),
    Claim(
        "E12",
        "LSA beats word2vec trained on the same corpus.",
        "LSA minus word2vec on CR, MR and DESC at 200 dimensions, in points",
        8.7,
        "word2vec sees training text only, with standardized features; validation data chooses "
        f"its epochs, LSA's scheme and both C. {GAIN_RULE}",
        ("word_vectors", "4.7", "4.8"),
        _lsa_beats_word2vec,
    ),
    Claim(
        "E13",
        "Pretrained vectors beat trained ones, and LSA except on DESC and NUM.",
        "Pretrained vectors minus the best LSA on CR and MR, in points",
        4.95,
        f"Both that lead and the lead over trained vectors must be supported. {GAIN_RULE}",
        ("word_vectors", "4.9", "4.10"),
        _pretrained_wins,
    ),
    Claim(
        "E14",
        "LR beats SVC on word vectors, and tuning would not change that.",
        "LR minus SVC on pretrained vectors for CR, MR and DESC, in points",
        9.7,
        f"With standardized features, and C and gamma chosen on validation data. {GAIN_RULE}",
        ("word_vectors", "4.9", "4.10"),
        _lr_beats_svc,
    ),
)
