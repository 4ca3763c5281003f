"""The cached files of one kNN experiment on one task."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from termwise.experiments.config.experiments import Knn
from termwise.experiments.inputs import retriever_of
from termwise.experiments.neighbors.embedding_plan import (
    TRAINING_PART,
    embedding_path,
    trained_entry,
)
from termwise.experiments.neighbors.settings import BlockSettings, KnnSettings, VoteSettings
from termwise.experiments.plan import CACHE, Plan
from termwise.methods.contract import Retriever


def role_of(retriever: Retriever) -> str | None:
    """Return the experiment's key that names the retriever's vectors, or None if it needs none."""
    if retriever.needs.vectors == "none":
        return None
    return "quantized" if retriever.needs.one_bit else "embedding"


def named_retriever(plan: Plan, name: str) -> Retriever:
    """Return the retriever that has this name among a `knn` experiment's methods."""
    method, _ = plan.method(name)
    return retriever_of(method)


def _runs_in_blocks(retriever: Retriever) -> bool:
    """Return whether jobs divide its queries among them: it is slow, and has nothing to tune."""
    return retriever.needs.sampling and len(retriever.grid) == 1


def differs_by_split(plan: Plan, experiment: Knn, name: str) -> bool:
    """Return whether the method has a job for each split. Else one job shares its matrices."""
    retriever = named_retriever(plan, name)
    if experiment.vocabulary == TRAINING_PART or _runs_in_blocks(retriever):
        return True
    role = role_of(retriever)
    embedding = trained_entry(plan, getattr(experiment, role)) if role else None
    return embedding is not None and embedding.corpus == TRAINING_PART


@dataclass(frozen=True)
class Jobs:
    """The paths of an experiment's cached files, on some splits of a task and one training run.

    Asking for a path also stores its job's settings in the plan. A `role` is the experiment's key
    that names an embedding: `embedding` or `quantized`.
    """

    plan: Plan
    experiment: Knn
    splits: str = ""  # their key; the files on words that all tasks share need none
    run: int = 0  # which training of the embeddings

    @property
    def task(self) -> str:
        """Return the name of the task that the splits belong to."""
        return self.plan[self.splits]["task"]

    @property
    def seeds(self) -> list[int]:
        """Return the seed of each split."""
        return self.plan[self.splits]["seeds"] if self.splits else [0]

    def by_split(self) -> list["Jobs"]:
        """Return the jobs of each single split, whose paths do not depend on the other splits."""
        keys = [
            self.plan.key(f"{self.task}-1x", self.plan[self.splits] | {"seeds": [seed]})
            for seed in self.seeds
        ]
        return [replace(self, splits=key) for key in keys]

    def by_run(self, *methods: str) -> list[tuple["Jobs", dict[str, int]]]:
        """Return the jobs of each training run of these methods, with the column that names it.

        Unless one of them is `retrained`, there is one run and no column.
        """
        if not any(method in self.experiment.retrained for method in methods):
            return [(self, {})]
        runs = range(self.plan.config.training_runs)
        return [(replace(self, run=run), {"training_run": run}) for run in runs]

    def path(
        self, folder: str, label: str, settings: Mapping[str, object], suffix: str = "json.gz"
    ) -> str:
        """Return the path of the file that a job with these settings writes into `folder`."""
        return f"{CACHE}/{folder}/{self.plan.key(label, settings)}.{suffix}"

    def vocabulary(self) -> str:
        """Return the path of the words that the experiment may use, with their idf."""
        source = self.experiment.vocabulary
        if source != TRAINING_PART:
            inputs = {"corpus": self.plan.corpus(source)}
            return self.path("vocabularies", source, {"inputs": inputs}, "npz")
        seed = self.seeds[0]
        settings = {"inputs": self._corpus_and_splits(), "seed": seed}
        return self.path("vocabularies", f"{self.task}-{seed}", settings, "npz")

    def documents(self) -> dict[str, str]:
        """Return the inputs of a job on the task's documents: corpus, splits and vocabulary."""
        return {**self._corpus_and_splits(), "vocabulary": self.vocabulary()}

    def embedding(self, role: str | None) -> str:
        """Return the path of the embedding that has this role in the experiment."""
        name = getattr(self.experiment, str(role))
        return embedding_path(self.plan, name, self.splits, self.seeds[0], self.run)

    def words(self, role: str | None) -> dict[str, str]:
        """Return the inputs of a job on word vectors: the embedding and the vocabulary."""
        return {"embedding": self.embedding(role), "vocabulary": self.vocabulary()}

    def neighbors(self, method: str) -> str:
        """Return the path of each word's nearest words, under the method's vectors."""
        retriever = named_retriever(self.plan, method)
        inputs = self.words(role_of(retriever))
        limit = max(self.experiment.limit)
        label = f"{label_of(inputs['embedding'], retriever.transform)}-C{limit}"
        settings = {"inputs": inputs, "transform": retriever.transform, "limit": limit}
        return self.path("term_neighbors", label, settings, "npz")

    def matrices(self, method: str) -> str:
        """Return the path of the neighbours that each term similarity matrix of the grid keeps.

        They depend on no document, so the tasks that share a vocabulary share them too.
        """
        inputs = {"neighbors": self.neighbors(method), "vocabulary": self.vocabulary()}
        settings = {"inputs": inputs, "grid": self._grid(named_retriever(self.plan, method))}
        return self.path("orthogonalize", label_of(inputs["neighbors"]), settings, "npz")

    def _grid(self, retriever: Retriever) -> dict[str, list[object]]:
        return {name: getattr(self.experiment, name) for name in retriever.parameters}

    def result(self, method: str) -> str:
        """Return the path of the method's scores and predictions."""
        retriever = named_retriever(self.plan, method)
        inputs = self.documents() | {"texts": self.plan.texts(self.splits)}
        if retriever.needs.neighbors:
            inputs["neighbors"] = self.neighbors(method)
            inputs["matrices"] = self.matrices(method)
        elif role := role_of(retriever):
            inputs["embedding"] = self.embedding(role)
        if _runs_in_blocks(retriever):
            return self._vote(method, inputs)
        _, method_settings = self.plan.method(method)
        settings: KnnSettings = {
            "inputs": inputs,
            **method_settings,
            "grid": self._grid(retriever),
            "seeds": self.seeds,
            "k": self.experiment.k,
            "metric": self.plan.config.metric,
        }
        return self.path("knn", f"{self.task}-{method}", settings)

    def _vote(self, method: str, inputs: dict[str, str]) -> str:
        """Return the path of the results of one split whose queries are searched in blocks."""
        (seed,) = self.seeds
        _, method_settings = self.plan.method(method)
        label = f"{self.task}-{method}"
        blocks = []
        for block in range(self.experiment.wmd_blocks):
            block_settings: BlockSettings = {
                "inputs": inputs,
                "block": block,
                "blocks": self.experiment.wmd_blocks,
                **method_settings,
                "seed": seed,
                "depth": max(self.experiment.k),
                "cap": self.plan.config.wmd_cap,
            }
            blocks.append(self.path("wmd_blocks", f"{label}-{block}", block_settings, "npz"))
        settings = VoteSettings(
            inputs={**self.documents(), "blocks": blocks},
            seed=seed,
            k=self.experiment.k,
            metric=self.plan.config.metric,
        )
        return self.path("wmd", label, settings)

    def _corpus_and_splits(self) -> dict[str, str]:
        splits = f"{CACHE}/splits/{self.splits}.npz"
        return {"corpus": self.plan[self.splits]["corpus"], "splits": splits}


def label_of(path: str, transform: str | None = None) -> str:
    """Return a cached file's name without its hash, and with the `transform` of its vectors."""
    label = path.rpartition("/")[2].rpartition("-")[0]
    return f"{label}-{transform}" if transform else label
