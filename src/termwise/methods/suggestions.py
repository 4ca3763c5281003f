"""The unlabelled texts that are most worth labelling."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil

import numpy as np
from scipy import sparse

from termwise.algorithms.covering import covering
from termwise.algorithms.wordsum.design import make_design
from termwise.algorithms.wordsum.problems import smooth_idf
from termwise.algorithms.wordsum.recipe import Recipe
from termwise.algorithms.wordsum.views import document_frequency
from termwise.methods.contract import Encode
from termwise.methods.fitting import Training
from termwise.methods.holdout import read_rows
from termwise.methods.taught import TAUGHT, Taught
from termwise.methods.wordsum import WORDSUM
from termwise.models.model import probabilities
from termwise.text.copies import near_copies
from termwise.text.documents import Documents
from termwise.text.scanning import scanned
from termwise.text.tokenizers import NEWEST, OF_RAW_TEXT

# All texts of a sample are compared with each other, so a large count takes several samples.
_SAMPLE_SIZE = 8000
_SUGGESTIONS_PER_SAMPLE = 2000
_DOUBTFUL_SHARE = 0.25
# A piece that more texts hold tells little, and costs the square of their number.
_MOST_HOLDERS = 800
# A sparse product is several times as large as its dense form, so it is made in blocks of rows.
_ROWS_PER_BLOCK = 500


def candidates_in(pool: Sequence[str], labelled: Sequence[str]) -> list[str]:
    """Return the pool without empty texts, and without copies of labelled or earlier ones."""
    texts = [text for text in dict.fromkeys(pool) if text.strip()]
    originals = near_copies([*labelled, *texts])[len(labelled) :] - len(labelled)
    return [text for row, text in enumerate(texts) if originals[row] == row]


def training_so_far(
    labelled: Documents,
    class_texts: Mapping[str, str],
    seed: int,
    encode: Encode | None,
    threads: int = 1,
) -> Training | None:
    """Return the training whose doubts guide `suggest`, or None while the labels are too few.

    `encode` is the teacher, if there is one.
    """
    classes: set[str] = set()
    for label in labelled.labels:
        classes.update(label if isinstance(label, tuple) else [label])
    if len(classes) < (1 if class_texts else 2):
        return None
    method = TAUGHT if encode else WORDSUM
    rows = read_rows(labelled.texts, labelled.labels, seed, method, class_texts=class_texts)
    training = Training(method, "wordsum", rows, threads=threads)
    training.context = replace(training.context, encode=encode)
    return training


def suggest(
    texts: Sequence[str], count: int, seed: int, encode: Encode | None, training: Training | None
) -> list[str]:
    """Return up to `count` of the texts, which are typical of the others and unlike each other.

    Given the `training` on what is labelled so far, they are typical of the texts that its model
    is least sure of. `encode` compares texts by meaning; without it, they are compared by spelling.
    """
    count = min(count, len(texts))
    samples = ceil(count / _SUGGESTIONS_PER_SAMPLE)
    drawn = np.random.default_rng(seed).permutation(len(texts))[: samples * _SAMPLE_SIZE]
    texts = [texts[row] for row in drawn]
    leads = _leads(texts, training) if training else None
    chosen = []
    for sample in range(samples):
        rows = np.arange(sample, len(texts), samples)
        wanted = len(range(sample, count, samples))
        weights = np.ones(len(rows), np.float32)
        if leads is not None:
            doubtful = max(wanted, ceil(_DOUBTFUL_SHARE * len(rows)))
            rows = rows[np.argsort(leads[rows], kind="stable")[:doubtful]]
            weights = np.linspace(1, 0.25, len(rows), dtype=np.float32)
        candidates = [texts[row] for row in rows]
        picked = covering(_cosines(candidates, encode), weights, wanted)
        chosen += [candidates[row] for row in picked]
    return chosen


def _leads(raw: list[str], training: Training) -> np.ndarray:
    """Return how far each text's probabilities are from giving it another answer."""
    corpus = training.rows.corpus
    texts = replace(scanned(raw, training.rows.tokenizer), raw=raw)
    if isinstance(training.method, Taught):
        shares = training.method.teach(corpus, texts, training.context)[0]
    else:
        shares = probabilities(training.fit(corpus), texts, len(corpus.classes))
    if corpus.label_sets is not None:
        return abs(shares - 0.5).min(axis=1)
    runner_up, winner = np.sort(shares, axis=1)[:, -2:].T
    return winner - runner_up


def _cosines(texts: list[str], encode: Encode | None) -> np.ndarray:
    """Return texts × texts cosines, by the encoder or else by the tf-idf of the words' pieces."""
    if encode:
        vectors = encode(texts)
        return vectors @ vectors.T
    design = make_design(scanned(texts, OF_RAW_TEXT[NEWEST]), Recipe(most_pairs=0))
    X = design.words() @ design.piece_basis
    holders = document_frequency(X)
    X = X @ sparse.diags_array(smooth_idf(holders, len(texts)) * (holders <= _MOST_HOLDERS))
    X.eliminate_zeros()
    X = sparse.diags_array(1 / np.sqrt((X * X).sum(axis=1)).clip(1e-9)) @ X
    cosines = np.empty((len(texts), len(texts)), np.float32)
    transposed = X.T.tocsr()
    for start in range(0, len(texts), _ROWS_PER_BLOCK):
        block = slice(start, start + _ROWS_PER_BLOCK)
        cosines[block] = (X[block] @ transposed).toarray()
    return cosines
