"""Confusion matrices and t-SNE maps of documents."""

from functools import partial
from math import ceil
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from termwise.experiments.config.study import Study
from termwise.reporting.neighbors.runs import Run, tasks_run
from termwise.reporting.neighbors.tables import stand_in_note
from termwise.reporting.reads import Reads
from termwise.reporting.section import Output, Plot
from termwise.reporting.style import COLOURS, MARKERS, NARROW_INCHES, new_figure
from termwise.reporting.summary import Summary
from termwise.studies.published import published
from termwise.studies.soft_cosine.comparisons import IDENTITY, PAPER, PLAIN, REGULARIZED, run_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_MOST_NUMBERED_CLASSES = 10


def confusion_matrix(run: Run) -> np.ndarray:
    """Return true × predicted classes. A row sums to 1, unless no test document has that class."""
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
    """Return the figure of plain and regularized SCM's confusion matrices on one task."""
    published_rows = published("soft-cosine", "soft_cosine_test_error")
    published_errors = published_rows.set_index(["dataset", "method"])["error_pct"]
    classes = run_of(summary, PLAIN, task).classes
    has_few_classes = len(classes) <= _MOST_NUMBERED_CLASSES
    height = 2 + len(classes) * (0.5 if has_few_classes else 0.29) + 0.06 * max(map(len, classes))
    figure, panels = new_figure(2, 1, height, sharex=True)
    for axes, arm in zip(panels, (PLAIN, REGULARIZED), strict=True):
        run = run_of(summary, arm, task)
        shares = confusion_matrix(run)
        places = np.arange(len(run.classes))
        image = axes.imshow(shares, vmin=0, vmax=1, aspect="auto", interpolation="none")
        axes.set_xticks(places, run.classes, rotation=90, fontsize=8.5)
        axes.set_yticks(places, run.classes, fontsize=8.5)
        title = f"{summary.label(arm[1])}\nerror {100 * run.wrong.mean():.1f}%"
        if (task, arm[1]) in published_errors:
            title += f", published {published_errors[task, arm[1]]:.1f}%"
        axes.set(title=title, ylabel="true class")
        if has_few_classes:
            _write_shares(axes, shares)
    panels[-1].set_xlabel("predicted class")
    figure.colorbar(
        image, ax=panels, location="top", pad=0.02, format=lambda share, _: f"{share:.0%}"
    )
    note = "Each row sums to 100%." + stand_in_note(summary)
    return Plot(f"Confusion matrices on {task}", figure, note)


def _write_shares(axes: "Axes", shares: np.ndarray) -> None:
    """Write each cell's percent into a drawn confusion matrix."""
    for (row, column), share in np.ndenumerate(shares):
        colour = "black" if share > 0.5 else "white"
        text = f"{100 * share:.0f}"
        axes.text(column, row, text, fontsize=8.5, ha="center", va="center", color=colour)


def document_maps(summary: Summary, dimensions: int) -> Plot:
    """Return each dataset's t-SNE maps of documents under three measures, in 2 or 3 dimensions."""
    from matplotlib.figure import Figure

    classes = {
        task: run_of(summary, REGULARIZED, task).classes for task in tasks_run(summary, PAPER)
    }
    # As many names stand side by side as fit the figure's width.
    columns = {task: max(60 // (max(map(len, names)) + 4), 1) for task, names in classes.items()}
    heights = [1.75 + 0.17 * ceil(len(classes[task]) / columns[task]) for task in classes]
    figure = Figure(figsize=(NARROW_INCHES, sum(heights)), layout="constrained")
    rows = figure.subfigures(len(classes), squeeze=False, height_ratios=heights)
    for row, task in zip(rows.flat, classes, strict=True):
        panels = row.subplots(1, 3, subplot_kw={"projection": "3d"} if dimensions == 3 else {})
        for axes, (_, method) in zip(panels, (PLAIN, REGULARIZED, IDENTITY), strict=True):
            points = summary.rows("document_maps", experiment=PAPER, task=task, method=method)
            _scatter(axes, points, classes[task], dimensions)
            axes.set_title(f"{task}\n{summary.label(method).split(' (')[0]}", fontsize=8.5)
        row.legend(
            *axes.get_legend_handles_labels(),
            loc="outside lower center",
            ncols=columns[task],
            fontsize=8.5,
            markerscale=3,
            handletextpad=0,
            columnspacing=0.6,
            labelspacing=0.3,
        )
    note = (
        "Sampled documents at unit length, coloured by class, after PCA to 50 dimensions. "
        "Regularized SCM uses the dataset's best matrix, with Sym and Dom forced on."
    )
    return Plot(f"t-SNE of documents in {dimensions} dimensions", figure, note)


def _scatter(axes: "Axes", points: pd.DataFrame, classes: list[str], dimensions: int) -> None:
    """Draw one map. Once the colours are used up, further classes get another marker."""
    coordinates = ["x3", "y3", "z3"] if dimensions == 3 else ["x", "y"]
    for index, of_class in points.groupby("class_index"):
        turn, colour = divmod(int(index), len(COLOURS))
        places = of_class[coordinates].T.to_numpy()
        # Axes in three dimensions take a third coordinate, which the type does not know.
        axes.scatter(  # type: ignore[misc]
            *places,
            label=classes[int(index)],
            rasterized=True,
            color=COLOURS[colour],
            marker=MARKERS[turn % len(MARKERS)],
            s=4,
            lw=0,
        )
    if dimensions == 3:
        axes.set(xticks=[], yticks=[], zticks=[])
    else:
        axes.set(xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color="0.8")
