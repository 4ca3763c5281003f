"""The retrievers of the soft cosine paper that need no term similarity matrix."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.weighting.schemes import fit_weighting
from termwise.methods.contract import (
    BuildIndex,
    Context,
    Info,
    Needs,
    Retriever,
    Setting,
    Skip,
    grid_of,
)
from termwise.models.bag import Bag
from termwise.models.index import COSINE, SUM, WMD, DocumentIndex
from termwise.text.columns import Columns
from termwise.text.corpus import Texts
from termwise.text.vocabulary import Vocabulary

PAPER = "Novotný (2019)"
VECTORS = Needs(vectors="optional")
ONE_BIT = replace(VECTORS, one_bit=True)
# For vectors trained on the spot, from little text.
_CBOW = {"window": 5, "negative": 5, "min_count": 1, "subsample": 1e-3}


class Similarity(Retriever):
    """This weighs documents by `scheme` and compares them by `measure`.

    Words outside the vocabulary are dropped.
    """

    saves = True
    scheme = "dtb"
    measure = COSINE
    separates_lone_words = False  # whether WMD tells apart the words that have no vector

    def prepare(self, documents: Texts, context: Context) -> BuildIndex:
        """Return the function that indexes the documents for one setting."""
        return self.document_indexes(documents, context)

    def document_indexes(
        self, documents: Texts, context: Context
    ) -> Callable[[Setting], DocumentIndex]:
        """Return the function that gives the `DocumentIndex` for a setting of the scheme."""
        vocabulary, columns = words_of(documents, context)
        counts = columns.counts(documents)
        vectors = None
        if self.needs.vectors != "none":
            vectors = self.embedding(documents, vocabulary, context).aligned(columns.terms)
            if self.separates_lone_words:
                from termwise.algorithms.similarity.lone_words import with_lone_words

                vectors = with_lone_words(vectors)

        def build(setting: Setting) -> DocumentIndex:
            bag = Bag(columns, fit_weighting(self.scheme, counts, **setting))
            rows = bag.weighting.weigh(counts)
            return DocumentIndex(bag, rows, self.measure, None, vectors, context.threads)

        return build

    def embedding(self, documents: Texts, vocabulary: Vocabulary, context: Context) -> Embedding:
        """Return the vocabulary's vectors: the context's, or else trained on the documents."""
        from termwise.algorithms.embeddings.transforms import vectors_of
        from termwise.algorithms.similarity.inputs import is_one_bit

        source = context.vectors or trained_vectors(documents, context.seed, self.needs.one_bit)
        embedding = vectors_of(source, vocabulary, self.transform)
        if self.needs.one_bit and not is_one_bit(embedding.vectors):
            raise Skip("it needs vectors with one bit per value; give none, and it trains its own")
        return embedding


def words_of(documents: Texts, context: Context) -> tuple[Vocabulary, Columns]:
    """Return the vocabulary, and columns for those of the documents' terms that are in it.

    The vocabulary is the experiment's, or else that of the documents.
    """
    vocabulary = context.vocabulary or Vocabulary.of(documents)
    known = np.flatnonzero(vocabulary.ids(documents.terms) >= 0)
    return vocabulary, Columns([documents.terms[term] for term in known.tolist()])


def trained_vectors(documents: Texts, seed: int, one_bit: bool = False) -> Embedding:
    """Return CBOW vectors that are trained on the documents alone."""
    from termwise.algorithms.embeddings.cbow import train_embedding

    size = {"bits": 1, "dimensions": 256} if one_bit else {"dimensions": 100}
    settings = {**size, **_CBOW, "seed": seed}
    embedding = train_embedding(documents.tokens, documents.offsets, documents.terms, **settings)
    if one_bit or len(embedding.words) == 1:
        return embedding
    # From little text, all vectors point one way until their mean is taken off.
    return replace(embedding, vectors=embedding.vectors - embedding.vectors.mean(axis=0))


COUNTS = Similarity(info=Info("BoW cosine", "kNN by the cosine of raw word counts."), scheme="none")
IDENTITY = Similarity(info=Info("tf-idf cosine (S = I)", "kNN by the cosine of tf-idf weights."))
BM25 = Similarity(
    info=Info("Okapi BM25", "kNN by BM25 over the words as they are.", "Robertson et al. (1994)"),
    scheme="bm25",
    measure=SUM,
    grid=grid_of(k1=(1.2, 2.0)),
    parameters=("k1",),
)
DENSE = Similarity(
    info=Info("SCM", "kNN by the soft cosine over all pairs of word vectors.", PAPER), needs=VECTORS
)
DENSE_QUANT = DENSE.but(
    info=Info("SCM, quantized", "scm_dense on vectors of one bit per value.", PAPER), needs=ONE_BIT
)
DENSE_SIGNS = DENSE.but(
    info=Info("SCM, signs", "scm_dense on the signs of trained vectors."), transform="signs"
)
WMD_COUNTS = Similarity(
    info=Info("WMD", "kNN by the word mover's distance of word counts.", "Kusner et al. (2015)"),
    needs=replace(VECTORS, sampling=True),
    scheme="none",
    measure=WMD,
)
WMD_QUANT = WMD_COUNTS.but(
    info=Info("WMD, quantized", "wmd_counts on vectors of one bit per value.", PAPER),
    needs=replace(ONE_BIT, sampling=True),
)
WMD_TFIDF = WMD_COUNTS.but(
    info=Info("tf-idf WMD", "kNN by the word mover's distance, with scm_dense's weights."),
    scheme="dtb",
    transform="unit",
    separates_lone_words=True,
)
WMD_QUANT_TFIDF = WMD_TFIDF.but(
    info=Info("tf-idf WMD, quantized", "wmd_tfidf on vectors of one bit per value."),
    needs=WMD_QUANT.needs,
)
