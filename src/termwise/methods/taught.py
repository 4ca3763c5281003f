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

# A few rows say little about how an encoder's hundreds of dimensions vary together.
_SHRINKAGE = 5.0
# With so many labelled texts a class, these count as much as the classes' names.
_AS_GOOD_AS_NAMES = 7
_TEXTS_AT_ONCE = 2000


class Taught(Wordsum):
    """This is wordsum, also trained on unlabelled texts that a teacher has labelled."""

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Label the unlabelled texts, and return the function that trains on all texts."""
        if not context.unlabelled:
            raise Skip("a teacher needs unlabelled texts that are no copies of the labelled ones")
        shares, taught_labels = self.teach(train, context.unlabelled, context)
        all_texts = _joined(train, context.unlabelled, taught_labels)
        # The student's mix learns the teacher's doubts, or it would be as sure as of true labels.
        targets = np.vstack([train.has(np.arange(len(train.classes))), shares])
        return lambda setting: self.train(all_texts, context, targets=targets)[0]

    def teach(self, train: Corpus, texts: Texts, context: Context) -> tuple[np.ndarray, np.ndarray]:
        """Return the teacher's probabilities, as texts × classes, and its labels for the texts.

        It goes by the labelled texts and, if the context has them, by the names of the classes.
        """
        if not context.class_texts:
            return self._by_labels(train, texts, context)
        names = [context.class_texts[name] for name in train.classes]
        name_set = set(names)
        labelled = np.flatnonzero([text not in name_set for text in train.raw])
        encode = context.encode or remembering(MINILM)
        margins = margins_by_name(
            encode(names),
            encoded(texts, context),
            encoded(train, context)[labelled],
            train.labels[labelled],
        )
        labels_share = len(labelled) / (len(labelled) + _AS_GOOD_AS_NAMES * len(names))
        if labels_share:
            by_labels = np.log(self._by_labels(train, texts, context)[0].clip(1e-12))
            margins = (1 - labels_share) * margins + labels_share * by_labels
        return softmax(margins, axis=1), margins.argmax(axis=1)

    def _by_labels(
        self, train: Corpus, texts: Texts, context: Context
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return what `teach` does, by wordsum mixed with a linear model of the encoder."""
        from termwise.algorithms.wordsum.table import per_class
        from termwise.algorithms.wordsum.views import View, discriminant

        view = View(encoded(train, context), partial(discriminant, shrinkage=_SHRINKAGE))
        word_model, mixed = self.train(train, context, {"encoder": view})
        encoder_coef = mixed.factors["encoder"] * mixed.coefs["encoder"].T
        batches = np.array_split(range(len(texts)), len(texts) // _TEXTS_AT_ONCE + 1)
        word_margins = np.vstack([word_model.margins(texts.subset(rows)) for rows in batches])
        encoder_margins = per_class(encoded(texts, context) @ encoder_coef)
        shares = word_model.probabilities(word_margins + encoder_margins)
        return shares, word_model.answers(shares)


def _joined(train: Corpus, texts: Texts, taught_labels: np.ndarray) -> Corpus:
    """Return one corpus of the labelled texts, followed by `texts` with the teacher's labels."""
    from termwise.text.copies import near_copies

    terms = list(dict.fromkeys([*train.terms, *texts.terms]))
    index_of = {term: index for index, term in enumerate(terms)}
    tokens = np.array([index_of[term] for term in texts.terms], np.int32)[texts.tokens]
    truth = np.concatenate([train.truth, taught_labels])
    raw = [*train.raw, *texts.raw]
    return Corpus(
        terms=terms,
        tokens=np.append(train.tokens, tokens),
        offsets=np.append(train.offsets, len(train.tokens) + texts.offsets[1:]),
        classes=train.classes,
        labels=truth if truth.ndim == 1 else rarest_labels(truth),
        is_test=np.zeros(len(truth), bool),
        groups=near_copies(raw) if len(raw) == len(truth) else None,
        label_sets=None if truth.ndim == 1 else truth,
        weights=np.append(train.relative_weights(), np.ones(len(texts))),
    )


def _taught(student: Wordsum, label: str) -> Taught:
    """Return the version of this wordsum that has a teacher."""
    about = f"{student.info.label}, also trained on unlabelled texts that an encoder has labelled."
    needs = replace(student.needs, encoder=True, unlabelled=True, packages=PACKAGES)
    return Taught(info=Info(label, about, family="wordsum"), needs=needs)


TAUGHT = _taught(WORDSUM, "wordsum with a teacher")
TAUGHT_WITH_VECTORS = _taught(WITH_VECTORS, "wordsum with vectors and a teacher")
