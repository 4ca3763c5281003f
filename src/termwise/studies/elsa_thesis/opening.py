"""The first screen of the thesis's report."""

import pandas as pd

from termwise.reporting.claims import (
    HOLDS,
    INCONCLUSIVE,
    MAIN,
    found,
    in_brackets,
    in_words,
    judge,
)
from termwise.reporting.section import Opening
from termwise.reporting.stated_claims import shipped_claims
from termwise.reporting.summary import Summary
from termwise.studies.elsa_thesis.scores import beside_authors, tuned_lead

_CLAIMS = shipped_claims("thesis")
_ABOUT = (
    "A bag of words (BOW) classifies a text by its word counts, which a weighting scheme such as "
    "tfidf scales. Latent semantic analysis (LSA) first compresses those counts to a few hundred "
    "dimensions. V. Macko's thesis (2018) proposes eLSA, which learns a weight for each word so "
    "that LSA keeps what the classifier needs. We rebuilt it, and tested its claims on its ten "
    "tasks: reviews (CR, MR), opinions (MPQA, SUBJ) and six kinds of question (TREC)."
)
_TERMS = {
    "C": "The inverse strength of the classifier's penalty on large coefficients. The thesis "
    "fixes it at 1. Tuned means chosen on validation data.",
    "Split": "One random division of a dataset into training, validation and test documents.",
    "Scheme": "How counts are weighted: none leaves them, and tfidf favours rare words. tfchi2, "
    "tfig, tfgr, tfor and tfrf favour words that tell the classes apart.",
    "k": "The number of dimensions that LSA keeps, by a singular value decomposition (SVD).",
    "w'": "The weight that eLSA learns for a word, on top of the scheme's. It starts at 1.",
    "Epoch, m, learning rate": "An epoch refits LSA and the classifier, then takes m steps on w', "
    "whose size the learning rate sets.",
    "Algorithm 1 and 2": "eLSA trained on all documents at once, and on a few at a time.",
    "word2vec": "A way to learn a vector for each word. A text is the sum of its words' vectors. "
    "Pretrained vectors come from far more text than the task's.",
    "Unit rows": "Each document's weights scaled to length 1.",
    "Balanced accuracy": "The mean of each class's accuracy.",
}


def _agreement(summary: Summary) -> str:
    pairs = pd.concat(beside_authors(summary).values())
    distance = (pairs["ours"] - pairs["theirs"]).abs().mean()
    return (
        f"Our accuracies are {distance:.2f} points from the author's on average, over "
        f"{len(pairs):,} settings of BOW, LSA and eLSA."
    )


def _over_lsa(summary: Summary) -> str:
    mean, best = (found(_CLAIMS[name], summary).fair for name in ("E1", "E2"))
    return (
        f"With the classifier tuned for both, eLSA is on average {in_words(mean)} LSA, and in "
        f"the thesis's best case {in_words(best)} it."
    )


def _against_bow(summary: Summary) -> str:
    found(_CLAIMS["E20"], summary)
    leads = {dim: tuned_lead(summary, "elsa", "bow", dim).difference() for dim in (200, 400)}
    gaps = {dim: in_words(lead.estimate()) for dim, lead in leads.items()}
    return (
        f"eLSA is {gaps[200]} a tuned BOW at 200 dimensions, and in a smaller test at 400 "
        f"{gaps[400]} it{in_brackets(_CLAIMS['E20'], summary)}; the thesis does not claim to "
        "beat BOW."
    )


def _over_word2vec(summary: Summary) -> str:
    lead = in_words(found(_CLAIMS["E12"], summary).fair)
    return (
        f"On three of the tasks, LSA is {lead} word vectors (word2vec) that are trained on the "
        "same little text."
    )


def _standing(summary: Summary) -> str:
    main = [claim for claim in _CLAIMS.values() if claim.kind == MAIN]
    verdicts = [judge(claim, summary).verdict for claim in main if found(claim, summary)]
    held, undecided = verdicts.count(HOLDS), verdicts.count(INCONCLUSIVE)
    return (
        f"Of the thesis's {len(main)} main claims, our tests support {held} and leave "
        f"{undecided or 'none'} open. They could have contradicted only "
        f"{sum(claim.can_fail for claim in main)} of the {len(main)}, and contradict "
        f"{len(main) - held - undecided or 'none'} of those. Of its “insight”, we test only that "
        "the top words are no accident."
    )


def _rank(summary: Summary) -> str:
    found(_CLAIMS["E18"], summary)
    if judge(_CLAIMS["E18"], summary).verdict == HOLDS:
        return "Its solver does return fewer dimensions on TREC than it is asked for."
    return (
        "Its remark that TREC loses rank in training stays open, as we ran its solver only before "
        "training and on one task."
    )


OPENING = Opening(
    _ABOUT, (_agreement, _over_lsa, _against_bow, _over_word2vec, _standing, _rank), _TERMS
)
