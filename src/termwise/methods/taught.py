"""wordsum as the student of an encoder, which labels further texts for it."""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import softmax

from termwise.algorithms.embeddings.encoder import MINILM, PACKAGES, remembering
from termwise.algorithms.named_classes import margins_by_name
from termwise.methods.contract import Context, Fit, Info, Skip
from termwise.methods.minilm import encoded
from termwise.methods.wordsum import WITH_VECTORS, WORDSUM, Wordsum
from termwise.text.corpus import Corpus, Texts, rarest_labels

# Few rows say little about 384 dimensions' scatter.
_SHRINKAGE = 5.0
# With so many labelled texts a class, these count as much as the classes' names.
_AS_GOOD_AS_NAMES = 7


class Taught(Wordsum):
    def prepare(self, train: Corpus, context: Context) -> Fit:
        if not context.unlabelled:
            raise Skip("a teacher needs unlabelled texts that are no copies of the labelled ones")
        shares, given = self.teach(train, context.unlabelled, context)
        both = _joined(train, context.unlabelled, given)
        # The student's mix learns the teacher's doubts, or it would be as sure as of true labels.
        targets = np.vstack([train.has(np.arange(len(train.classes))), shares])
        return lambda setting: self.train(both, context, targets=targets)[0]

    def teach(self, train: Corpus, texts: Texts, context: Context) -> tuple[np.ndarray, np.ndarray]:
        """Return the texts' probabilities and labels, by the labelled texts and the class names."""
        if not context.class_texts:
            return self._by_labels(train, texts, context)
        names = [context.class_texts[name] for name in train.classes]
        described = set(names)
        rows = np.flatnonzero([text not in described for text in train.raw])
        vectors = (context.encode or remembering(MINILM))(names), encoded(texts, context)
        margins = margins_by_name(*vectors, encoded(train, context)[rows], train.labels[rows])
        if share := len(rows) / (len(rows) + _AS_GOOD_AS_NAMES * len(names)):
            by_labels = np.log(self._by_labels(train, texts, context)[0].clip(1e-12))
            margins = (1 - share) * margins + share * by_labels
        return softmax(margins, axis=1), margins.argmax(axis=1)

    def _by_labels(
        self, train: Corpus, texts: Texts, context: Context
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the same, from wordsum mixed with a linear model of the encoder."""
        from termwise.algorithms.wordsum.table import per_class
        from termwise.algorithms.wordsum.views import View, discriminant

        view = View(encoded(train, context), partial(discriminant, shrinkage=_SHRINKAGE))
        words, mixed = self.train(train, context, {"encoder": view})
        coef = mixed.factors["encoder"] * mixed.coefs["encoder"].T
        parts = (
            texts.subset(rows) for rows in np.array_split(range(len(texts)), len(texts) // 2000 + 1)
        )
        margins = np.vstack([words.margins(part) for part in parts])
        shares = words.probabilities(margins + per_class(encoded(texts, context) @ coef))
        return shares, words.answers(shares)


def _joined(train: Corpus, texts: Texts, given: np.ndarray) -> Corpus:
    """The labelled texts, then the others with the labels that they were given."""
    from termwise.text.copies import near_copies

    index_of = {
        term: index for index, term in enumerate(dict.fromkeys([*train.terms, *texts.terms]))
    }
    tokens = np.array([index_of[term] for term in texts.terms], np.int32)[texts.tokens]
    truth, raw = np.concatenate([train.truth, given]), [*train.raw, *texts.raw]
    return Corpus(
        list(index_of),
        np.append(train.tokens, tokens),
        np.append(train.offsets, len(train.tokens) + texts.offsets[1:]),
        train.classes,
        truth if truth.ndim == 1 else rarest_labels(truth),
        np.zeros(len(truth), bool),
        groups=near_copies(raw) if len(raw) == len(truth) else None,
        label_sets=None if truth.ndim == 1 else truth,
        weights=np.append(train.relative_weights(), np.ones(len(texts))),
    )


def _taught(student: Wordsum, label: str) -> Taught:
    about = f"{student.info.label}, also trained on unlabelled texts that an encoder has labelled."
    needs = replace(student.needs, encoder=True, unlabelled=True, packages=PACKAGES)
    return Taught(info=Info(label, about, family="wordsum"), needs=needs)


TAUGHT = _taught(WORDSUM, "wordsum with a teacher")
TAUGHT_WITH_VECTORS = _taught(WITH_VECTORS, "wordsum with vectors and a teacher")
