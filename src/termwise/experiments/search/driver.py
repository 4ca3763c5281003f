"""One retriever on one collection. The measures are trec_eval's, through ir-measures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from time import process_time

import ir_measures
import numpy as np

from termwise.algorithms.embeddings.encoder import (
    MINILM,
    Encode,
    Encoded,
    load_encoded,
    passage_reader,
)
from termwise.algorithms.embeddings.store import load_embedding
from termwise.core.errors import InputError
from termwise.datasets.collection import Collection, Judgements, load_collection
from termwise.datasets.self_hits import is_same_text, without_hits
from termwise.datasets.trec_runs import run_id, run_lines
from termwise.experiments.cells import encode, encode_scores
from termwise.experiments.results import Results, load_results
from termwise.experiments.search.settings import SearchSettings
from termwise.methods.contract import Context, Index, Retriever, Setting, setting_text
from termwise.methods.search_index import word_vectors
from termwise.methods.stem_counts import OverStems
from termwise.text.corpus import Texts
from termwise.text.scanning import scanned
from termwise.text.stems import TOKENIZER

DEPTH = 1000  # how many documents are ranked for each query
_TUNING_DEPTH = 10
MEASURES = {
    "ndcg_10": ir_measures.nDCG @ 10,
    "map": ir_measures.AP,
    "recall_100": ir_measures.R @ 100,
}

Ranking = tuple[Sequence[np.ndarray], Sequence[np.ndarray]]  # scores and indices, for each query


@dataclass(frozen=True, eq=False)
class SearchTask:
    """A collection, the judgements of one part of its queries, and a retriever prepared for it.

    The retriever sees the documents and the queries' texts, never the judgements.
    """

    collection: Collection
    judged: Judgements  # for each query's id, the grades of documents by their id
    build: Callable[[Setting], Index]

    @classmethod
    def load(
        cls, retriever: Retriever, paths: Mapping[str, str], settings: SearchSettings
    ) -> "SearchTask":
        """Return the task in a job's input files, whose `paths` go by their names in the rule."""
        collection = load_collection(paths["collection"])
        documents = _texts(list(collection.documents.values()))
        embedding = load_embedding(paths["vectors"]) if "vectors" in paths else None
        encode = None
        if "encoded" in paths:
            encode = _with_passages(load_encoded(paths["encoded"]), collection)
        if isinstance(retriever, OverStems) and not retriever.language:
            retriever = retriever.but(language=collection.language)
        # Vectors that came from an encoder are made anew by it, for this collection's words.
        source = embedding.encoder if embedding and embedding.encoder else embedding
        vectors = word_vectors(retriever, source, documents)
        context = Context(settings["seed"], vectors=vectors, settings=retriever.grid, encode=encode)
        build = retriever.prepare(documents, context)
        return cls(collection, collection.parts[settings["part"]], build)

    @cached_property
    def ids(self) -> list[str]:
        """Return the id of the document in each row."""
        return list(self.collection.documents)

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {document_id: row for row, document_id in enumerate(self.ids)}

    @cached_property
    def candidates(self) -> list[np.ndarray]:
        """Return the rows of each query's judged documents, which a reranking task orders."""
        return [
            np.array([self._row_of[document_id] for document_id in grades])
            for grades in self.judged.values()
        ]

    @cached_property
    def self_rows(self) -> np.ndarray:
        """Return, for each query, the row of the document that it is and must not find, or -1."""
        queries = self.collection.queries
        documents = self.collection.documents
        rows = np.full(len(self.judged), -1)
        for position, (query_id, grades) in enumerate(self.judged.items()):
            answers_itself = grades.get(query_id, 0) > 0
            if query_id not in documents or answers_itself:
                continue
            if is_same_text(queries[query_id], documents[query_id]):
                rows[position] = self._row_of[query_id]
        return rows

    @cached_property
    def queries(self) -> Texts:
        """Return the texts of the judged queries, in the order of the judgements."""
        return _texts([self.collection.queries[query_id] for query_id in self.judged])

    def rank(self, setting: Setting, depth: int = DEPTH) -> Ranking:
        """Return each query's best `depth` documents, or all of its candidates, best first."""
        if self.collection.reranking:
            return self._reranked(*self._search(setting, len(self.ids)))
        # One more hit makes up for a query that finds itself.
        k = depth + 1 if self.self_rows.max() >= 0 else depth
        scores, indices = self._search(setting, min(k, len(self.ids)))
        is_self = indices == self.self_rows[:, None]
        scores, indices = without_hits(scores, indices, is_self, depth)
        return list(scores), list(indices)

    def _search(self, setting: Setting, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the retriever's scores and rows, each queries × at most k, if they make sense."""
        scores, indices = map(np.asarray, self.build(setting).search(self.queries, k))
        has_row_per_query = (
            indices.ndim == 2 and scores.shape == indices.shape and len(scores) == len(self.queries)
        )
        if (
            not has_row_per_query
            or indices.dtype.kind not in "iu"
            or indices.max(initial=0) >= len(self.ids)
        ):
            raise InputError("`search` must return scores and document indices, a row per query")
        if not np.isfinite(scores[indices >= 0]).all():
            raise InputError("`search` returned a score that is NaN or infinite")
        return scores, indices

    def _reranked(self, scores: np.ndarray, indices: np.ndarray) -> Ranking:
        """Return each query's candidates, ordered by their scores in a search of all documents."""
        # A candidate that the method does not find ties with the worst, or at 0.
        lowest = scores[indices >= 0].min(initial=0.0)
        # The spare last column takes the index -1, which stands for no match.
        all_scores = np.full((len(self.queries), len(self.ids) + 1), lowest)
        np.put_along_axis(all_scores, indices, scores, 1)
        ranked_scores = []
        ranked_rows = []
        for query_scores, candidates in zip(all_scores, self.candidates, strict=True):
            rows = candidates[np.argsort(-query_scores[candidates], kind="stable")]
            ranked_scores.append(query_scores[rows])
            ranked_rows.append(rows)
        return ranked_scores, ranked_rows

    def run(self, ranking: Ranking, name: str) -> str:
        """Return the ranking as the text of a TREC run file, with `name` as its tag."""
        return run_lines(list(self.judged), self.ids, *ranking, name)

    def given_run(self) -> str:
        """Return the TREC run that leaves a reranking task's candidates in their given order."""
        falling_scores = [-np.arange(len(rows)) for rows in self.candidates]
        return self.run((falling_scores, self.candidates), "given")

    def measured(self, run: str) -> dict[str, np.ndarray]:
        """Return each measure's value for each query. Without a relevant hit, a query scores 0."""
        qrels = {
            run_id(query): {run_id(document): int(grade) for document, grade in grades.items()}
            for query, grades in self.judged.items()
        }
        values = {measure: dict.fromkeys(qrels, 0.0) for measure in MEASURES.values()}
        if run:
            for score in ir_measures.iter_calc(list(values), qrels, ir_measures.read_trec_run(run)):
                values[score.measure][score.query_id] = score.value
        return {name: np.array([*values[measure].values()]) for name, measure in MEASURES.items()}


def _with_passages(encoded: Encoded, collection: Collection) -> Encode:
    """Return what looks up passages and queries, and encodes any other texts that it is given."""
    stored_texts = collection.passages_and_queries()
    look_up = encoded.looking_up(stored_texts)
    stored = set(stored_texts)

    def encode_texts(texts: Sequence[str]) -> np.ndarray:
        return look_up(texts) if stored.issuperset(texts) else passage_reader(MINILM)(texts)

    return encode_texts


def _texts(raw: list[str]) -> Texts:
    return replace(scanned(raw, TOKENIZER), raw=raw)


def tune(retriever: Retriever, task: SearchTask) -> Results:
    """Return the table `tuning`, with the mean nDCG@10 of each of the retriever's settings."""
    results = Results()
    for setting in retriever.grid:
        run = task.run(task.rank(setting, _TUNING_DEPTH), "tuning")
        ndcg = task.measured(run)["ndcg_10"].mean()
        results.add("tuning", setting=setting_text(setting), ndcg_10=ndcg)
    return results


def chosen_setting(retriever: Retriever, paths: Mapping[str, str]) -> Setting:
    """Return the setting with the best mean nDCG@10 in the `tuning` inputs, or else the first."""
    rows_by_task = [
        load_results(path)["tuning"] for name, path in paths.items() if name.startswith("tuning")
    ]
    totals = np.sum([[row["ndcg_10"] for row in rows] for rows in rows_by_task], axis=0)
    return retriever.grid[int(np.argmax(totals))]


def run_search(task: SearchTask, setting: Setting, settings: SearchSettings) -> tuple[Results, str]:
    """Return the results of one search of all queries, and the TREC run that they measure."""
    results = Results()
    start = process_time()
    ranking = task.rank(setting)
    results.add(
        "searches",
        setting=setting_text(setting),
        documents=len(task.ids),
        queries=len(task.judged),
        seconds=round(process_time() - start, 3),
    )
    run = task.run(ranking, settings["name"])
    if settings["graded_pairs"]:
        from scipy.stats import spearmanr

        similarities = np.concatenate(ranking[0])
        ratings = [grade for grades in task.judged.values() for grade in grades.values()]
        _add_score(results, "spearman", spearmanr(similarities, ratings).statistic)
        return results, run
    scores_by_measure = task.measured(run)
    for name, scores in scores_by_measure.items():
        _add_score(results, name, scores.mean())
    if task.collection.reranking:
        scores_by_measure["given_map"] = task.measured(task.given_run())["map"]
    cells = {name: encode_scores(scores) for name, scores in scores_by_measure.items()}
    if sources := task.collection.sources:
        written_from = [sources[query_id] for query_id in task.judged]
        cells["source"] = encode(np.unique(written_from, return_inverse=True)[1])
    results.add("predictions", seed=0, **cells)
    return results, run


def _add_score(results: Results, metric: str, value: float) -> None:
    results.add("scores", seed=0, split="test", metric=metric, value=value, status="ok")
