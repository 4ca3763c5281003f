"""The soft cosine and WMD as they serve users' data best: log counts, and unit vectors."""

from dataclasses import replace

import numpy as np

from termwise.algorithms.weighting.schemes import fit_weighting
from termwise.methods.contract import BuildIndex, Context, Info, Retriever
from termwise.methods.similarities import PAPER, VECTORS, trained_vectors
from termwise.models import index
from termwise.models.bag import Bag
from termwise.text.columns import Columns
from termwise.text.corpus import Texts

# A handful of contexts says nothing about a word.
_FEWEST_TEXTS = 5


class SoftNeighbors(Retriever):
    """This ranks by the soft cosine or by the word mover's distance, as `measure` says."""

    saves = True
    measure: str

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Return the function that gives the index. There are no settings to choose from."""
        from termwise.algorithms.similarity.inputs import unit_rows

        columns = Columns.of(documents)
        counts = columns.counts(documents)
        embedding = context.vectors or trained_vectors(documents, context.seed)
        vectors = unit_rows(embedding.aligned(columns.terms))
        weighting = fit_weighting("log_smooth", counts, normalize=True)
        # WMD needs the vectors, and the soft cosine only their terms × terms similarities.
        S = None
        wmd_vectors = None
        if self.measure == index.WMD:
            from termwise.algorithms.similarity.lone_words import with_lone_words

            wmd_vectors = with_lone_words(vectors)
        else:
            from termwise.algorithms.similarity.term_matrix import similarity_matrix

            frequency = np.bincount(counts.indices, minlength=len(columns))
            if context.vectors is None:
                vectors[frequency < _FEWEST_TEXTS] = 0
            idf = -np.log1p(frequency)
            S = similarity_matrix(
                vectors, dominant=True, exponent=4, idf=idf, threads=context.threads
            ).tocsr()
        bag = Bag(columns, weighting)
        rows = weighting.weigh(counts)
        return lambda _: index.DocumentIndex(
            bag, rows, self.measure, S, wmd_vectors, context.threads
        )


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
