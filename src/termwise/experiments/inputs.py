"""A job's method and data, from its settings and its cached files."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from termwise.algorithms.embeddings.encoded_words import encoded_words
from termwise.algorithms.embeddings.encoder import load_encoded
from termwise.algorithms.embeddings.store import Embedding, load_embedding
from termwise.datasets.splits import Splits, load_splits
from termwise.experiments.fit_store import digest
from termwise.experiments.job_settings import MethodSettings
from termwise.methods.contract import Context, Encode, Method, Retriever
from termwise.methods.knn import Knn
from termwise.methods.loading import load_method, with_settings
from termwise.text.corpus import Corpus, Texts, load_corpus
from termwise.text.tokenizers import NEWEST, TOKENIZERS


def method_of(settings: MethodSettings) -> Method:
    """Return a job's method, with the attributes that its variant and its experiment set."""
    method = load_method(settings["method"], settings.get("folder", "."))
    return with_settings(method, settings.get("variant", {})).but(**settings.get("arguments", {}))


def retriever_of(method: Method) -> Retriever:
    """Return the retriever inside a method of a `knn` or `search` experiment."""
    assert isinstance(method, Knn), "the study's checks let no other method in"
    return method.retriever


@dataclass(frozen=True, eq=False)
class TaskData:
    """A task's documents with its labels, its splits, and the vectors that the method needs."""

    corpus: Corpus
    splits: Splits
    vectors: Embedding | None = None
    encode: Encode | None = None  # looks up the transformer's vector of each text
    seconds_per_text: float = 0.0  # what encoding took

    @classmethod
    def load(
        cls, paths: Mapping[str, str], all_vectors: bool = False, tokenizer: str = NEWEST
    ) -> "TaskData":
        """Return the data in a job's input files, whose `paths` go by their names in the rule.

        Unless `all_vectors`, only the corpus's words keep their vectors. Another `tokenizer` reads
        a user's texts anew.
        """
        splits = load_splits(paths["splits"])
        corpus = load_corpus(paths["corpus"], paths.get("texts"))
        if tokenizer != NEWEST:
            words = Texts.of([TOKENIZERS[tokenizer](text) for text in corpus.raw])
            corpus = replace(corpus, terms=words.terms, tokens=words.tokens, offsets=words.offsets)
        data = cls(replace(corpus, classes=splits.classes, labels=splits.labels), splits)
        if "vectors" in paths:
            vectors = load_embedding(paths["vectors"])
            if vectors.encoder:
                further_words = () if all_vectors else corpus.terms
                vectors = encoded_words(vectors.encoder).including(further_words)
            if not all_vectors:
                vectors = vectors.restricted_to(corpus.terms)
            data = replace(data, vectors=vectors)
        return data._with_encoded(paths["encoded"]) if "encoded" in paths else data

    def _with_encoded(self, path: str) -> "TaskData":
        encoded = load_encoded(path)
        seconds = encoded.seconds / len(self.corpus)
        return replace(self, encode=encoded.looking_up(self.corpus.raw), seconds_per_text=seconds)

    def context(self, seed: int) -> Context:
        """Return what a method is given beside its training texts, on the split of this seed."""
        return Context(seed, vectors=self.vectors, encode=self.encode)

    def key(self, seed: int) -> list[int | str]:
        """Return the seed and a hash of its split's labels and rows, to name its stored fits."""
        return [seed, digest(self.splits.labels, *self.splits.by_seed[seed].values())]
