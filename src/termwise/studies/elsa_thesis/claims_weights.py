"""E15 to E17: what the learned weights say."""

import numpy as np
import pandas as pd

from termwise.experiments.linear.probes import MOVED, TOP
from termwise.reporting.claims import Finding, each_above, evidence_of, least, listing
from termwise.reporting.linear.tables import extreme_words
from termwise.reporting.summary import Summary
from termwise.statistics.verdicts import above, every, some, support_only
from termwise.studies.elsa_thesis.scores import by_seed, mean_over_seeds, paired_by_split
from termwise.studies.published import published

_RUN = ("task", "scheme")
_UNSUPERVISED = ("none", "tfidf")


def _stability(summary: Summary, experiment: str, column: str, **where: object) -> pd.Series:
    return by_seed(summary.rows("stability", experiment=experiment, **where), _RUN, column)


def _shared_with_thesis(summary: Summary) -> float:
    """How many of a published list's ten highest words our first split lists too, on average."""
    shared = []
    for (task, scheme), theirs in published("thesis", "elsa_top_words").groupby(list(_RUN)):
        if task in summary.left_out:
            continue
        ours = summary.rows("word_weights", experiment="words", task=task, scheme=scheme)
        listed = theirs.loc[theirs["end"] == "highest", "word"]
        shared.append(extreme_words(ours)["highest"]["word"].isin(listed).sum())
    return float(np.mean(shared))


def exposes_words(summary: Summary) -> Finding:
    overlap = _stability(summary, "words", "top_overlap")
    over_shuffled = paired_by_split(overlap, _stability(summary, "shuffled", "top_overlap"))
    over_frequency = paired_by_split(
        overlap, _stability(summary, "words", "frequency_matched_overlap")
    )
    real, shuffled = (
        _stability(summary, e, "rank_correlation").mean() for e in ("words", "shuffled")
    )
    detail = (
        f"Two splits share {overlap.mean():.1f} of their ten highest words. Rank correlation "
        f"is {real:z.2f}, and {shuffled:z.2f} with shuffled labels. Our lists share "
        f"{_shared_with_thesis(summary):.1f} of ten words with the thesis's."
    )
    parts = each_above(
        {"Beyond shuffled labels": over_shuffled, "Beyond words of like frequency": over_frequency}
    )
    evidence = every(*evidence_of(parts))
    is_like_theirs = _shared_with_thesis(summary) >= TOP / 2
    return Finding(np.nan, is_like_theirs, over_shuffled.estimate(), evidence, detail, parts)


def stop_words(summary: Summary) -> Finding:
    weights, sentences = {}, []
    for word, scheme, theirs in (("not", "tfidf", 3.25), ("the", "tfig", 2.94)):
        where = {"experiment": "words", "task": "CR", "word": word, "scheme": scheme}
        rows = summary.rows("watched", **where).set_index(["task", "seed"])
        weights[f"“{word}” under {scheme}"] = mean_over_seeds(rows["weight"])
        change = paired_by_split(100 * rows["reset"], 100 * rows["learned"])
        sentences.append(
            f"The published weight of “{word}” is {theirs}; resetting ours to 1 "
            f"changes accuracy by {change.text()}."
        )
    the, parts = weights["“the” under tfig"].estimate(), each_above(weights, 1)
    evidence = some(*evidence_of(parts))
    return Finding(the.value, the.value > 1, the, evidence, " ".join(sentences), parts)


def overweights(summary: Summary) -> Finding:
    low, high = (
        100 * _stability(summary, "spread", column).unstack("scheme")
        for column in ("share_low", "share_high")
    )
    over_tfig = {
        f"{scheme} lowers more words than tfig does": paired_by_split(low[scheme], low["tfig"])
        for scheme in _UNSUPERVISED
    }
    parts = dict(each_above(over_tfig))
    for scheme in _UNSUPERVISED:
        excess = paired_by_split(low[scheme], high[scheme])
        parts[f"{scheme} lowers more words than it raises"] = excess, support_only(above(excess))
    lowered, raised = (
        listing({s: mean_over_seeds(own[s]) for s in own}, 1, "") for own in (low, high)
    )
    detail = f"Percent of words that end below {1 - MOVED}: {lowered}. Above {1 + MOVED}: {raised}."
    smaller = least(over_tfig)
    return Finding(
        smaller.value, smaller.value > 0, smaller, every(*evidence_of(parts)), detail, parts
    )
