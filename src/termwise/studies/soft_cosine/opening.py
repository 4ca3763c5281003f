"""The first screen of the soft cosine report."""

from math import floor, log10

from termwise.reporting.claims import HOLDS, STAND_INS, found, in_words, judge
from termwise.reporting.section import Opening
from termwise.reporting.stated_claims import shipped_claims
from termwise.reporting.summary import Summary
from termwise.studies.soft_cosine.claims_slides import speed_up
from termwise.studies.soft_cosine.comparisons import SIX
from termwise.studies.soft_cosine.measurements import PRUNED, PYEMD, WITH_BUILDING

_CLAIMS = shipped_claims("soft-cosine")
_ABOUT = (
    "Nearest neighbours (kNN) give a document the class of those most like it. The soft cosine "
    "measure (SCM) and the word mover's distance (WMD) judge likeness through word vectors, or "
    "embeddings, so that related words match. V. Novotný's slides (2019) regularize the vectors "
    "for SCM: one bit per value, and a sparse matrix that keeps only each word's nearest words. "
    "We rebuilt this and tested it on the slides' six datasets. Where we lack the slides' data, a "
    "stand-in of the same kind takes its place."
)
_TERMS = {
    "Plain or dense SCM": "The cosine of two documents, with every pair of words counting by the "
    "similarity of their vectors.",
    "Sparse or orthogonalized SCM": "The same with a matrix S that has at most C entries per word. "
    "Regularized SCM is sparse SCM on quantized vectors.",
    "Quantized": "With one bit per value, in place of 32.",
    "WMD": "The least distance that one document's words must travel to become the other's. PyEMD "
    "is a library that solves it. A pruned search skips pairs that cannot be among the nearest.",
    "tf-idf cosine": "The cosine of word counts that are weighted by rarity. It is SCM with no "
    "word similarities (S = I).",
    "BoW, BM25": "The cosine of raw word counts; and the ranking function of search engines.",
    "k": "The number of neighbours that vote.",
    "t, o": "Similarities below the threshold t are dropped, and the others raised to the power o.",
    "Idf, Sym, Dom": "Whether S serves rare words first, is symmetric, has a dominant diagonal.",
    "Overflow rule": "What happens to an entry that would break that dominance.",
    "Training run": "One training of the word vectors, from its own random start.",
    "t-SNE": "A way to draw many dimensions in two or three.",
}


def _error_cut(summary: Summary) -> str:
    cut = found(_CLAIMS["S1"], summary)
    return (
        f"Regularization cuts plain SCM's error by {cut.original:.1f}% (published: 39%), and "
        f"by {cut.fair.text(1, '')}% once plain SCM also gets the tuned exponent and the exact "
        "word matches that come with it."
    )


def _over_tfidf(summary: Summary) -> str:
    sentence = (
        f"Regularized SCM's accuracy is {in_words(found(_CLAIMS['S11'], summary).fair)} that of "
        "tf-idf cosine, which uses no word vectors"
    )
    flips = judge(_CLAIMS["S11"], summary).flips.items()
    others = (f"; without {name}, it is {in_words(own.fair)} it" for name, own in flips)
    return f"{sentence}{''.join(others)}."


def _over_wmd(summary: Summary) -> str:
    finding = found(_CLAIMS["S2"], summary)
    sentence = (
        f"It leads the slides' WMD by {finding.original:.2f} points. Once WMD gets SCM's tf-idf "
        "weights and exact word matches, and both tune only their number of neighbours, it is "
        f"{in_words(finding.fair)} WMD"
    )
    if without := judge(_CLAIMS["S2"], summary).without.get(STAND_INS):
        names = " and ".join(name for name in SIX if name in summary.stand_ins())
        sentence += f", and without the stand-ins {names} {in_words(without.fair)} it"
    return f"{sentence}."


def _speed(summary: Summary) -> str:
    found(_CLAIMS["S3"], summary)
    pruned, with_building, pyemd = (
        _rounded(speed_up(summary, *sides).value)
        for sides in ((PRUNED,), (PRUNED, WITH_BUILDING), (PYEMD,))
    )
    return (
        f"On a typical dataset, it is about {pruned} times as fast as our exact search by WMD, or "
        f"{with_building} times if the building of its matrix counts. It is about {pyemd} times as "
        "fast as solving every pair with PyEMD's C++ backend, as the slides do "
        "(claimed: over 10,000)."
    )


def _theorem(summary: Summary) -> str:
    found(_CLAIMS["S4"], summary)
    does = "does" if judge(_CLAIMS["S4"], summary).verdict == HOLDS else "does not"
    return f"Factorizing the sparse matrix {does} give the vectors that the slides describe."


def _rounded(ratio: float) -> str:
    """A timing is good to two digits at best."""
    return f"{round(ratio, 1 - floor(log10(ratio))):,.10g}"


OPENING = Opening(_ABOUT, (_error_cut, _over_tfidf, _over_wmd, _speed, _theorem), _TERMS)
