"""One retriever on one collection. The measures are trec_eval's, through ir-measures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from time import process_time
from typing import Any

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
from termwise.methods.contract import Context, Index, Retriever, Setting, setting_text
from termwise.methods.search_index import word_vectors
from termwise.methods.stem_counts import OverStems
from termwise.text.corpus import Texts
from termwise.text.scanning import scanned
from termwise.text.stems import TOKENIZER

DEPTH, _TUNING_DEPTH = 1000, 10
MEASURES = {
    "ndcg_10": ir_measures.nDCG @ 10,
    "map": ir_measures.AP,
    "recall_100": ir_measures.R @ 100,
}

Ranking = tuple[Sequence[np.ndarray], Sequence[np.ndarray]]  # scores and indices, for each query


@dataclass(frozen=True, eq=False)
class SearchTask:
    """A retriever sees the documents and the queries' texts, never the judgements."""

    collection: Collection
    judged: Judgements
    build: Callable[[Setting], Index]

    @classmethod
    def load(
        cls, retriever: Retriever, paths: Mapping[str, str], settings: Mapping[str, Any]
    ) -> "SearchTask":
        collection, encode, source = load_collection(paths["collection"]), None, None
        documents = _texts(list(collection.documents.values()))
        if "vectors" in paths:
            source = load_embedding(paths["vectors"])
        if "encoded" in paths:
            encode = _with_passages(load_encoded(paths["encoded"]), collection)
        if isinstance(retriever, OverStems) and not retriever.language:
            retriever = retriever.but(language=collection.language)
        vectors = word_vectors(retriever, source and (source.encoder or source), documents)
        context = Context(settings["seed"], vectors=vectors, settings=retriever.grid, encode=encode)
        return cls(
            collection, collection.parts[settings["part"]], retriever.prepare(documents, context)
        )

    @cached_property
    def ids(self) -> list[str]:
        return list(self.collection.documents)

    @cached_property
    def candidates(self) -> list[np.ndarray]:
        row_of = {id: row for row, id in enumerate(self.ids)}
        return [np.array([row_of[id] for id in own]) for own in self.judged.values()]

    @cached_property
    def self_rows(self) -> np.ndarray:
        """For each query, the row of the document that it is and must not find, or else -1."""
        queries, documents = self.collection.queries, self.collection.documents
        row_of = {id: row for row, id in enumerate(self.ids)}
        rows = np.full(len(self.judged), -1)
        for at, (id, grades) in enumerate(self.judged.items()):
            is_answer = grades.get(id, 0) > 0
            if id in documents and not is_answer and is_same_text(queries[id], documents[id]):
                rows[at] = row_of[id]
        return rows

    @cached_property
    def queries(self) -> Texts:
        return _texts([self.collection.queries[id] for id in self.judged])

    def rank(self, setting: Setting, depth: int = DEPTH) -> Ranking:
        queries, with_self = self.queries, depth + int(self.self_rows.max() >= 0)
        k = len(self.ids) if self.collection.reranking else min(with_self, len(self.ids))
        scores, indices = map(np.asarray, self.build(setting).search(queries, k))
        is_whole = (
            indices.ndim == 2 and scores.shape == indices.shape and len(scores) == len(queries)
        )
        if (
            not is_whole
            or indices.dtype.kind not in "iu"
            or indices.max(initial=0) >= len(self.ids)
        ):
            raise InputError("`search` must return scores and document indices, a row per query")
        if not np.isfinite(scores[indices >= 0]).all():
            raise InputError("`search` returned a score that is NaN or infinite")
        if not self.collection.reranking:
            is_self = indices == self.self_rows[:, None]
            scores, indices = without_hits(scores, indices, is_self, depth)
            return list(scores), list(indices)
        # A candidate that the method does not find ties with the worst, or at 0.
        table = np.full((len(queries), len(self.ids) + 1), scores[indices >= 0].min(initial=0.0))
        np.put_along_axis(table, indices, scores, 1)
        rows = [
            own[np.argsort(-row[own], kind="stable")]
            for row, own in zip(table, self.candidates, strict=True)
        ]
        return [row[own] for row, own in zip(table, rows, strict=True)], rows

    def run(self, ranking: Ranking, name: str) -> str:
        return run_lines(list(self.judged), self.ids, *ranking, name)

    def given_run(self) -> str:
        """Of a reranking task's documents as they came."""
        return self.run(
            ([-np.arange(len(own)) for own in self.candidates], self.candidates), "given"
        )

    def measured(self, run: str) -> dict[str, np.ndarray]:
        """Each measure for each query. One without hits, or with nothing relevant, counts as 0."""
        qrels = {
            run_id(query): {run_id(id): int(grade) for id, grade in own.items()}
            for query, own in self.judged.items()
        }
        found = {measure: dict.fromkeys(qrels, 0.0) for measure in MEASURES.values()}
        for own in (
            ir_measures.iter_calc(list(found), qrels, ir_measures.read_trec_run(run)) if run else ()
        ):
            found[own.measure][own.query_id] = own.value
        return {name: np.array([*found[measure].values()]) for name, measure in MEASURES.items()}


def _with_passages(encoded: Encoded, collection: Collection) -> Encode:
    """Return what looks up passages and queries, and encodes any other texts that it is given."""
    texts = collection.passages_and_queries()
    known, look_up = set(texts), encoded.looking_up(texts)
    return lambda some: (look_up if known.issuperset(some) else passage_reader(MINILM))(some)


def _texts(raw: list[str]) -> Texts:
    return replace(scanned(raw, TOKENIZER), raw=raw)


def tune(retriever: Retriever, task: SearchTask) -> Results:
    results = Results()
    for setting in retriever.grid:
        value = task.measured(task.run(task.rank(setting, _TUNING_DEPTH), "tuning"))[
            "ndcg_10"
        ].mean()
        results.add("tuning", setting=setting_text(setting), ndcg_10=value)
    return results


def chosen_setting(retriever: Retriever, paths: Mapping[str, str]) -> Setting:
    """The one with the best mean nDCG@10 over the tuning tasks; without any, the first."""
    tried = [
        load_results(path)["tuning"] for key, path in paths.items() if key.startswith("tuning")
    ]
    totals = np.sum([[row["ndcg_10"] for row in rows] for rows in tried], axis=0)
    return retriever.grid[int(np.argmax(totals))]


def run_search(
    task: SearchTask, setting: Setting, settings: Mapping[str, Any]
) -> tuple[Results, str]:
    """The results, and the TREC run that they are measured on."""
    results, start = Results(), process_time()
    ranking = task.rank(setting)
    sizes = {"documents": len(task.ids), "queries": len(task.judged)}
    results.add(
        "searches", setting=setting_text(setting), **sizes, seconds=round(process_time() - start, 3)
    )
    run = task.run(ranking, settings["name"])
    if settings["graded_pairs"]:
        from scipy.stats import spearmanr

        grades = [grade for own in task.judged.values() for grade in own.values()]
        _add_score(results, "spearman", spearmanr(np.concatenate(ranking[0]), grades).statistic)
        return results, run
    values = task.measured(run)
    for name, own in values.items():
        _add_score(results, name, own.mean())
    if task.collection.reranking:
        values["given_map"] = task.measured(task.given_run())["map"]
    by_query = {name: encode_scores(scores) for name, scores in values.items()}
    if sources := task.collection.sources:
        written_from = [sources[id] for id in task.judged]
        by_query["source"] = encode(np.unique(written_from, return_inverse=True)[1])
    results.add("predictions", seed=0, **by_query)
    return results, run


def _add_score(results: Results, metric: str, value: float) -> None:
    results.add("scores", seed=0, split="test", metric=metric, value=value, status="ok")
