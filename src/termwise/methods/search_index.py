"""Search in Python, and index files. docs/search.md describes the format."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from termwise import __version__
from termwise.algorithms.embeddings.encoder import is_encoder
from termwise.algorithms.embeddings.store import Embedding
from termwise.core.checks import check_count
from termwise.core.errors import InputError
from termwise.core.files import PathLike, check_replaceable, load_arrays, reading, save_arrays
from termwise.core.privacy import Sources
from termwise.methods.former_names import refuse_former_name
from termwise.methods.index_migration import migrate
from termwise.models.inverted import InvertedIndex
from termwise.models.text_column import TextColumn
from termwise.text.corpus import Texts
from termwise.text.scanning import scanned
from termwise.text.stems import ENGLISH, IGNORED, TOKENIZER

DEFAULT = "soft_bm25"
_FORMAT = ("search index", 2)
_INDEXING = "soft_bm25, soft_bm25_no_feedback, bm25_stems, tfidf or scm_stems"


class Match(NamedTuple):
    """A part of a score. What feedback from the best hits added has no `query_word`."""

    query_word: str | None
    document_word: str
    score: float


@dataclass(frozen=True, eq=False, repr=False)
class SearchIndex:
    """Documents, ready to be searched. `build` or `load_index` makes one.

    `texts[i]`, `ids[i]` and `columns[name][i]` give what it keeps of document `i`; `i` may be a
    row of `search`'s indices, and -1 gives None.
    """

    method: str
    texts: TextColumn
    ids: TextColumn
    columns: Mapping[str, TextColumn]
    _inverted: InvertedIndex

    @classmethod
    def build(
        cls,
        texts: Iterable[str],
        *,
        method: str = DEFAULT,
        vectors: Any = None,
        language: str = ENGLISH,
        ids: Iterable[Any] | None = None,
        columns: Mapping[str, Iterable[Any]] | None = None,
        threads: int = 1,
    ) -> "SearchIndex":
        """Index raw texts. Without `vectors`, the default method is BM25.

        `vectors` is a path, a name such as `minilm`, or gensim's `KeyedVectors`. `language` names
        a Snowball stemmer, or is `none`. `ids`, which count from 1 by default, and `columns` are
        kept as text.
        """
        from termwise.methods.contract import Context

        retriever, raw = indexing(method, vectors, language), _listed("texts", texts)
        if not raw:
            raise InputError("there is no text to index")
        columns = {} if columns is None else dict(columns.items())
        given = [range(1, len(raw) + 1) if ids is None else ids, *columns.values()]
        cells = [TextColumn.of(list(map(_cell, own))) for own in given]
        if any(len(own) != len(raw) for own in cells):
            raise InputError(f"ids and each of the columns need {len(raw):,} values, as the texts")
        bar = tqdm(raw, "indexing", unit=" texts", delay=1, leave=False, disable=None)
        words = scanned(bar, TOKENIZER)
        context = Context(threads=threads, vectors=word_vectors(retriever, vectors, words, threads))
        inverted = retriever.prepare(words, context)(retriever.grid[0])
        named = dict(zip(map(str, columns), cells[1:], strict=True))
        return cls(method, TextColumn.of(raw), cells[0], named, inverted)

    def __len__(self) -> int:
        return len(self.texts)

    def search(self, queries: Iterable[str], k: int = 10) -> tuple[np.ndarray, np.ndarray]:
        """Scores and document indices, each queries × k, best first.

        Where fewer than k documents match, the index is -1 and the score 0. A query in which no
        word can match raises a warning.
        """
        check_count("k", k, 1)
        raw = _listed("queries", queries)
        scores, indices = self._search(raw, k)
        if len(lost := np.flatnonzero(indices[:, 0] < 0)):
            more = f" (and {len(lost) - 1:,} more)" * (len(lost) > 1)
            warnings.warn(f"no word of {raw[lost[0]]!r:.80} matches any text{more}", stacklevel=2)
        missing = (0, 0), (0, k - indices.shape[1])
        return np.pad(scores, missing), np.pad(indices, missing, constant_values=-1)

    def _search(self, queries: Sequence[str], k: int) -> tuple[np.ndarray, np.ndarray]:
        return self._inverted.search(scanned(queries, TOKENIZER), k)

    def explain(self, query: str, index: int) -> list[Match]:
        """The `(query_word, document_word, score)` that add up to a document's score.

        The query's words come first, largest first; then feedback, whose `query_word` is None.
        """
        check_count("index", index, 0)
        if index >= len(self):
            raise InputError(f"index is {index}, but there are {len(self):,} documents")
        return next(self._explain(_listed("query", [query])[0], [index]))

    def _explain(self, query: str, documents: Sequence[int]) -> Iterator[list[Match]]:
        asked, stems = self._spellings(query), self._inverted.stems.terms
        each = self._inverted.parts(Texts.of([TOKENIZER(query)]), documents)
        for document, parts in zip(documents, each, strict=True):
            held = self._spellings(self.texts[document])
            parts.sort(key=lambda part: (part.query_term is None, -part.score))
            yield [Match(asked.get(q), held.get(t, stems[t]), score) for q, t, score in parts]

    def _spellings(self, text: str) -> dict[int | None, str]:
        words = TOKENIZER(text)[::-1]
        return dict(zip(self._inverted.stems.ids(words).tolist(), words, strict=True))

    def unknown_words(self, query: str) -> list[str]:
        """Those that no document holds, and that are like no document's word."""
        words, tables = list(dict.fromkeys(TOKENIZER(query))), self._inverted.tables

        def can_match(term: int) -> bool:
            others = tables.matches.row(term)[0]
            return any(len(tables.postings.row(other)[0]) for other in others)

        pairs = zip(words, self._inverted.stems.ids(words).tolist(), strict=True)
        return [
            word for word, term in pairs if term != IGNORED and (term < 0 or not can_match(term))
        ]

    def save(self, path: PathLike) -> None:
        """Write one file, which `load_index` and `termwise search` open.

        Of existing files, only an index is replaced.
        """
        save_index(path, self)


def save_index(path: PathLike, index: SearchIndex, sources: Sources = ()) -> None:
    """Write `index` as a file that is no more readable than the `sources` it was made from."""
    check_replaceable(path, _FORMAT[0])
    header, arrays = index._inverted.stored()
    for number, column in enumerate([index.texts, index.ids, *index.columns.values()]):
        arrays |= {f"column_{number}_data": column.data, f"column_{number}_starts": column.starts}
    about = {"termwise": __version__, "method": index.method, "columns": list(index.columns)}
    save_arrays(path, *_FORMAT, about | header, arrays, sources)


def load_index(path: PathLike) -> SearchIndex:
    """Open what `termwise index` or `SearchIndex.save` wrote. It is checked, and read whole."""
    header, arrays = load_arrays(path, *_FORMAT)
    with reading(path, _FORMAT[0]):
        try:
            migrate(header, arrays)
            inverted = InvertedIndex.from_stored(header, arrays)
        except InputError as error:
            raise ValueError(str(error).removeprefix(f"{path}: damaged: ")) from None
        names = list(map(str, header["columns"]))
        cells = [
            TextColumn.from_stored(arrays, f"column_{number}", len(inverted))
            for number in range(2 + len(names))
        ]
        columns = dict(zip(names, cells[2:], strict=True))
        return SearchIndex(str(header["method"]), cells[0], cells[1], columns, inverted)


def indexing(method: str, vectors: Any, language: str) -> Any:
    """The retriever of this name, if an index file can hold it and it suits `vectors`."""
    from termwise.methods.registry import retriever_named
    from termwise.text.stems import Stems

    refuse_former_name(method, "search")
    retriever: Any = None
    with suppress(InputError):
        retriever = retriever_named(method)
    if not getattr(retriever, "indexes", False):
        raise InputError(f"no index holds the method {method!r}; take {_INDEXING}")
    if retriever.needs.vectors == ("required" if vectors is None else "none"):
        raise InputError(f"{method} {'needs' if vectors is None else 'takes no'} word vectors")
    return retriever.but(language=Stems.for_language(language).language)


def word_vectors(
    retriever: Any, source: Any, documents: Texts, threads: int = 1
) -> Embedding | None:
    """An encoder is asked later, for just the words that are wanted."""
    from termwise.algorithms.embeddings.encoded_words import EncodedWords
    from termwise.methods.vectors import vectors_for

    is_lazy = is_encoder(source) or isinstance(source, EncodedWords)
    return vectors_for(retriever, source, () if is_lazy else documents.terms, threads)


def _cell(value: Any) -> str:
    return "" if value is None or (isinstance(value, float) and np.isnan(value)) else str(value)


def _listed(name: str, texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        raise InputError(f"{name} must be a list of texts, not one {type(texts).__name__}")
    if getattr(texts, "ndim", 1) != 1:
        raise InputError(f"{name} must be one column of texts, not a table")
    raw = list(texts)
    for row, text in enumerate(raw):
        if not isinstance(text, str):
            raise InputError(f"{name}[{row}] is {text!r:.40}, not a text")
    return raw
