"""E15 to E17: what the learned weights say."""

import numpy as np
import pandas as pd

from termwise.experiments.linear.probes import MOVED, TOP
from termwise.reporting.claims import MAIN, REMARK, Claim, Finding, least, listing
from termwise.reporting.linear.selection import pooled
from termwise.reporting.linear.tables import extreme_words
from termwise.reporting.summary import Summary
from termwise.statistics.verdicts import above, every, some, support_only
from termwise.studies.elsa_thesis.scores import ALL_DATA, by_seed, thesis
from termwise.studies.published import published

_RUN = ("task", "scheme")
_UNSUPERVISED = ("none", "tfidf")


def _stability(summary: Summary, experiment: str, column: str, **where: object) -> pd.Series:
    return by_seed(summary.rows("stability", experiment=experiment, **where), _RUN, column)


def _shared_with_thesis(summary: Summary) -> float:
    """How many of a published list's ten highest words our first split lists too, on average."""
    shared = []
    for (task, scheme), theirs in published("elsa_top_words").groupby(list(_RUN)):
        if task in summary.left_out:
            continue
        ours = summary.rows("word_weights", experiment="words", task=task, scheme=scheme)
        listed = theirs.loc[theirs["end"] == "highest", "word"]
        shared.append(extreme_words(ours)["highest"]["word"].isin(listed).sum())
    return float(np.mean(shared))


def _exposes_words(summary: Summary) -> Finding:
    overlap = _stability(summary, "words", "top_overlap")
    over_shuffled = pooled(overlap - _stability(summary, "shuffled", "top_overlap"))
    over_frequency = pooled(overlap - _stability(summary, "words", "frequency_matched_overlap"))
    real, shuffled = (
        _stability(summary, e, "rank_correlation").mean() for e in ("words", "shuffled")
    )
    detail = (
        f"Two splits share {overlap.mean():.1f} of their ten highest words, "
        f"{over_frequency.text(1, '')} more than words of like frequency would. Rank correlation "
        f"is {real:.2f}, and {shuffled:.2f} with shuffled labels. Our lists share "
        f"{_shared_with_thesis(summary):.1f} of ten words with the thesis's."
    )
    evidence = support_only(every(above(over_shuffled), above(over_frequency)))
    is_like_theirs = _shared_with_thesis(summary) >= TOP / 2
    return Finding(np.nan, is_like_theirs, over_shuffled.estimate(), evidence, detail)


def _stop_words(summary: Summary) -> Finding:
    weights, sentences = [], []
    for word, scheme, theirs in (("not", "tfidf", 3.25), ("the", "tfig", 2.94)):
        where = {"experiment": "words", "task": "CR", "word": word, "scheme": scheme}
        rows = summary.rows("watched", **where).set_index("seed")
        weights.append(pooled(rows["weight"]))
        sentences.append(
            f"“{word}” under {scheme} has weight {weights[-1].text(2, '')} "
            f"(published: {theirs}); resetting it to 1 "
            f"changes accuracy by {pooled(100 * (rows['reset'] - rows['learned'])).text()}."
        )
    the = weights[-1].estimate()
    evidence = support_only(some(*(above(weight, 1) for weight in weights)))
    return Finding(the.value, the.value > 1, the, evidence, " ".join(sentences))


def _overweights(summary: Summary) -> Finding:
    low, high = (
        100 * _stability(summary, "spread", column).unstack("scheme")
        for column in ("share_low", "share_high")
    )
    over_tfig = {scheme: pooled(low[scheme] - low["tfig"]) for scheme in _UNSUPERVISED}
    mostly_lowered = (above(pooled(low[scheme] - high[scheme])) for scheme in _UNSUPERVISED)
    evidence = every(*map(above, over_tfig.values()), *map(support_only, mostly_lowered))
    lowered, raised = (listing({s: pooled(own[s]) for s in own}, 1, "") for own in (low, high))
    detail = f"Percent of words that end below {1 - MOVED}: {lowered}. Above {1 + MOVED}: {raised}."
    smaller = least(over_tfig)
    return Finding(smaller.value, smaller.value > 0, smaller, evidence, detail)


CLAIMS = (
    Claim(
        "E15",
        MAIN,
        thesis("4.4.1.1; Conclusion"),
        "The learned weights give insight into the data.",
        "What two splits' ten highest words share, beyond what they share with shuffled labels",
        np.nan,
        "We can test only that the lists are no accident: on CR and TREC-DESC they must agree more "
        "than with shuffled labels, and more than words of like frequency would. Two intervals "
        "above 0 support.",
        ("stability", "4.20", "4.23"),
        _exposes_words,
        {name: ALL_DATA[name] for name in ("CR", "TREC")},
        unit="words",
        digits=1,
    ),
    Claim(
        "E16",
        REMARK,
        thesis("4.4.1.1; 4.5"),
        "Stop words can be underweighted, and may matter for certain tasks.",
        "Learned weight of “the” on CR under tfig, over ten splits",
        2.94,
        "An interval above 1 supports, for “not” under tfidf or for “the” under tfig. Two words "
        "could not show that none matters.",
        ("stop_words", "4.21", "4.22"),
        _stop_words,
        unit="multiples of the scheme's weight",
        null=1,
    ),
    Claim(
        "E17",
        REMARK,
        thesis("4.4.1.2"),
        "In one histogram of CR, none and tfidf generally overweight words, and tfig gives low "
        "weights less often than they do.",
        f"Words that end below {1 - MOVED} under none or tfidf, whichever has fewer, "
        "minus those under tfig",
        np.nan,
        f"A weight has moved if it changes by over {MOVED:.0%}. Both schemes must lower more words "
        "than tfig does, and more than they raise: four intervals above 0 support. As “generally” "
        "has other readings, only the comparison with tfig can contradict.",
        ("stability", "4.2-weights"),
        _overweights,
        unit="% of all words",
        digits=1,
    ),
)
