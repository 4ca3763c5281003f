"""The cached file behind an embedding's name."""

from termwise.experiments.config.study import TrainedEmbedding
from termwise.experiments.plan import CACHE, Plan

TRAINING_PART = "train"


def trained_entry(plan: Plan, name: str) -> TrainedEmbedding | None:
    """Return the entry of `embeddings` with this name, or None for one of the user's `vectors`."""
    return next((entry for entry in plan.config.embeddings if entry.name == name), None)


def embedding_path(plan: Plan, name: str, splits: str = "", seed: int = 0, run: int = 0) -> str:
    """Return the path of the embedding's cached file, from the training `run` of this number.

    Only an embedding of the training part needs `splits`, and the `seed` of one of them.
    """
    entry = trained_entry(plan, name)
    if entry is None:
        return plan.vectors(name)
    training = entry.model_dump(exclude={"name", "corpus"})
    if entry.corpus == TRAINING_PART:
        source = f"{plan[splits]['task']}-{seed}"
        inputs = {"corpus": plan[splits]["corpus"], "splits": f"{CACHE}/splits/{splits}.npz"}
    else:
        source = entry.corpus
        seed = plan.config.seed
        inputs = {"corpus": plan.corpus(source)}
    label = f"{source}-{entry.bits}bit-{entry.dimensions}d"
    key = plan.key(label, {"inputs": inputs, "training": training | {"seed": seed + run}})
    return f"{CACHE}/embeddings/{key}.npz"


def shared_embeddings(plan: Plan) -> list[str]:
    """Return the paths of the embeddings that all tasks share, as none is trained on a task."""
    return [
        embedding_path(plan, entry.name, run=run)
        for entry in plan.config.embeddings
        if entry.corpus != TRAINING_PART
        for run in range(plan.training_runs.get(entry.name, 1))
    ]
