"""Search in Python, and index files. docs/formats.md describes the format."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    # Only building an index imports these, so that opening one stays quick.
    from termwise.methods.contract import Retriever
    from termwise.methods.vectors import VectorSource

DEFAULT = "soft_bm25"
_FORMAT = ("search index", 2)
_INDEXING_METHODS = "soft_bm25, soft_bm25_no_feedback, bm25_stems, tfidf or scm_stems"

# By column, the value that a hit must have, or a list of the values that it may have.
Where = Mapping[str, object] | None


@dataclass(frozen=True, eq=False, repr=False)
class SearchIndex:
    """An index holds documents, ready to be searched. `build` or `load_index` makes one.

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
        vectors: "VectorSource | None" = None,
        encoder: PathLike | None = None,
        language: str | None = None,
        ids: Iterable[object] | None = None,
        titles: Iterable[object] | None = None,
        columns: Mapping[str, Iterable[object]] | None = None,
        threads: int = 1,
    ) -> "SearchIndex":
        """Return an index of raw texts. Without `vectors` or an `encoder`, it ranks by BM25.

        `vectors` is a path, a name such as `minilm`, or gensim's `KeyedVectors`. An `encoder`, such
        as `minilm`, gives the word vectors and also reads each passage. `language` names a Snowball
        stemmer or is `none`; by default it is found from the texts. `ids`, which count from 1 by
        default, `titles` and `columns` are kept as text, and not searched.
        """
        from termwise.methods.contract import Context
        from termwise.methods.soft_bm25 import SoftBm25

        retriever = indexing(method, vectors, encoder, language)
        raw = _listed("texts", texts)
        if not raw:
            raise InputError("there is no text to index")
        id_column = _text_column(range(1, len(raw) + 1) if ids is None else ids)
        title_column = _text_column([""] * len(raw) if titles is None else titles)
        named_columns = {}
        if columns is not None:
            named_columns = {str(name): _text_column(cells) for name, cells in columns.items()}
        kept_columns = id_column, title_column, *named_columns.values()
        if any(len(column) != len(raw) for column in kept_columns):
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
        assert isinstance(inverted, InvertedIndex)
        return cls(method, TextColumn.of(raw), id_column, title_column, named_columns, inverted)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def language(self) -> str:
        """Return the name of its stemmer, or `none`."""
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
        unmatched = np.flatnonzero(indices[:, 0] < 0)
        if len(unmatched):
            more = f" (and {len(unmatched) - 1:,} more)" if len(unmatched) > 1 else ""
            warnings.warn(f"no text matches {raw[unmatched[0]]!r:.80}{more}", stacklevel=2)
        padding = (0, 0), (0, k - indices.shape[1])
        return np.pad(scores, padding), np.pad(indices, padding, constant_values=-1)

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
        """Return the query's words that no document holds, and that are like no word of one."""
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
        """Return scores and indices of the `allowed` documents, each queries × at most k."""
        tables = self._inverted.tables
        k = min(k, len(self))
        parsed_queries = list(map(Query if plain else parse_query, queries))
        weights = self._inverted.weigh_raw([query.text for query in parsed_queries])
        scores, indices = best_documents(tables, weights, k, allowed)
        for row, query in enumerate(parsed_queries):
            suitable = self._narrowed(query, allowed)
            if suitable is not allowed:
                # A query that filters the documents further is searched again, by itself.
                weights = self._inverted.weigh_raw([query.text])
                query_scores, query_indices = best_documents(tables, weights, k, suitable)
                scores[row] = query_scores[0]
                indices[row] = query_indices[0]
        return scores, indices

    def _narrowed(self, query: Query, allowed: np.ndarray | None) -> np.ndarray | None:
        """Return which of the `allowed` documents suit the query's phrases and minus signs."""
        inverted = self._inverted
        if inverted.stems.has_forms and inverted.query_terms.is_common_phrase(query.text):
            query = query._replace(phrases=(*query.phrases, query.text))
        if not (query.phrases or query.unwanted_phrases or query.unwanted_words):
            return allowed
        suitable = satisfying(query, inverted, self.texts)
        return suitable if allowed is None else suitable & allowed

    def _read(
        self, typed: str, allowed: np.ndarray | None, plain: bool
    ) -> tuple[QueryWords, ScoreParts]:
        """Return a query's words, and what splits a document's score among them."""
        inverted = self._inverted
        query = Query(typed) if plain else parse_query(typed)
        weights = inverted.weigh_raw([query.text])
        allowed = self._narrowed(query, allowed)
        return QueryWords(inverted, query.text), ScoreParts(inverted.tables, weights, allowed)

    def _hits(self, query: str, k: int, allowed: np.ndarray | None, plain: bool) -> list[Hit]:
        words, parts = self._read(query, allowed, plain)
        scores, rows = best_documents(parts.tables, parts.query, min(k, len(self)), parts.allowed)
        hits = []
        for place, row in enumerate(rows[rows >= 0].tolist()):
            text = self.texts[row]
            matches, passage, marks = words.evidence(parts, row, text)
            hit = Hit(
                rank=place + 1,
                id=self.ids[row],
                score=float(scores[0, place]),
                matches=matches,
                text=text,
                columns={name: column[row] for name, column in self.columns.items()},
                row=row,
                title=self.titles[row],
                passage=passage,
                marks=marks,
            )
            hits.append(hit)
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
    """Return the index that `termwise index` or `SearchIndex.save` wrote, read whole."""
    header, arrays = load_arrays(path, *_FORMAT)
    with reading(path, _FORMAT[0]):
        try:
            migrate(header, arrays)
            inverted = InvertedIndex.from_stored(header, arrays)
        except InputError as error:
            raise ValueError(str(error).removeprefix(f"{path}: damaged: ")) from None
        names = list(map(str, header["columns"]))
        texts, ids, *further = [
            TextColumn.from_stored(arrays, f"column_{number}", len(inverted))
            for number in range(2 + len(names))
        ]
        columns = dict(zip(names, further, strict=True))
        titles = TextColumn.from_stored(arrays, "titles", len(inverted))
        return SearchIndex(str(header["method"]), texts, ids, titles, columns, inverted)


def indexing(
    method: str, vectors: "VectorSource | None", encoder: PathLike | None, language: str | None
) -> "Retriever":
    """Return the named retriever. Refuse one that no index holds, or that suits no such input."""
    from termwise.methods.registry import retriever_named
    from termwise.methods.soft_bm25 import WITH_ENCODER, SoftBm25

    refuse_former_name(method, "search")
    retriever = None
    with suppress(InputError):
        retriever = retriever_named(method)
    if retriever is None or not getattr(retriever, "indexes", False):
        raise InputError(f"no index holds the method {method!r}; take {_INDEXING_METHODS}")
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
    elif vectors is None and retriever.needs.vectors == "required":
        raise InputError(f"{method} needs word vectors")
    elif vectors is not None and retriever.needs.vectors == "none":
        raise InputError(f"{method} takes no word vectors")
    if language is not None:
        language = Stems.for_language(language).language
    return retriever.but(language=language)


def word_vectors(
    retriever: "Retriever", source: "VectorSource | None", documents: Texts, threads: int = 1
) -> Embedding | None:
    """Return the source's word vectors for these documents.

    An encoder gives only its own words here. It is asked for the others later, once it is known
    which are wanted.
    """
    from termwise.algorithms.embeddings.encoded_words import EncodedWords
    from termwise.methods.vectors import vectors_for

    is_lazy = is_encoder(source) or isinstance(source, EncodedWords)
    return vectors_for(retriever, source, () if is_lazy else documents.terms, threads)


def _text_column(values: Iterable[object]) -> TextColumn:
    return TextColumn.of(list(map(_cell, values)))


def _cell(value: object) -> str:
    """Return a value as text, and a missing one as empty text."""
    return "" if value is None or (isinstance(value, float) and np.isnan(value)) else str(value)


def _cells(values: object) -> list[str]:
    """Return one value, or each of several, as text."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return list(map(_cell, values))
    return [_cell(values)]


def _listed(name: str, texts: Iterable[str]) -> list[str]:
    """Return the argument of this name as a list, and refuse anything but one column of texts."""
    if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        raise InputError(f"{name} must be a list of texts, not one {type(texts).__name__}")
    if getattr(texts, "ndim", 1) != 1:
        raise InputError(f"{name} must be one column of texts, not a table")
    raw = list(texts)
    for row, text in enumerate(raw):
        if not isinstance(text, str):
            raise InputError(f"{name}[{row}] is {text!r:.40}, not a text")
    return raw
