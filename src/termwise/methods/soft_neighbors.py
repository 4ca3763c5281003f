"""The soft cosine and WMD as they serve users' data best: log counts, and unit vectors."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from termwise.algorithms.weighting.schemes import fit_weighting
from termwise.methods.contract import Context, Index, Info, Retriever, Setting
from termwise.methods.similarities import PAPER, VECTORS, trained_vectors
from termwise.models import index
from termwise.models.bag import Bag
from termwise.text.columns import Columns
from termwise.text.corpus import Texts

# A handful of contexts says nothing about a word.
_FEWEST_TEXTS = 5


class SoftNeighbors(Retriever):
    saves = True
    measure: str

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        from termwise.algorithms.similarity.inputs import unit_rows

        columns, is_given = Columns.of(documents), context.vectors is not None
        counts = columns.counts(documents)
        embedding = context.vectors or trained_vectors(documents, context.seed)
        vectors, S = unit_rows(embedding.aligned(columns.terms)), None
        weighting = fit_weighting("log_smooth", counts, normalize=True)
        if self.measure == index.WMD:
            from termwise.algorithms.similarity.lone_words import with_lone_words

            vectors = with_lone_words(vectors)
        else:
            from termwise.algorithms.similarity.term_matrix import similarity_matrix

            frequency = np.bincount(counts.indices, minlength=len(columns))
            if not is_given:
                vectors[frequency < _FEWEST_TEXTS] = 0
            idf, threads = -np.log1p(frequency), context.threads
            S = similarity_matrix(vectors, dominant=True, exponent=4, idf=idf, threads=threads)
        S, units = (None, vectors) if S is None else (S.tocsr(), None)
        bag, rows = Bag(columns, weighting), weighting.weigh(counts)
        return lambda _: index.DocumentIndex(bag, rows, self.measure, S, units, context.threads)


SCM = SoftNeighbors(
    info=Info("soft cosine", "kNN by a cosine in which similar words match in part.", PAPER),
    needs=VECTORS,
    measure=index.COSINE,
)
WMD = SoftNeighbors(
    info=Info(
        "word mover's distance",
        "kNN by the cost of moving one text's words onto another's; slow on long texts.",
        "Kusner et al. (2015)",
    ),
    needs=replace(VECTORS, sampling=True),
    measure=index.WMD,
)
