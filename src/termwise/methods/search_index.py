"""Search in Python, and index files. docs/search.md describes the format."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from termwise import __version__
from termwise.algorithms.embeddings.encoder import is_encoder, passage_reader
from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.search.ranking import best_documents
from termwise.core.checks import check_count
from termwise.core.errors import InputError
from termwise.core.files import PathLike, check_replaceable, load_arrays, reading, save_arrays
from termwise.core.privacy import Sources
from termwise.methods.former_names import refuse_former_name
from termwise.methods.index_migration import migrate
from termwise.models.filters import having_values, satisfying
from termwise.models.hits import Hit, Match, QueryWords
from termwise.models.inverted import InvertedIndex
from termwise.models.score_parts import ScoreParts
from termwise.models.text_column import TextColumn
from termwise.text.corpus import Texts
from termwise.text.queries import Query, parse_query
from termwise.text.scanning import scanned
from termwise.text.stems import TOKENIZER, Stems

DEFAULT = "soft_bm25"
_FORMAT = ("search index", 2)
_INDEXING = "soft_bm25, soft_bm25_no_feedback, bm25_stems, tfidf or scm_stems"

Where = Mapping[str, Any] | None


@dataclass(frozen=True, eq=False, repr=False)
class SearchIndex:
    """Documents, ready to be searched. `build` or `load_index` makes one.

    `texts[i]`, `ids[i]`, `titles[i]` and `columns[name][i]` give what it keeps of document `i`; `i`
    may be a row of `search`'s indices, and -1 gives None.
    """

    method: str
    texts: TextColumn
    ids: TextColumn
    titles: TextColumn
    columns: Mapping[str, TextColumn]
    _inverted: InvertedIndex

    @classmethod
    def build(
        cls,
        texts: Iterable[str],
        *,
        method: str = DEFAULT,
        vectors: Any = None,
        encoder: PathLike | None = None,
        language: str | None = None,
        ids: Iterable[Any] | None = None,
        titles: Iterable[Any] | None = None,
        columns: Mapping[str, Iterable[Any]] | None = None,
        threads: int = 1,
    ) -> "SearchIndex":
        """Index raw texts. Without `vectors` or an `encoder`, the default method is BM25.

        `vectors` is a path, a name such as `minilm`, or gensim's `KeyedVectors`. An `encoder`, such
        as `minilm`, gives the word vectors and also reads each passage. `language` names a Snowball
        stemmer or is `none`; by default it is found from the texts. `ids`, which count from 1 by
        default, `titles` and `columns` are kept as text, and not searched.
        """
        from termwise.methods.contract import Context
        from termwise.methods.soft_bm25 import SoftBm25

        retriever, raw = indexing(method, vectors, encoder, language), _listed("texts", texts)
        if not raw:
            raise InputError("there is no text to index")
        columns = {} if columns is None else dict(columns.items())
        ids = range(1, len(raw) + 1) if ids is None else ids
        titles = [""] * len(raw) if titles is None else titles
        cells = [TextColumn.of(list(map(_cell, c))) for c in (ids, titles, *columns.values())]
        if any(len(column) != len(raw) for column in cells):
            raise InputError(f"ids, titles and columns each need {len(raw):,} values, as the texts")
        # Soft BM25 reads the raw texts itself, and only a file's vectors are picked by these words.
        has_vector_file = vectors is not None and not is_encoder(vectors)
        needs_words = has_vector_file or not isinstance(retriever, SoftBm25)
        words = scanned(raw if needs_words else [""] * len(raw), TOKENIZER)
        documents = replace(words, raw=raw)
        context = Context(
            threads=threads,
            vectors=word_vectors(retriever, encoder or vectors, documents, threads),
            encode=passage_reader(encoder, threads) if encoder else None,
        )
        inverted = retriever.prepare(documents, context)(retriever.grid[0])
        named = dict(zip(map(str, columns), cells[2:], strict=True))
        return cls(method, TextColumn.of(raw), cells[0], cells[1], named, inverted)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def language(self) -> str:
        """The name of its stemmer, or `none`."""
        return self._inverted.stems.language

    def search(
        self, queries: Iterable[str], k: int = 10, where: Where = None, *, plain: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return scores and document indices, each queries × k, best first.

        Where fewer than k documents match, the index is -1 and the score 0. A query that finds
        nothing raises a warning. `where` maps columns to a value, or a list of values, that a hit
        must have. In `plain` queries, quotation marks and minus signs mean nothing.
        """
        check_count("k", k, 1)
        raw = _listed("queries", queries)
        scores, indices = self._search(raw, k, self._allowed(where), plain)
        if len(lost := np.flatnonzero(indices[:, 0] < 0)):
            more = f" (and {len(lost) - 1:,} more)" * (len(lost) > 1)
            warnings.warn(f"no text matches {raw[lost[0]]!r:.80}{more}", stacklevel=2)
        missing = (0, 0), (0, k - indices.shape[1])
        return np.pad(scores, missing), np.pad(indices, missing, constant_values=-1)

    def hits(
        self, query: str, k: int = 10, where: Where = None, *, plain: bool = False
    ) -> list[Hit]:
        """Return at most k hits for one query, best first. The arguments are those of `search`.

        Each has its `id`, `row`, `score`, `title`, `text`, `columns` and `matches`, its best
        `passage`, and the `marks` of the matching words in that passage.
        """
        check_count("k", k, 1)
        return self._hits(_listed("query", [query])[0], k, self._allowed(where), plain)

    def explain(
        self, query: str, index: int, where: Where = None, *, plain: bool = False
    ) -> list[Match]:
        """Return the `(query_word, document_word, score)` that add up to a document's score.

        The query's words come first, largest first; then feedback, whose `query_word` is None.
        Where `document_word` is None, the query's word met the meaning of the text.
        """
        check_count("index", index, 0)
        if index >= len(self):
            raise InputError(f"index is {index}, but there are {len(self):,} documents")
        words, parts = self._read(_listed("query", [query])[0], self._allowed(where), plain)
        return words.evidence(parts, index, self.texts[index]).matches

    def unknown_words(self, query: str) -> list[str]:
        """Return those that no document holds, and that are like no document's word."""
        return QueryWords(self._inverted, query).unknown()

    def typos(self, query: str) -> dict[str, str]:
        """Return the query's words that are taken for typos, each with the word that is meant."""
        return QueryWords(self._inverted, query).typos()

    def save(self, path: PathLike) -> None:
        """Write one file, which `load_index` and `termwise search` open.

        Of existing files, only an index is replaced.
        """
        save_index(path, self)

    def _allowed(self, where: Where) -> np.ndarray | None:
        """Return for each document whether it has these values, or None if any will do."""
        if not isinstance(where, Mapping | None):
            raise InputError(f"where must map columns to values, but is a {type(where).__name__}")
        if not where:
            return None
        columns = {"id": self.ids, "title": self.titles, **self.columns}
        return having_values(columns, {name: _cells(value) for name, value in where.items()})

    def _search(
        self, queries: Sequence[str], k: int, allowed: np.ndarray | None = None, plain: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        tables, k = self._inverted.tables, min(k, len(self))
        asked = list(map(Query if plain else parse_query, queries))
        weights = self._inverted.weigh_raw([query.text for query in asked])
        scores, indices = best_documents(tables, weights, k, allowed)
        for row, query in enumerate(asked):
            if (narrower := self._narrowed(query, allowed)) is not allowed:
                alone = self._inverted.weigh_raw([query.text])
                (scores[row],), (indices[row],) = best_documents(tables, alone, k, narrower)
        return scores, indices

    def _narrowed(self, query: Query, allowed: np.ndarray | None) -> np.ndarray | None:
        """Return which of the `allowed` documents suit the query's phrases and minus signs."""
        if self._inverted.stems.has_forms and self._inverted.query_terms.is_common_phrase(
            query.text
        ):
            query = query._replace(phrases=(*query.phrases, query.text))
        if not any(query[1:]):
            return allowed
        suitable = satisfying(query, self._inverted, self.texts)
        return suitable if allowed is None else suitable & allowed

    def _read(
        self, typed: str, allowed: np.ndarray | None, plain: bool
    ) -> tuple[QueryWords, ScoreParts]:
        query, inverted = Query(typed) if plain else parse_query(typed), self._inverted
        weights, allowed = inverted.weigh_raw([query.text]), self._narrowed(query, allowed)
        return QueryWords(inverted, query.text), ScoreParts(inverted.tables, weights, allowed)

    def _hits(self, query: str, k: int, allowed: np.ndarray | None, plain: bool) -> list[Hit]:
        words, parts = self._read(query, allowed, plain)
        scores, rows = best_documents(parts.tables, parts.query, min(k, len(self)), parts.allowed)
        hits = []
        for at, row in enumerate(rows[rows >= 0].tolist()):
            text, cells = self.texts[row], {name: c[row] for name, c in self.columns.items()}
            matches, passage, marks = words.evidence(parts, row, text)
            found = at + 1, self.ids[row], float(scores[0, at]), matches, text, cells
            hits.append(Hit(*found, row, self.titles[row], passage, marks))
        return hits


def save_index(path: PathLike, index: SearchIndex, sources: Sources = ()) -> None:
    """Write `index` as a file that is no more readable than the `sources` it was made from."""
    check_replaceable(path, _FORMAT[0])
    header, arrays = index._inverted.stored()
    for number, column in enumerate([index.texts, index.ids, *index.columns.values()]):
        arrays |= {f"column_{number}_data": column.data, f"column_{number}_starts": column.starts}
    arrays |= {"titles_data": index.titles.data, "titles_starts": index.titles.starts}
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
        titles = TextColumn.from_stored(arrays, "titles", len(inverted))
        return SearchIndex(str(header["method"]), cells[0], cells[1], titles, columns, inverted)


def indexing(method: str, vectors: Any, encoder: PathLike | None, language: str | None) -> Any:
    """Return the retriever of this name, if an index file can hold it and it suits the rest."""
    from termwise.methods.registry import retriever_named
    from termwise.methods.soft_bm25 import WITH_ENCODER, SoftBm25

    refuse_former_name(method, "search")
    retriever: Any = None
    with suppress(InputError):
        retriever = retriever_named(method)
    if not getattr(retriever, "indexes", False):
        raise InputError(f"no index holds the method {method!r}; take {_INDEXING}")
    if encoder is not None:
        if not isinstance(retriever, SoftBm25):
            raise InputError(f"{method} takes no encoder")
        if vectors is not None and not (isinstance(vectors, str) and vectors == encoder):
            raise InputError("an encoder gives the word vectors too, so give no other vectors")
        if not is_encoder(encoder):
            raise InputError(
                f"{encoder!s:.80}: no encoder. Name minilm, a model on the Hugging Face hub, or a "
                "folder with tokenizer.json; a file of word vectors goes under `vectors`."
            )
        retriever = retriever.but(needs=WITH_ENCODER.needs)
    elif retriever.needs.passages:
        raise InputError(f"{method} needs an encoder")
    elif retriever.needs.vectors == ("required" if vectors is None else "none"):
        raise InputError(f"{method} {'needs' if vectors is None else 'takes no'} word vectors")
    return retriever.but(
        language=None if language is None else Stems.for_language(language).language
    )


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


def _cells(values: Any) -> list[str]:
    is_several = isinstance(values, Iterable) and not isinstance(values, str)
    return list(map(_cell, values if is_several else [values]))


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
