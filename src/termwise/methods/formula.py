"""A closed formula in place of eLSA's learned word weights."""

from dataclasses import replace

from termwise.algorithms.latent.formula import FROZEN, documents_by_class
from termwise.methods.bow import Bow
from termwise.methods.lsa import Lsa, relative
from termwise.methods.weighted import Weighted, weigh
from termwise.text.corpus import Corpus


def weigh_by_formula(train: Corpus, seed: int) -> Weighted:
    """Return unit tf-idf rows, times the formula's estimate of eLSA's word weights."""
    data = weigh(train)
    scales = FROZEN.weights(*documents_by_class(data.M, data.labels))
    return replace(data, M=data.M.multiply(scales).tocsr(), scales=scales)


_ABOUT = "with a formula's estimate of eLSA's word weights."
BOW = Bow(
    info=relative("BOW, formula weights", f"bow_tfidf, {_ABOUT}", base="bow_tfidf"),
    weigh=weigh_by_formula,
)
LSA = Lsa(info=relative("LSA, formula weights", f"lsa_tfidf, {_ABOUT}"), weigh=weigh_by_formula)
