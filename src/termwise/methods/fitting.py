"""From labelled texts to a model: choose on validation rows, score on test rows, refit on all."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import floor

import numpy as np
from tqdm import tqdm

from termwise.algorithms.embeddings.encoder import MINILM, load_encoder, remembering
from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError
from termwise.core.files import PathLike
from termwise.datasets.splits import held_out_folds, known_rows
from termwise.methods.answer_scores import answered, rarely_found
from termwise.methods.contract import Context, Method
from termwise.methods.holdout import SplitRows, cross_validation, scores
from termwise.methods.loading import missing_packages
from termwise.methods.registry import resolve
from termwise.methods.selection import (
    FAILURES,
    Parts,
    Trial,
    best_trial,
    default_trial,
    fit_chosen,
    try_settings,
    with_thresholds,
)
from termwise.methods.vectors import VectorSource, vectors_for
from termwise.models.model import Model, answers, known_texts, probabilities
from termwise.models.scorer import Scorer
from termwise.models.text_model import TextModel
from termwise.statistics.selective import assured_precision, threshold_for
from termwise.text.copies import are_common, find_copies
from termwise.text.corpus import Corpus, Texts
from termwise.text.wordings import read_wordings
from termwise.text.words import PUNCTUATION

_TELLING_WORDS = 10
_TEXTS_AT_ONCE = 2000
# More rows would hardly narrow a threshold's margin, so large data needs fewer folds.
_ROWS_FOR_THRESHOLD = 10_000


class OutOfReach(InputError):
    """No threshold assures the precision that was asked for."""


def usable(method: Method, name: str, has_vectors: bool, has_teacher: bool = False) -> Method:
    """Return the method, or its version for vectors or a teacher. Refuse unmet needs."""
    if has_vectors and method.with_vectors:
        method = resolve(method.with_vectors)
    if has_teacher and method.with_teacher:
        method = resolve(method.with_teacher)
    if has_vectors and method.needs.vectors == "none":
        raise InputError(f"{name} uses no --vectors; wordsum, scm and wmd do")
    if has_teacher and not method.needs.unlabelled:
        raise InputError(f"{name} takes no --teacher; wordsum does")
    if not has_vectors and method.needs.vectors == "required":
        raise InputError(f"{name} needs --vectors")
    if missing := missing_packages(method):
        if method.needs.encoder or method.needs.passages:
            advice = "pip install 'termwise[encoder]'"
        else:
            advice = "docs/methods.md says what to install"
        raise InputError(f"{name} needs {', '.join(missing)}: {advice}")
    return method


@dataclass(eq=False)
class Training:
    """This trains a method from `usable` on some rows. Its `model` goes through all the steps.

    `name` is what the user called the method, and `teacher` is the name or folder of an encoder.
    """

    method: Method
    name: str
    rows: SplitRows
    vectors: VectorSource | None = None
    teacher: PathLike | None = None
    threads: int = 1
    metric: str = "accuracy"

    def __post_init__(self) -> None:
        method = self.method
        corpus = self.rows.corpus
        if corpus.weights is not None and not method.weighs:
            raise InputError(f"{self.name} takes no weights; wordsum and tfidf_svm do")
        if corpus.label_sets is not None:
            self.metric = "macro_f1"
            if not method.several_labels:
                raise InputError(f"{self.name} gives a text one label only; wordsum gives several")
        if self.teacher is not None:
            load_encoder(str(self.teacher), self.threads)  # so that a wrong name fails at once
        self.chosen = default_trial(method)
        self.context = Context(
            seed=self.rows.seed,
            threads=self.threads,
            vectors=vectors_for(method, self.vectors, corpus.terms, self.threads),
            encode=remembering(str(self.teacher or MINILM), self.threads),
            metric=self.metric,
            unlabelled=self.rows.unlabelled,
            class_texts=self.rows.class_texts,
        )

    def fit(self, train: Corpus) -> Model:
        """Return a model of these rows, with the setting that `model` has chosen."""
        # The words of held-out rows must be as unknown to it as new words will be.
        train = train.without_unused_terms()
        try:
            return fit_chosen(self.method, train, self.context, self.chosen)
        except FAILURES as failure:
            raise InputError(f"{self.name}: {failure}") from failure

    def out_of_fold(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, Model]]:
        """Yield, for up to five folds of these rows, the fold's rows and a model of the others."""
        corpus = self.rows.corpus.subset(rows)
        for is_held in held_out_folds(corpus.labels, corpus.originals(), self.rows.seed):
            is_held &= rows < self.rows.labelled_count
            if is_held.any():
                yield rows[is_held], self.fit(corpus.subset(np.flatnonzero(~is_held)))

    def model(
        self, *, test: bool = True, precision: float | None = None, progress: bool = False
    ) -> TextModel:
        """Choose a setting, score it on the test rows, and return a model of all rows.

        The model's `info` tells how that went. Without `test`, it has no held-out scores. With
        `precision`, it has the `threshold` from which on that share of the answers is right.
        """
        rows = self.rows
        corpus = rows.corpus
        info: dict[str, object] = {**rows.facts(), "seed": rows.seed}
        if self.context.vectors:
            info["vector_coverage"] = _coverage(self.context.vectors, corpus)
        fits = len(self.method.grid) + 2
        is_hidden = None if progress else True  # With None, tqdm draws on a terminal only.
        with tqdm(total=fits, desc="fits", disable=is_hidden, delay=1, leave=False) as bar:
            if rows.can_hold_out and len(self.method.grid) > 1:
                info["validation"] = {self.name: self._choose(bar)}
            threshold = None
            if precision:
                threshold = self._threshold(precision)
                info["threshold"] = threshold
            if rows.can_hold_out and test:
                info["test"] = self._test(threshold)
            bar.update(bar.total - 1 - bar.n)
            model = self.fit(corpus)
        info["text_column"] = None
        info["settings"] = getattr(model, "learned", None) or _stored_settings(self.chosen)
        if isinstance(model, Scorer):
            info |= self._about_words(model)
            model = model.in_hash_order()
        seen = np.unique(rows.copies.hashes)
        if rows.unlabelled:  # On these, a student only repeats its teacher.
            seen = np.union1d(seen, read_wordings(rows.unlabelled.raw).hashes(rows.copies.shared))
        return TextModel(self.name, rows.tokenizer, corpus.classes, model, info, seen)

    def _about_words(self, model: Scorer) -> dict[str, object]:
        """Return the entries of `info` with each class's telling words.

        A model from class names has few labelled rows or none, so its words come from the
        unlabelled texts, and it also notes how many of those each class gets.
        """
        rows = self.rows
        if not (rows.class_texts and rows.unlabelled):
            return {"telling_words": _telling_words(model, rows.corpus, rows.copies.wordings)}
        pool = _as_answered(model, rows.unlabelled, rows.corpus.classes)
        return {
            "unlabelled_sizes": np.bincount(pool.labels, minlength=len(pool.classes)).tolist(),
            "telling_words": _telling_words(model, pool, find_copies(pool.raw).wordings),
        }

    def _choose(self, bar: tqdm) -> dict[str, object]:
        """Set `chosen` to the setting that is best on validation rows, and return its scores."""
        parts = [self.rows.for_choosing()]
        trials = []
        try:
            for trial in try_settings(self.method, parts, self.context, calibrate=True):
                trials.append(trial)
                bar.update()
            best = best_trial(trials, self.metric)
            self.chosen = with_thresholds(self.method, self._folds, self.context, best)
        except FAILURES as failure:
            raise InputError(f"{self.name}: {failure}") from failure
        return {**(self.chosen.scores or {}), "settings": _stored_settings(self.chosen)}

    def _folds(self) -> Parts:
        """Return the folds of a cross-validation on all but the test rows."""
        known = self.rows.corpus.subset(known_rows(self.rows.split))
        return cross_validation(known, self.rows.seed)

    def _threshold(self, precision: float) -> float:
        """Return the lowest probability that assures the precision, by cross-validation."""
        if self.rows.corpus.label_sets is not None:
            raise InputError("--precision needs one label a text; several each get a threshold")
        if not self.rows.can_hold_out:
            message = "--precision: too few rows to hold any out"
            if "picked" in self.rows.facts():
                message += ", as those that `suggest` picked are no fair test"
            elif self.rows.is_padding.any():
                message += ", as those with little but the class's name are no fair test"
            raise OutOfReach(message)
        folds = []
        for held, model in self.out_of_fold(known_rows(self.rows.split)):
            sampled = held[self.rows.is_sampled[held]]
            if len(sampled):
                folds.append(_confidence(model, self.rows.corpus.subset(sampled)))
            if sum(len(is_right) for _, is_right in folds) >= _ROWS_FOR_THRESHOLD:
                break
        confidence, is_right = map(np.concatenate, zip(*folds, strict=True))
        threshold = threshold_for(precision, confidence, is_right)
        if threshold is None:
            most = floor(1000 * assured_precision(confidence, is_right)) / 1000
            raise OutOfReach(
                f"--precision: no threshold assures {precision:g} on {len(is_right):,} held-out "
                f"rows. Ask for {most:g} or less, or label more rows."
            )
        return threshold

    def _test(self, threshold: float | None) -> dict[str, object]:
        """Return the test scores of a model of the other rows, and those of the majority class."""
        corpus = self.rows.corpus
        known = known_rows(self.rows.split)
        model = self.fit(corpus.subset(known))
        test = corpus.subset(self.rows.split["test"])
        predicted = answers(model, test.unlabelled(), test)
        truths, counts = np.unique(corpus.truth[known], axis=0, return_counts=True)
        majority = np.broadcast_to(truths[counts.argmax()], test.truth.shape)
        result = {
            "rows": len(test),
            "model": scores(test.truth, predicted),
            "majority": scores(test.truth, majority),
            "rarely_found": rarely_found(test.truth, predicted, test.classes),
        }
        if threshold is not None:
            result["answered"] = answered(threshold, *_confidence(model, test))
        return result


def _stored_settings(trial: Trial) -> dict[str, object]:
    """Return the trial's setting, scale and shift as plain values, which JSON can hold."""
    settings = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in trial.setting.items()
    }
    if trial.scale:
        settings["scale"] = trial.scale
    if trial.shift:
        settings["shift"] = trial.shift
    return settings


def _coverage(vectors: Embedding, corpus: Corpus) -> float:
    """Return the share of the running words that have a vector. Punctuation does not count."""
    known = set(vectors.words)
    counts = np.bincount(corpus.tokens, minlength=len(corpus.terms))
    counts *= [term[0] not in PUNCTUATION for term in corpus.terms]
    return float(counts @ [term in known for term in corpus.terms] / max(counts.sum(), 1))


def _confidence(model: Model, held_out: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Return each answer's probability, or 0 without a known word, and whether it is right."""
    texts = held_out.unlabelled()
    shares = probabilities(model, texts, len(held_out.classes))
    return shares.max(axis=1) * known_texts(model, texts), shares.argmax(axis=1) == held_out.labels


def _as_answered(model: Scorer, texts: Texts, classes: list[str]) -> Corpus:
    """Return the texts with the model's answers as their labels."""
    parts = np.array_split(range(len(texts)), len(texts) // _TEXTS_AT_ONCE + 1)
    labels = np.concatenate([model.predict(texts.subset(rows)) for rows in parts])
    is_test = np.zeros(len(texts), bool)
    return Corpus(texts.terms, texts.tokens, texts.offsets, classes, labels, is_test, raw=texts.raw)


def _telling_words(model: Scorer, corpus: Corpus, wordings: np.ndarray) -> list[list[str]]:
    """Return each class's strongest words.

    A model file spells them out, so they are taken only from those that several texts hold.
    """
    telling = []
    is_common = are_common(corpus, wordings)
    for strength in model.strengths(corpus):
        candidates = np.flatnonzero((strength > 0) & is_common)
        weakest = np.sort(strength[candidates])[-_TELLING_WORDS:].min(initial=np.inf)
        strongest = candidates[strength[candidates] >= weakest]
        # Equals go by the alphabet, as the terms' own order would show that of the texts.
        best = sorted((-strength[term], corpus.terms[term]) for term in strongest)
        telling.append([word for _, word in best[:_TELLING_WORDS]])
    return telling
