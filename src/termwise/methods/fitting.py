"""From labelled texts to a model: choose on validation rows, score on test rows, refit on all."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import floor
from typing import Any

import numpy as np
from tqdm import tqdm

from termwise.algorithms.embeddings.encoder import MINILM, load_encoder, remembering
from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError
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
from termwise.methods.vectors import vectors_for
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
    """The method that will be fitted, if it has what it needs."""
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
        advice = "docs/methods.md says what to install"
        advice = (
            "pip install 'termwise[encoder]'"
            if method.needs.encoder or method.needs.passages
            else advice
        )
        raise InputError(f"{name} needs {', '.join(missing)}: {advice}")
    return method


@dataclass(eq=False)
class Training:
    """A `usable` method on some rows. `vectors` and `teacher` are as the user names them."""

    method: Method
    name: str
    rows: SplitRows
    vectors: Any = None
    teacher: Any = None
    threads: int = 1
    metric: str = "accuracy"

    def __post_init__(self) -> None:
        method, corpus = self.method, self.rows.corpus
        if corpus.weights is not None and not method.weighs:
            raise InputError(f"{self.name} takes no weights; wordsum and tfidf_svm do")
        if corpus.label_sets is not None:
            self.metric = "macro_f1"
            if not method.several_labels:
                raise InputError(f"{self.name} gives a text one label only; wordsum gives several")
        if self.teacher is not None:
            load_encoder(self.teacher, self.threads)  # so that a wrong name fails at once
        self.chosen = default_trial(method)
        self.context = Context(
            self.rows.seed,
            self.threads,
            vectors_for(method, self.vectors, corpus.terms, self.threads),
            encode=remembering(self.teacher or MINILM, self.threads),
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
        """Yield, for up to five folds of these rows, the fold and a model of the other rows."""
        corpus = self.rows.corpus.subset(rows)
        for is_held in held_out_folds(corpus.labels, corpus.originals(), self.rows.seed):
            is_held &= rows < self.rows.labelled_count
            if is_held.any():
                yield rows[is_held], self.fit(corpus.subset(np.flatnonzero(~is_held)))

    def model(
        self, *, test: bool = True, precision: float | None = None, progress: bool = False
    ) -> TextModel:
        """Its `info` tells how it went. Without `test`, it has no held-out scores.

        With `precision`, it has the `threshold` from which on that share of its answers is right.
        """
        rows, corpus = self.rows, self.rows.corpus
        info: dict[str, Any] = {**rows.facts(), "seed": rows.seed}
        if self.context.vectors:
            info["vector_coverage"] = _coverage(self.context.vectors, corpus)
        # With None, tqdm draws on a terminal only.
        style: Any = {"disable": None if progress else True, "delay": 1, "leave": False}
        with tqdm(total=len(self.method.grid) + 2, desc="fits", **style) as bar:
            if rows.can_hold_out and len(self.method.grid) > 1:
                info["validation"] = {self.name: self._choose(bar)}
            if precision:
                info["threshold"] = self._threshold(precision)
            if rows.can_hold_out and test:
                info["test"] = self._test(info.get("threshold"))
            bar.update(bar.total - 1 - bar.n)
            model = self.fit(corpus)
        info["text_column"] = None
        info["settings"] = getattr(model, "learned", None) or _noted(self.chosen)
        if isinstance(model, Scorer):
            shown, wordings = corpus, rows.copies.wordings
            if rows.class_texts and rows.unlabelled:
                shown = _as_answered(model, rows.unlabelled, corpus.classes)
                wordings = find_copies(shown.raw).wordings
                sizes = np.bincount(shown.labels, minlength=len(corpus.classes))
                info["unlabelled_sizes"] = sizes.tolist()
            info["telling_words"] = _telling_words(model, shown, wordings)
            model = model.in_hash_order()
        seen = np.unique(rows.copies.hashes)
        if rows.unlabelled:  # On these, a student only repeats its teacher.
            seen = np.union1d(seen, read_wordings(rows.unlabelled.raw).hashes(rows.copies.shared))
        return TextModel(self.name, rows.tokenizer, corpus.classes, model, info, seen)

    def _choose(self, bar: Any) -> dict[str, Any]:
        trials = []
        try:
            for trial in try_settings(self.method, [self.rows.for_choosing()], self.context, True):
                trials.append(trial)
                bar.update()
            self.chosen = with_thresholds(
                self.method, self._folds, self.context, best_trial(trials, self.metric)
            )
        except FAILURES as failure:
            raise InputError(f"{self.name}: {failure}") from failure
        return {**(self.chosen.scores or {}), "settings": _noted(self.chosen)}

    def _folds(self) -> Parts:
        return cross_validation(
            self.rows.corpus.subset(known_rows(self.rows.split)), self.rows.seed
        )

    def _threshold(self, precision: float) -> float:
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
            if len(sampled := held[self.rows.is_sampled[held]]):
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

    def _test(self, threshold: float | None) -> dict[str, Any]:
        corpus, split = self.rows.corpus, self.rows.split
        known = known_rows(split)
        model, test = self.fit(corpus.subset(known)), corpus.subset(split["test"])
        predicted = answers(model, test.unlabelled(), test)
        kinds, counts = np.unique(corpus.truth[known], axis=0, return_counts=True)
        majority = np.broadcast_to(kinds[counts.argmax()], test.truth.shape)
        sure = (
            {}
            if threshold is None
            else {"answered": answered(threshold, *_confidence(model, test))}
        )
        return {
            "rows": len(test),
            "model": scores(test.truth, predicted),
            "majority": scores(test.truth, majority),
            "rarely_found": rarely_found(test.truth, predicted, test.classes),
            **sure,
        }


def _noted(trial: Trial) -> dict[str, Any]:
    plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in trial.setting.items()}
    return plain | {name: own for name in ("scale", "shift") if (own := getattr(trial, name))}


def _coverage(vectors: Embedding, corpus: Corpus) -> float:
    """Of the running words. Few files of vectors list punctuation."""
    known = set(vectors.words)
    counts = np.bincount(corpus.tokens, minlength=len(corpus.terms))
    counts *= [term[0] not in PUNCTUATION for term in corpus.terms]
    return float(counts @ [term in known for term in corpus.terms] / max(counts.sum(), 1))


def _confidence(model: Model, held_out: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Return what a threshold sees of each answer, and whether the answer is right."""
    texts = held_out.unlabelled()
    shares = probabilities(model, texts, len(held_out.classes))
    return shares.max(axis=1) * known_texts(model, texts), shares.argmax(axis=1) == held_out.labels


def _as_answered(model: Scorer, texts: Texts, classes: list[str]) -> Corpus:
    """Return the texts with the model's answers as their labels."""
    parts = np.array_split(range(len(texts)), len(texts) // _TEXTS_AT_ONCE + 1)
    labels = np.concatenate([model.predict(texts.subset(rows)) for rows in parts])
    words, is_test = (texts.terms, texts.tokens, texts.offsets), np.zeros(len(texts), bool)
    return Corpus(*words, classes, labels, is_test, raw=texts.raw)


def _telling_words(model: Scorer, corpus: Corpus, wordings: np.ndarray) -> list[list[str]]:
    """Return each class's strongest words. A model file shows them, so none is a text's own."""
    terms, telling = corpus.terms, []
    is_common = are_common(corpus, wordings)
    for strength in model.strengths(corpus):
        speaking = np.flatnonzero((strength > 0) & is_common)
        weakest = np.sort(strength[speaking])[-_TELLING_WORDS:].min(initial=np.inf)
        # Equals go by the alphabet, as the terms' own order is that of the texts.
        best = sorted((-strength[at], terms[at]) for at in speaking[strength[speaking] >= weakest])
        telling.append([word for _, word in best[:_TELLING_WORDS]])
    return telling
