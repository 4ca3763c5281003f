"""Confusion matrices and t-SNE maps of documents."""

from functools import partial
from typing import Any

import numpy as np

from termwise.experiments.config.study import Study
from termwise.reporting.neighbors.runs import Run, tasks_run
from termwise.reporting.neighbors.tables import stand_in_note
from termwise.reporting.reads import Reads
from termwise.reporting.section import Output, Plot
from termwise.reporting.style import COLOURS, MARKERS, new_figure
from termwise.reporting.summary import Summary
from termwise.studies.published import published
from termwise.studies.soft_cosine.comparisons import IDENTITY, PAPER, PLAIN, REGULARIZED, run_of

_MOST_NUMBERED_CLASSES = 10


def confusion_matrix(run: Run) -> np.ndarray:
    """Rows are true classes and sum to 1, unless the test set has none of that class."""
    counts = np.zeros((len(run.classes),) * 2)
    np.add.at(counts, (run.labels.astype(int), run.predicted.astype(int)), 1)
    return counts / counts.sum(axis=1, keepdims=True).clip(1)


def confusions(study: Study) -> dict[str, Output[Plot]]:
    """Return a figure of confusion matrices for each task of the paper's experiment."""
    methods = [method for _, method in (PLAIN, REGULARIZED)]
    return {
        f"paper_confusion_{task}": Output(
            partial(confusion, task=task),
            Reads(experiment=PAPER, task=task, method=methods, training_run=0),
        )
        for experiment in study.knn
        if experiment.name == PAPER
        for task in experiment.tasks
    }


def confusion(summary: Summary, task: str) -> Plot:
    theirs = published("soft-cosine", "soft_cosine_test_error").set_index(["dataset", "method"])[
        "error_pct"
    ]
    classes = run_of(summary, PLAIN, task).classes
    few = len(classes) <= _MOST_NUMBERED_CLASSES
    height = 2 + len(classes) * (0.5 if few else 0.29) + 0.06 * max(map(len, classes))
    figure, panels = new_figure(2, 1, height, sharex=True)
    for axes, arm in zip(panels, (PLAIN, REGULARIZED), strict=True):
        run = run_of(summary, arm, task)
        shares, places = confusion_matrix(run), np.arange(len(run.classes))
        image = axes.imshow(shares, vmin=0, vmax=1, aspect="auto", interpolation="none")
        axes.set_xticks(places, run.classes, rotation=90, fontsize=8.5)
        axes.set_yticks(places, run.classes, fontsize=8.5)
        title = f"{summary.label(arm[1])}\nerror {100 * run.wrong.mean():.1f}%"
        if (task, arm[1]) in theirs:
            title += f", published {theirs[task, arm[1]]:.1f}%"
        axes.set(title=title, ylabel="true class")
        for (row, column), share in np.ndenumerate(shares if few else []):
            style = {"ha": "center", "va": "center", "color": "black" if share > 0.5 else "white"}
            axes.text(column, row, f"{100 * share:.0f}", fontsize=8.5, **style)
    panels[-1].set_xlabel("predicted class")
    figure.colorbar(
        image, ax=panels, location="top", pad=0.02, format=lambda share, _: f"{share:.0%}"
    )
    note = "Each row sums to 100%." + stand_in_note(summary)
    return Plot(f"Confusion matrices on {task}", figure, note)


def document_maps(summary: Summary, dimensions: int) -> Plot:
    tasks, arms = tasks_run(summary, PAPER), (PLAIN, REGULARIZED, IDENTITY)
    options: Any = {"subplot_kw": {"projection": "3d"}} if dimensions == 3 else {}
    figure, panels = new_figure(len(tasks), len(arms), 1.65 * len(tasks), **options)
    coordinates = ["x3", "y3", "z3"] if dimensions == 3 else ["x", "y"]
    cases = [(task, method) for task in tasks for _, method in arms]
    for axes, (task, method) in zip(panels, cases, strict=True):
        points = summary.rows("document_maps", experiment=PAPER, task=task, method=method)
        for class_index, own in points.groupby("class_index"):
            turn, colour = divmod(int(class_index), len(COLOURS))
            style = {"color": COLOURS[colour], "marker": MARKERS[turn % len(MARKERS)]}
            axes.scatter(*own[coordinates].T.to_numpy(), s=4, lw=0, rasterized=True, **style)
        axes.set_title(f"{task}\n{summary.label(method).split(' (')[0]}", fontsize=8.5)
        if dimensions == 3:
            axes.set(xticks=[], yticks=[], zticks=[])
        else:
            axes.set(xticks=[], yticks=[])
            axes.spines[:].set(visible=True, color="0.8")
    note = (
        "Sampled documents at unit length, coloured by class, after PCA to 50 dimensions. "
        "Regularized SCM uses the dataset's best matrix, with Sym and Dom forced on."
    )
    return Plot(f"t-SNE of documents in {dimensions} dimensions", figure, note)
