"""wordsum: several linear classifiers, mixed and added up into one table of weights."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from termwise.algorithms.wordsum.recipe import Recipe
from termwise.core.errors import InputError
from termwise.methods.contract import Context, Fit, Info, Method, Needs
from termwise.models.wordsum import WordsumScorer
from termwise.text.corpus import Corpus

if TYPE_CHECKING:
    from termwise.algorithms.wordsum.training import Mixed
    from termwise.algorithms.wordsum.views import View

_WORDS = Needs(punctuation=True)
_VECTORS = replace(_WORDS, vectors="required", unseen_words=True)


class Wordsum(Method):
    """This fits several linear classifiers, each a view of the texts, and adds up their mix."""

    saves = True
    several_labels = True
    saves_several_labels = True
    weighs = True
    heeds_metric = True
    needs = _WORDS
    # For ablations, which a study file declares under `variants`.
    pairs = True
    pieces = True
    bayes = True
    svm = True
    class_ratios = True

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Return the function that trains the model. wordsum has no settings to choose from."""
        return lambda setting: self.train(train, context)[0]

    def train(
        self,
        train: Corpus,
        context: Context,
        outside: Mapping[str, View] | None = None,
        targets: np.ndarray | None = None,
    ) -> tuple[WordsumScorer, Mixed]:
        """Return the model, and the mix of views that it was added up from.

        The `outside` views take part in the mix, but are left out of the model. `targets`, as texts
        × classes, are probabilities to fit the mix to, in place of the labels.
        """
        from termwise.algorithms.wordsum import training
        from termwise.algorithms.wordsum.design import make_design
        from termwise.algorithms.wordsum.folds import fit_views

        embedding = context.vectors if self.needs.vectors != "none" else None
        if embedding:
            # Words that only the vectors know get a weight too.
            general = dict.fromkeys(embedding.words[: embedding.general])
            training_terms = set(train.terms)
            further = [word for word in general if word not in training_terms]
            train = replace(train, terms=[*train.terms, *further])
        recipe = Recipe() if self.pairs else Recipe(most_pairs=0)
        design = make_design(train, recipe)
        exclusive = train.label_sets is None
        vectors = None
        if embedding:
            # `terms` may list the words of held-out rows, which must fare as new words will.
            is_known = np.bincount(train.tokens, minlength=len(design.terms)) > 0
            vectors = embedding.aligned(design.terms)
            vectors[~is_known & [term not in general for term in design.terms]] = 0
        views = training.usual_views(design, vectors, exclusive, self.class_ratios)
        is_wanted = {"pieces": self.pieces, "bayes": self.bayes, "svm": self.svm}
        views = {name: view for name, view in views.items() if is_wanted.get(name, True)}
        if not views:
            raise InputError("wordsum needs one of its parts `pieces`, `bayes` and `svm`")
        fits = fit_views(train, {**views, **(outside or {})}, recipe, context.seed, context.threads)
        mixed = training.mix_views(train, fits, targets=targets)
        if exclusive and context.metric == "macro_f1" and targets is None:
            mixed = training.for_macro_f1(mixed, train)
        table = training.added_up(train, design, views, mixed)
        shares = {name: round(share, 2) for name, share in mixed.shares.items()}
        thresholds = None if exclusive else training.thresholds_of(mixed, train)
        return WordsumScorer(table, shares, thresholds), mixed


WITH_VECTORS = Wordsum(
    info=Info("wordsum with vectors", "wordsum, helped by pretrained vectors.", family="wordsum"),
    needs=_VECTORS,
    with_teacher="wordsum_vectors_taught",
)
WORDSUM = Wordsum(
    info=Info(
        "wordsum",
        "A weight per word and word pair, mixed from several linear classifiers. The default.",
        family="wordsum",
    ),
    with_vectors="wordsum_vectors",
    with_teacher="wordsum_taught",
)
