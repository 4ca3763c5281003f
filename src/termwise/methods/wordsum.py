"""wordsum: several linear classifiers, mixed and added up into one table of weights."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from termwise.methods.contract import Context, Fit, Info, Method, Needs, Setting
from termwise.models.wordsum import WordsumScorer
from termwise.text.corpus import Corpus


class Wordsum(Method):
    saves = True
    # For the ablations: keywords of `make_design` and `mix_views`, and a change to the classifiers.
    design: dict[str, Any] | None = None
    mixing: dict[str, Any] | None = None
    change: Callable[..., Any] | None = None

    def prepare(self, train: Corpus, context: Context) -> Fit:
        from termwise.algorithms.wordsum.training import make_design, mix_views, usual_views

        vectors = None
        if self.needs.vectors != "none" and context.vectors:
            # Words that only the vectors know get a weight too.
            own = set(train.terms)
            others = (word for word in context.vectors.words if word not in own)
            train = replace(train, terms=[*train.terms, *others])
            vectors = context.vectors.aligned(train.terms)

        def fit(setting: Setting) -> WordsumScorer:
            design = make_design(train, **self.design or {})
            views = usual_views(design, vectors)
            views = self.change(views, design, vectors, context.seed) if self.change else views
            found = mix_views(design, views, context.seed, context.threads, **self.mixing or {})
            return WordsumScorer(found.table, {k: round(v, 2) for k, v in found.shares.items()})

        return fit


WITH_VECTORS = Wordsum(
    info=Info("wordsum with vectors", "wordsum, helped by pretrained vectors.", family="wordsum"),
    needs=Needs(vectors="required", unseen_words=True),
)
WORDSUM = Wordsum(
    info=Info(
        "wordsum",
        "A weight per word and word pair, mixed from several linear classifiers. The default.",
        family="wordsum",
    ),
    with_vectors="wordsum_vectors",
)
