"""The cached files of one kNN experiment on one task."""

from dataclasses import dataclass, replace
from typing import Any

from termwise.experiments.config.experiments import Knn
from termwise.experiments.neighbors.embedding_plan import (
    TRAINING_PART,
    embedding_path,
    trained_entry,
)
from termwise.experiments.plan import CACHE, Plan
from termwise.methods.contract import Retriever


def role_of(retriever: Retriever) -> str | None:
    """The experiment's key that names its vectors."""
    if retriever.needs.vectors == "none":
        return None
    return "quantized" if retriever.needs.one_bit else "embedding"


def retriever_of(plan: Plan, name: str) -> tuple[Retriever, dict[str, Any]]:
    method, address = plan.method(name)
    return method.retriever, address  # type: ignore[attr-defined]


def in_blocks(retriever: Retriever) -> bool:
    return retriever.needs.sampling and len(retriever.grid) == 1


def differs_by_split(plan: Plan, experiment: Knn, name: str) -> bool:
    """Whether each split has its own job: else one job shares its matrices among all."""
    retriever, _ = retriever_of(plan, name)
    role = role_of(retriever)
    entry = trained_entry(plan, getattr(experiment, role)) if role else None
    sources = experiment.vocabulary, entry and entry.corpus
    return TRAINING_PART in sources or in_blocks(retriever)


@dataclass(frozen=True)
class Jobs:
    """Word-level files of a vocabulary that all tasks share need no `splits`."""

    plan: Plan
    experiment: Knn
    splits: str = ""
    run: int = 0  # of the embeddings' training

    @property
    def seeds(self) -> list[int]:
        return self.plan[self.splits]["seeds"] if self.splits else [0]

    def apart(self) -> list["Jobs"]:
        """Each split's own. They do not depend on how many others there are."""
        settings = [self.plan[self.splits] | {"seeds": [seed]} for seed in self.seeds]
        return [replace(self, splits=self.plan.key(f"{self.task}-1x", own)) for own in settings]

    def by_run(self, *methods: str) -> list[tuple["Jobs", dict[str, int]]]:
        """The jobs of each training run that these methods have, and the column that tells it."""
        if not {*methods} & {*self.experiment.retrained}:
            return [(self, {})]
        runs = range(self.plan.config.training_runs)
        return [(replace(self, run=run), {"training_run": run}) for run in runs]

    def path(self, folder: str, label: str, suffix: str = "json.gz", /, **settings: Any) -> str:
        return f"{CACHE}/{folder}/{self.plan.key(label, settings)}.{suffix}"

    @property
    def task(self) -> str:
        return self.plan[self.splits]["task"]

    def vocabulary(self) -> str:
        source = self.experiment.vocabulary
        if source != TRAINING_PART:
            return self.path(
                "vocabularies", source, "npz", inputs={"corpus": self.plan.corpus(source)}
            )
        seed = self.seeds[0]
        return self.path(
            "vocabularies", f"{self.task}-{seed}", "npz", inputs=self._data(), seed=seed
        )

    def documents(self) -> dict[str, str]:
        return {**self._data(), "vocabulary": self.vocabulary()}

    def embedding(self, role: str | None) -> str:
        name = getattr(self.experiment, str(role))
        return embedding_path(self.plan, name, self.splits, self.seeds[0], self.run)

    def words(self, role: str | None) -> dict[str, str]:
        return {"embedding": self.embedding(role), "vocabulary": self.vocabulary()}

    def neighbors(self, method: str) -> str:
        retriever, _ = retriever_of(self.plan, method)
        role, transform = role_of(retriever), retriever.transform
        inputs, limit = self.words(role), max(self.experiment.limit)
        label = f"{stem(inputs['embedding'], transform)}-C{limit}"
        return self.path(
            "term_neighbors", label, "npz", inputs=inputs, transform=transform, limit=limit
        )

    def matrices(self, method: str) -> str:
        """They depend on no document, so the tasks that share a vocabulary share them too."""
        inputs = {"neighbors": self.neighbors(method), "vocabulary": self.vocabulary()}
        grid = self._grid(retriever_of(self.plan, method)[0])
        return self.path(
            "orthogonalize", stem(inputs["neighbors"]), "npz", inputs=inputs, grid=grid
        )

    def _grid(self, retriever: Retriever) -> dict[str, list[object]]:
        return {name: getattr(self.experiment, name) for name in retriever.parameters}

    def result(self, method: str) -> str:
        retriever, address = retriever_of(self.plan, method)
        inputs = self.documents() | {"texts": self.plan.texts(self.splits)}
        label, metric = f"{self.task}-{method}", self.plan.config.metric
        if retriever.needs.neighbors:
            inputs["neighbors"] = self.neighbors(method)
            inputs["matrices"] = self.matrices(method)
        elif role := role_of(retriever):
            inputs["embedding"] = self.embedding(role)
        if in_blocks(retriever):
            return self._wmd(label, inputs, dict(address))
        grid = self._grid(retriever)
        settings = {"grid": grid, "seeds": self.seeds, "k": self.experiment.k, "metric": metric}
        return self.path("knn", label, inputs=inputs, **address, **settings)

    def _wmd(self, label: str, inputs: dict[str, str], settings: dict[str, Any]) -> str:
        (seed,), ks, count = self.seeds, self.experiment.k, self.experiment.wmd_blocks
        settings |= {"seed": seed, "depth": max(ks), "cap": self.plan.config.wmd_cap}
        blocks = [
            self.path(
                "wmd_blocks",
                f"{label}-{i}",
                "npz",
                inputs=inputs,
                block=i,
                blocks=count,
                **settings,
            )
            for i in range(count)
        ]
        joined, metric = {**self.documents(), "blocks": blocks}, self.plan.config.metric
        return self.path("wmd", label, inputs=joined, seed=seed, k=ks, metric=metric)

    def _data(self) -> dict[str, str]:
        splits = f"{CACHE}/splits/{self.splits}.npz"
        return {"corpus": self.plan[self.splits]["corpus"], "splits": splits}


def stem(embedding: str, transform: str | None = None) -> str:
    """The readable part of an embedding's file name."""
    label = embedding.rpartition("/")[2].rpartition("-")[0]
    return f"{label}-{transform}" if transform else label
