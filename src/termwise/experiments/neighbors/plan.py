"""The jobs behind the config's `knn` experiments."""

from collections import defaultdict
from collections.abc import Sequence

from termwise.core.errors import InputError
from termwise.experiments.config.experiments import Knn
from termwise.experiments.neighbors.embedding_plan import TRAINING_PART, trained_entry
from termwise.experiments.neighbors.jobs import (
    Jobs,
    differs_by_split,
    label_of,
    named_retriever,
    role_of,
)
from termwise.experiments.plan import Plan
from termwise.experiments.results import ResultFile

WORD_SLICE = "embeddings"  # holds the analyses of words, which belong to no task

_WORD_ANALYSES = ("words", "cholesky", "scaling", "word_maps")
_METHODS_NEEDED = {
    "all_pairs": ("wmd_counts",),
    "document_maps": ("scm_dense", "scm_quant_ortho"),
    "scaling": ("scm_ortho",),
    "word_maps": ("scm_ortho",),
}
_WORD_MAP_LIMIT = 100


def add_knn_jobs(plan: Plan) -> None:
    """Check the study's `knn` experiments, and add their result files to the plan."""
    _check_repeats(plan)
    analysed: set[str] = set()
    for experiment in plan.config.knn:
        _check(plan, experiment)
        for task in experiment.tasks:
            slice_name = experiment.slice or task
            if plan.wants(slice_name):
                _add_task(plan, experiment, task, slice_name)
        # An embedding's rows go with the first experiment that has it, whichever slices run.
        slice_name = experiment.slice or WORD_SLICE
        for path, columns in _word_analyses(Jobs(plan, experiment)):
            if path not in analysed and plan.wants(slice_name):
                plan.add(slice_name, path, **columns)
            analysed.add(path)


def _add_task(plan: Plan, experiment: Knn, task: str, slice_name: str) -> None:
    """Add the results of the experiment's methods and analyses on one task."""
    splits = plan.splits(task, experiment.split, experiment.splits, experiment.deduplicate)
    if not experiment.slice:
        plan.describe(splits)
    all_splits = Jobs(plan, experiment, splits)
    for method in experiment.methods:
        is_apart = differs_by_split(plan, experiment, method)
        for jobs in all_splits.by_split() if is_apart else [all_splits]:
            _add_method(jobs, method, slice_name)
    for path in _document_analyses(all_splits):
        plan.add(slice_name, path, task=task, experiment=experiment.name)


def _add_method(jobs: Jobs, method: str, slice_name: str) -> None:
    """Add the method's results for each training run, and the cost of its words' neighbours."""
    plan = jobs.plan
    experiment = jobs.experiment
    retriever = named_retriever(plan, method)
    columns = {
        "task": jobs.task,
        "experiment": experiment.name,
        "method": method,
        "protocol": experiment.protocol,
    }
    if role := role_of(retriever):
        columns["embedding"] = getattr(experiment, role)
    for run_jobs, run_column in jobs.by_run(method):
        plan.add(slice_name, run_jobs.result(method), **columns, **run_column)
        if retriever.needs.neighbors:
            cost = run_jobs.neighbors(method).removesuffix("npz") + "json.gz"
            plan.add(slice_name, cost, **columns, **run_column)
        if run_column:
            plan.training_runs[columns["embedding"]] = run_jobs.run + 1


def _document_analyses(all_splits: Jobs) -> list[str]:
    """Return the result files of the analyses of a task's documents, which use its first split."""
    experiment = all_splits.experiment
    first = all_splits.by_split()[0]
    paths = []
    if "all_pairs" in experiment.analyses:
        inputs = first.documents() | first.words("embedding")
        paths.append(
            first.path("all_pairs", first.task, {"inputs": inputs, "seed": first.seeds[0]})
        )
    if "document_maps" in experiment.analyses:
        # The map shows the matrix that validation chose for this method.
        method = "scm_quant_ortho"
        jobs = first if differs_by_split(first.plan, experiment, method) else all_splits
        inputs = first.documents() | first.words("embedding")
        inputs |= {"neighbors": jobs.neighbors(method), "scores": jobs.result(method)}
        settings = {"inputs": inputs, "size": experiment.map_documents}
        paths.append(first.path("document_maps", first.task, settings))
    return paths


def _word_analyses(jobs: Jobs) -> list[ResultFile]:
    """Return the result files of the experiment's analyses of word vectors, with their columns."""
    plan = jobs.plan
    experiment = jobs.experiment
    analyses = experiment.analyses
    seed = plan.config.seed
    result_files: list[ResultFile] = []

    def add(
        folder: str,
        role: str,
        transform: str | None,
        more_inputs: dict[str, str],
        methods: Sequence[str] = (),
        **more_settings: int,
    ) -> None:
        """Add an analysis of the embedding in `role`, for each training run of the `methods`."""
        columns = {"embedding": getattr(experiment, role), "transform": transform or "none"}
        for run_jobs, run_column in jobs.by_run(*methods):
            inputs = run_jobs.words(role) | more_inputs
            settings = {"inputs": inputs, "transform": transform, **more_settings}
            path = run_jobs.path(folder, label_of(inputs["embedding"], transform), settings)
            result_files.append((path, {**columns, **run_column}))

    methods_by_vectors = defaultdict(list)
    for name in experiment.methods:
        retriever = named_retriever(plan, name)
        methods_by_vectors[role_of(retriever), retriever.transform].append(name)
    for (role, transform), methods in methods_by_vectors.items():
        if role and "words" in analyses and transform in (None, "signs"):
            add("word_statistics", role, transform, _questions(plan), methods, seed=seed)
        if role and "cholesky" in analyses and not transform:
            add("cholesky", role, None, _questions(plan), words=experiment.common_words)
    if "scaling" in analyses:
        add("scaling", "embedding", None, {}, words=experiment.common_words, seed=seed)
    if "word_maps" in analyses:
        add("word_maps", "embedding", None, {"neighbors": jobs.neighbors("scm_ortho")})
    return result_files


def _questions(plan: Plan) -> dict[str, str]:
    """Return the input that holds the analogy questions."""
    return {"questions": plan.sources("ANALOGIES")[0]}


def _check_repeats(plan: Plan) -> None:
    names = [experiment.name for experiment in plan.config.knn]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise InputError(f"knn: two experiments have the name {min(repeated)!r}")


def _check(plan: Plan, experiment: Knn) -> None:
    """Raise an error unless the experiment has all that its methods and analyses need."""
    where = f"knn experiment {experiment.name}"
    methods = experiment.methods
    corpora = [experiment.vocabulary]
    for method in methods:
        if role := role_of(named_retriever(plan, method)):
            if not getattr(experiment, role):
                raise InputError(f"{where}: the method {method} needs the key `{role}`")
            if entry := trained_entry(plan, getattr(experiment, role)):
                corpora.append(entry.corpus)
                if role == "quantized" and entry.bits != 1:
                    raise InputError(f"{where}: quantized: {entry.name} needs `bits: 1`")
    for method in experiment.retrained:
        role = role_of(named_retriever(plan, method)) if method in methods else None
        if not role or not trained_entry(plan, getattr(experiment, role)):
            raise InputError(
                f"{where}: retrained: {method} is not one of its methods with trained `embeddings`"
            )
    for analysis in experiment.analyses:
        if missing := [name for name in _METHODS_NEEDED.get(analysis, ()) if name not in methods]:
            raise InputError(f"{where}: the analysis {analysis} needs the method {missing[0]}")
        if analysis in _WORD_ANALYSES and TRAINING_PART in corpora:
            raise InputError(
                f"{where}: the analysis {analysis} needs a vocabulary and embeddings "
                "that do not come from the training part"
            )
    if "word_maps" in experiment.analyses and max(experiment.limit) < _WORD_MAP_LIMIT:
        raise InputError(f"{where}: word_maps needs a `limit` of at least {_WORD_MAP_LIMIT}")
