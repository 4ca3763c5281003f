"""The jobs behind the config's `knn` experiments."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from termwise.core.errors import InputError
from termwise.experiments.config.experiments import Knn
from termwise.experiments.neighbors.embedding_plan import TRAINING_PART, trained_entry
from termwise.experiments.neighbors.jobs import (
    Jobs,
    differs_by_split,
    retriever_of,
    role_of,
    stem,
)
from termwise.experiments.plan import Plan

WORD_SLICE = "embeddings"

_WORD_ANALYSES = ("words", "cholesky", "scaling", "word_maps")
_METHODS_NEEDED = {
    "all_pairs": ("wmd_counts",),
    "document_maps": ("scm_dense", "scm_quant_ortho"),
    "scaling": ("scm_ortho",),
    "word_maps": ("scm_ortho",),
}
_WORD_MAP_LIMIT = 100


def add_knn_jobs(plan: Plan) -> None:
    _check_repeats(plan)
    analysed: set[str] = set()
    for experiment in plan.config.knn:
        _check(plan, experiment)
        for task in experiment.tasks:
            if plan.wants(name := experiment.slice or task):
                _add_task(plan, experiment, task, name)
        # An embedding's rows go with the first experiment that has it, whichever slices run.
        for path, columns in _word_analyses(Jobs(plan, experiment)):
            if path not in analysed and plan.wants(name := experiment.slice or WORD_SLICE):
                plan.add(name, path, **columns)
            analysed.add(path)


def _add_task(plan: Plan, experiment: Knn, task: str, part: str) -> None:
    splits = plan.splits(task, experiment.split, experiment.splits, experiment.deduplicate)
    if not experiment.slice:
        plan.describe(splits)
    together = Jobs(plan, experiment, splits)
    columns = {"task": task, "experiment": experiment.name}
    for method in experiment.methods:
        own = {**columns, "method": method, "protocol": experiment.protocol}
        retriever, _ = retriever_of(plan, method)
        if role := role_of(retriever):
            own["embedding"] = getattr(experiment, role)
        by_split = together.apart() if differs_by_split(plan, experiment, method) else [together]
        for jobs, run in (pair for split in by_split for pair in split.by_run(method)):
            plan.add(part, jobs.result(method), **own, **run)
            if retriever.needs.neighbors:
                cost = jobs.neighbors(method).removesuffix("npz") + "json.gz"
                plan.add(part, cost, **own, **run)
            if run:
                plan.training_runs[own["embedding"]] = jobs.run + 1
    first = together.apart()[0]
    if "all_pairs" in experiment.analyses:
        inputs = first.documents() | first.words("embedding")
        plan.add(part, first.path("all_pairs", task, inputs=inputs, seed=first.seeds[0]), **columns)
    if "document_maps" in experiment.analyses:
        method = "scm_quant_ortho"
        chosen = first if differs_by_split(plan, experiment, method) else together
        inputs = first.documents() | first.words("embedding")
        inputs |= {"neighbors": chosen.neighbors(method), "scores": chosen.result(method)}
        path = first.path("document_maps", task, inputs=inputs, size=experiment.map_documents)
        plan.add(part, path, **columns)


def _word_analyses(jobs: Jobs) -> list[tuple[str, dict[str, Any]]]:
    plan, experiment = jobs.plan, jobs.experiment
    analyses, seed, size = experiment.analyses, plan.config.seed, experiment.common_words
    found = []

    def add(
        folder: str,
        role: str,
        transform: str | None,
        more: dict[str, str],
        methods: Sequence[str] = (),
        **settings: int,
    ) -> None:
        for own, run in jobs.by_run(*methods):
            inputs = own.words(role) | more
            label = stem(inputs["embedding"], transform)
            path = own.path(folder, label, inputs=inputs, transform=transform, **settings)
            columns = {
                "embedding": getattr(experiment, role),
                "transform": transform or "none",
                **run,
            }
            found.append((path, columns))

    used = defaultdict(list)
    for name in experiment.methods:
        retriever, _ = retriever_of(plan, name)
        used[role_of(retriever), retriever.transform].append(name)
    for (role, transform), methods in used.items():
        if role and "words" in analyses and transform in (None, "signs"):
            add("word_statistics", role, transform, _questions(plan), methods, seed=seed)
        if role and "cholesky" in analyses and not transform:
            add("cholesky", role, None, _questions(plan), words=size)
    if "scaling" in analyses:
        add("scaling", "embedding", None, {}, words=size, seed=seed)
    if "word_maps" in analyses:
        add("word_maps", "embedding", None, {"neighbors": jobs.neighbors("scm_ortho")})
    return found


def _questions(plan: Plan) -> dict[str, str]:
    return {"questions": plan.sources("ANALOGIES")[0]}


def _check_repeats(plan: Plan) -> None:
    names = [experiment.name for experiment in plan.config.knn]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise InputError(f"knn: two experiments have the name {min(repeated)!r}")


def _check(plan: Plan, experiment: Knn) -> None:
    where, methods = f"knn experiment {experiment.name}", experiment.methods
    sources = [experiment.vocabulary]
    for method in methods:
        if role := role_of(retriever_of(plan, method)[0]):
            if not getattr(experiment, role):
                raise InputError(f"{where}: the method {method} needs the key `{role}`")
            if entry := trained_entry(plan, getattr(experiment, role)):
                sources.append(entry.corpus)
                if role == "quantized" and entry.bits != 1:
                    raise InputError(f"{where}: quantized: {entry.name} needs `bits: 1`")
    for method in experiment.retrained:
        role = role_of(retriever_of(plan, method)[0]) if method in methods else None
        if not role or not trained_entry(plan, getattr(experiment, role)):
            raise InputError(
                f"{where}: retrained: {method} is not one of its methods with trained `embeddings`"
            )
    for analysis in experiment.analyses:
        if missing := [name for name in _METHODS_NEEDED.get(analysis, ()) if name not in methods]:
            raise InputError(f"{where}: the analysis {analysis} needs the method {missing[0]}")
        if analysis in _WORD_ANALYSES and TRAINING_PART in sources:
            raise InputError(
                f"{where}: the analysis {analysis} needs a vocabulary and embeddings "
                "that do not come from the training part"
            )
    if "word_maps" in experiment.analyses and max(experiment.limit) < _WORD_MAP_LIMIT:
        raise InputError(f"{where}: word_maps needs a `limit` of at least {_WORD_MAP_LIMIT}")
