"""E15 to E17: what the learned weights say."""

import numpy as np
import pandas as pd

from termwise.experiments.linear.probes import TOP
from termwise.reporting.claims import Claim, Finding, above, all_of, below
from termwise.reporting.linear.selection import pooled
from termwise.reporting.linear.tables import extreme_words
from termwise.reporting.summary import Summary
from termwise.studies.elsa_thesis.scores import by_seed
from termwise.studies.published import published

_RUN = ("task", "scheme")
_UNSUPERVISED = ("none", "tfidf")


def _stability(summary: Summary, experiment: str, column: str, **where: object) -> pd.Series:
    return by_seed(summary.rows("stability", experiment=experiment, **where), _RUN, column)


def _shared_with_thesis(summary: Summary) -> float:
    """How many of a published list's ten highest words our first split lists too, on average."""
    shared = []
    for (task, scheme), theirs in published("elsa_top_words").groupby(list(_RUN)):
        ours = summary.rows("word_weights", experiment="words", task=task, scheme=scheme)
        listed = theirs.loc[theirs["end"] == "highest", "word"]
        shared.append(extreme_words(ours)["highest"]["word"].isin(listed).sum())
    return float(np.mean(shared))


def _exposes_words(summary: Summary) -> Finding:
    overlap = _stability(summary, "words", "top_overlap")
    over_shuffled = pooled(overlap - _stability(summary, "shuffled", "top_overlap"), 2)
    over_frequency = pooled(overlap - _stability(summary, "words", "frequency_matched_overlap"), 2)
    real, shuffled = (
        _stability(summary, e, "rank_correlation").mean() for e in ("words", "shuffled")
    )
    detail = (
        f"Two splits share {overlap.mean():.1f} of their ten highest words, "
        f"{over_frequency.text(1)} more than words of like frequency would. Rank correlation is "
        f"{real:.2f}, and {shuffled:.2f} with shuffled labels. Our lists share "
        f"{_shared_with_thesis(summary):.1f} of ten words with the thesis's."
    )
    outcome = all_of(above(over_shuffled), above(over_frequency))
    return Finding(np.nan, _shared_with_thesis(summary) >= TOP / 2, over_shuffled, outcome, detail)


def _stop_words(summary: Summary) -> Finding:
    cases = {"not": "tfidf", "the": "tfig"}
    weights, sentences = {}, []
    for word, scheme in cases.items():
        rows = summary.rows("watched", task="CR", word=word, scheme=scheme).set_index("seed")
        weights[word] = rows["weight"]
        reset = pooled(100 * (rows["reset"] - rows["learned"]))
        sentences.append(
            f"'{word}' under {scheme} has weight {pooled(rows['weight'], 2).text(2, '')}; "
            f"resetting it to 1 changes accuracy by {reset.text()}."
        )
    original = weights["not"].iloc[0]
    outcome = all_of(*(above(pooled(weight, 2), 1) for weight in weights.values()))
    return Finding(original, original > 1, pooled(weights["not"], 2), outcome, " ".join(sentences))


def _overweights(summary: Summary) -> Finding:
    def share(experiment: str, scheme: object) -> pd.Series:
        return 100 * _stability(summary, experiment, "share_below_1", task="CR", scheme=scheme)

    first = share("words", _UNSUPERVISED).groupby("seed").mean().iloc[0]
    fair = pooled(share("words-unit-rows", _UNSUPERVISED), 2)
    tfig = pooled(share("words", "tfig"), 2)
    detail = f"Under tfig, {tfig.text(1, '')}% of the words end below 1."
    return Finding(first, first > 50, fair, all_of(above(fair, 50), below(tfig, 50)), detail)


CLAIMS = (
    Claim(
        "E15",
        "The learned weights expose misweighted words.",
        "Words that two splits' top tens share, beyond those shared with shuffled labels",
        np.nan,
        "Top tens must agree more than with shuffled labels, and more than words of like "
        "frequency: two intervals above 0 support, one below contradicts. Under the original "
        "protocol our lists must share half their words with the thesis's.",
        ("stability", "4.20", "4.23"),
        _exposes_words,
    ),
    Claim(
        "E16",
        "Stop words can be underweighted.",
        "Weight of 'not' on CR under tfidf",
        3.25,
        "Across splits, the intervals for 'not' under tfidf and 'the' under tfig must lie above 1; "
        "one below 1 contradicts.",
        ("stop_words", "4.21", "4.22"),
        _stop_words,
    ),
    Claim(
        "E17",
        "None and tfidf generally overweight words on CR; tfig rarely does.",
        "Percent of words that end below 1 under None and tfidf",
        np.nan,
        "With unit rows for all, that interval must lie above 50 and tfig's below; either on the "
        "other side contradicts.",
        ("stability", "4.2-weights"),
        _overweights,
    ),
)
