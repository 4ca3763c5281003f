"""The study of today's wordsum on datasets that it was not developed on: its goals and outline."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import nan

from termwise.experiments.config.study import Study
from termwise.reporting.claims import MAIN, Claim, Finding, found, in_words, judge, least, listing
from termwise.reporting.contest.f1_standings import F1Standings, Group
from termwise.reporting.labels import label
from termwise.reporting.section import Opening, Section
from termwise.reporting.summary import Summary
from termwise.reporting.verdicts import verdict_section
from termwise.statistics.verdicts import above, every
from termwise.studies.classifier_benchmark.held_out_tables import ENGLISH, SEVEN

_SEVERAL = {"OHSUMED": SEVEN["OHSUMED"]}


def _lead(
    summary: Summary,
    method: str,
    peers: Sequence[str],
    sets: Mapping[str, Group],
    few: bool,
    margin: float,
) -> Finding:
    standings = F1Standings(summary, few)
    groups = [tasks for tasks in sets.values() if tasks[0] not in summary.left_out]
    gaps = {label(peer): standings.gap(method, peer, groups) for peer in peers}
    smallest = least(gaps)
    detail = f"The estimate {'meets' if smallest.value >= margin else 'misses'} the goal."
    detail += f" The lead over each peer: {listing(gaps)}." * (len(peers) > 1)
    return Finding(nan, False, smallest, every(*(above(g, margin) for g in gaps.values())), detail)


def _goal(
    id: str,
    text: str,
    method: str,
    peers: Sequence[str],
    sets: Mapping[str, Group],
    few: bool,
    margin: float,
) -> Claim:
    return Claim(
        *(id, MAIN, "termwise's own goal", text),
        f"Lead in macro F1, as the mean over {', '.join(sets)}",
        nan,
        f"It holds if the lead over each peer has an interval above {margin:g}, and fails if one "
        "lies below.",
        ("few_labels" if few else "all_labels", "leads"),
        partial(_lead, method=method, peers=peers, sets=sets, few=few, margin=margin),
        sets if len(sets) > 1 else {},
        null=margin,
    )


GOALS = (
    _goal(
        "C1",
        "With all rows and no pretraining, wordsum is at least 1 point above every such peer.",
        *("wordsum", ("char_svm", "nbsvm", "fasttext"), SEVEN, False, 1),
    ),
    _goal(
        "C2",
        "With a teacher and few labels, it is at most 1 point below MiniLM + LR on English text.",
        *("wordsum_taught", ("minilm",), ENGLISH, True, -1),
    ),
    _goal(
        "C3",
        "With several labels a text, it leads a one-against-rest SVM with tuned thresholds.",
        *("wordsum", ("char_svm",), _SEVERAL, False, 0),
    ),
)


def _sentence(goal: Claim, ours: str, rival: str, aim: str, summary: Summary) -> str:
    lead, judged = in_words(found(goal, summary).fair), judge(goal, summary)
    standing = "; ".join(filter(None, [judged.verdict, judged.caveat]))
    return f"{ours}, wordsum is {lead} {rival} (our goal of {aim}: {standing})."


def _against_encoder(summary: Summary) -> str:
    gap = F1Standings(summary, False).gap("wordsum_vectors", "minilm", list(ENGLISH.values()))
    return (
        f"With all rows of the English sets and MiniLM's word vectors, it is "
        f"{in_words(gap.estimate())} MiniLM + LR."
    )


OPENING = Opening(
    "wordsum is termwise's own classifier: it decides by a sum of scores for a text's words. "
    "We froze it, and then scored it once on seven sets of tweets, reviews and abstracts in seven "
    "languages. The measure is macro F1, which counts every class alike.",
    (
        partial(
            _sentence, GOALS[0], "With all rows", "the best peer without pretraining", "1 point"
        ),
        _against_encoder,
        partial(
            _sentence,
            GOALS[1],
            "With 20 examples a class and MiniLM as its teacher",
            "MiniLM + LR",
            "at most 1 point less",
        ),
        partial(_sentence, GOALS[2], "With several labels a text", "an SVM per label", "a lead"),
    ),
    {
        "Peer": "An established method. Each picks one of eight settings on validation data.",
        "MiniLM + LR": "Logistic regression on the output of a small pretrained transformer.",
        "Teacher": "A model that labels further texts, from which wordsum then learns.",
        "Point": "One percent of macro F1.",
    },
)


def verdicts(_: Study) -> Section:
    return verdict_section(GOALS, OPENING, [goal.id for goal in GOALS])
