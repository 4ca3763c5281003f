"""The first screen of the classifier study's report."""

from functools import partial

from termwise.reporting.claims import found, in_words, judge
from termwise.reporting.pairs import difference
from termwise.reporting.section import Opening
from termwise.reporting.stated_claims import shipped_claims
from termwise.reporting.summary import Summary
from termwise.studies.classifier_benchmark.tables import ENGLISH


def _sentence(claim_id: str, ours: str, rival: str, aim: str, summary: Summary) -> str:
    goal = shipped_claims("classifier")[claim_id]
    lead, judged = in_words(found(goal, summary).fair), judge(goal, summary)
    standing = "; ".join(filter(None, [judged.verdict, judged.caveat]))
    return f"{ours}, wordsum is {lead} {rival} (our goal of {aim}: {standing})."


def _against_encoder(summary: Summary) -> str:
    gap = difference(summary, "all-labels", "wordsum_vectors", "minilm", "macro_f1", ENGLISH)
    return (
        f"With all rows of the English sets and MiniLM's word vectors, it is "
        f"{in_words(gap.estimate())} MiniLM + LR."
    )


OPENING = Opening(
    "wordsum is termwise's own classifier: it decides by a sum of scores for a text's words. "
    "We froze it, and then scored it once on seven sets of tweets, reviews and abstracts in seven "
    "languages. The measure is macro F1, which counts every class alike.",
    (
        partial(_sentence, "C1", "With all rows", "the best peer without pretraining", "1 point"),
        _against_encoder,
        partial(
            _sentence,
            "C2",
            "With 20 examples a class and MiniLM as its teacher",
            "MiniLM + LR",
            "at most 1 point less",
        ),
        partial(_sentence, "C3", "With several labels a text", "an SVM per label", "a lead"),
    ),
    {
        "Peer": "An established method. Each picks one of eight settings on validation data.",
        "MiniLM + LR": "Logistic regression on the output of a small pretrained transformer.",
        "Teacher": "A model that labels further texts, from which wordsum then learns.",
        "Point": "One percent of macro F1.",
    },
)
