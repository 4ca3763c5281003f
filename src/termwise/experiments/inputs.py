"""A job's method and data, from its settings and its cached files."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from termwise.algorithms.embeddings.encoded_words import encoded_words
from termwise.algorithms.embeddings.encoder import load_encoded
from termwise.algorithms.embeddings.store import Embedding, load_embedding
from termwise.datasets.splits import Split, Splits, load_splits
from termwise.experiments.fit_store import digest
from termwise.methods.contract import Context, Encode
from termwise.methods.loading import load_method, with_settings
from termwise.text.corpus import Corpus, Texts, load_corpus
from termwise.text.tokenizers import NEWEST, TOKENIZERS


def method_of(settings: Mapping[str, Any]) -> Any:
    method = load_method(settings["method"], settings.get("folder", "."))
    return with_settings(method, settings.get("variant", {})).but(**settings.get("arguments", {}))


@dataclass(frozen=True, eq=False)
class TaskData:
    """`corpus` has the task's labels."""

    corpus: Corpus
    splits: Splits
    vectors: Embedding | None = None
    encode: Encode | None = None
    seconds_per_text: float = 0.0  # what encoding took

    @classmethod
    def load(
        cls, paths: Mapping[str, str], all_vectors: bool = False, tokenizer: str = NEWEST
    ) -> "TaskData":
        """Return the data in a job's files. Another `tokenizer` reads a user's texts anew."""
        splits = load_splits(paths["splits"])
        corpus = load_corpus(paths["corpus"], paths.get("texts"))
        if tokenizer != NEWEST:
            words = Texts.of([TOKENIZERS[tokenizer](text) for text in corpus.raw])
            corpus = replace(corpus, terms=words.terms, tokens=words.tokens, offsets=words.offsets)
        data = cls(replace(corpus, classes=splits.classes, labels=splits.labels), splits)
        if "vectors" in paths:
            vectors = load_embedding(paths["vectors"])
            if vectors.encoder:
                vectors = encoded_words(vectors.encoder).including(
                    () if all_vectors else corpus.terms
                )
            data = replace(
                data, vectors=vectors if all_vectors else vectors.restricted_to(corpus.terms)
            )
        return data._with_encoded(paths["encoded"]) if "encoded" in paths else data

    def _with_encoded(self, path: str) -> "TaskData":
        encoded = load_encoded(path)
        seconds = encoded.seconds / len(self.corpus)
        return replace(self, encode=encoded.looking_up(self.corpus.raw), seconds_per_text=seconds)

    def context(self, seed: int) -> Context:
        return Context(seed, vectors=self.vectors, encode=self.encode)

    def key(self, seed: int) -> list[Any]:
        """What tells this split's fits from any other's."""
        split: Split = self.splits.by_seed[seed]
        return [seed, digest(self.splits.labels, *split.values())]
