"""The cached files of one kNN experiment on one task."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from termwise.experiments.neighbors.embedding_plan import (
    TRAINING_PART,
    embedding_path,
    trained_entry,
)
from termwise.experiments.neighbors.methods import METHODS
from termwise.experiments.neighbors.parameters import GRIDS
from termwise.experiments.plan import CACHE, Plan

Experiment = Mapping[str, Any]


def differs_by_split(plan: Plan, experiment: Experiment, method: str) -> bool:
    """Whether each split has its own job: else one job shares its matrices among all."""
    role = METHODS[method].role
    entry = trained_entry(plan, experiment[role]) if role else None
    sources = experiment["vocabulary"], entry and entry["corpus"]
    return TRAINING_PART in sources or METHODS[method].measure == "wmd"


@dataclass(frozen=True)
class Jobs:
    """Word-level files of a vocabulary that all tasks share need no `splits`."""

    plan: Plan
    experiment: Experiment
    splits: str = ""
    seeds: tuple[int, ...] = (0,)

    def path(self, folder: str, label: str, suffix: str = "json.gz", /, **settings: Any) -> str:
        return f"{CACHE}/{folder}/{self.plan.key(label, settings)}.{suffix}"

    @property
    def task(self) -> str:
        return self.plan[self.splits]["task"]

    def vocabulary(self) -> str:
        source = self.experiment["vocabulary"]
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
        return embedding_path(self.plan, self.experiment[str(role)], self.splits, self.seeds[0])

    def words(self, role: str | None) -> dict[str, str]:
        return {"embedding": self.embedding(role), "vocabulary": self.vocabulary()}

    def neighbors(self, method: str) -> str:
        _, _, _, role, transform = METHODS[method]
        inputs, limit = self.words(role), max(self.experiment["limit"])
        label = f"{stem(inputs['embedding'], transform)}-C{limit}"
        return self.path(
            "term_neighbors", label, "npz", inputs=inputs, transform=transform, limit=limit
        )

    def result(self, method: str) -> str:
        _, measure, weights, role, transform = METHODS[method]
        inputs, label = self.documents(), f"{self.task}-{method}"
        settings: dict[str, Any] = {"weights": weights, "transform": transform}
        if measure == "sparse":
            inputs["neighbors"] = self.neighbors(method)
        elif role:
            inputs["embedding"] = self.embedding(role)
        if measure == "wmd":
            return self._wmd(label, inputs, settings)
        grid = {name: self.experiment[name] for name in GRIDS.get(measure, ())}
        settings |= {"measure": measure, "grid": grid, "seeds": list(self.seeds)}
        return self.path("knn", label, inputs=inputs, k=self.experiment["k"], **settings)

    def _wmd(self, label: str, inputs: dict[str, str], settings: dict[str, Any]) -> str:
        (seed,), ks, count = self.seeds, self.experiment["k"], self.experiment["wmd_blocks"]
        settings |= {"seed": seed, "depth": max(ks), "cap": self.plan.config["wmd_cap"]}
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
        return self.path(
            "wmd", label, inputs={**self.documents(), "blocks": blocks}, seed=seed, k=ks
        )

    def _data(self) -> dict[str, str]:
        splits = f"{CACHE}/splits/{self.splits}.npz"
        return {"corpus": self.plan[self.splits]["corpus"], "splits": splits}


def stem(embedding: str, transform: str | None = None) -> str:
    """The readable part of an embedding's file name."""
    label = embedding.rpartition("/")[2].rpartition("-")[0]
    return f"{label}-{transform}" if transform else label
