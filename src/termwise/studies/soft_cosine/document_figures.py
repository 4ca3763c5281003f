"""Confusion matrices and t-SNE maps of documents."""

import numpy as np

from termwise.reporting.labels import knn_label
from termwise.reporting.neighbors.runs import Run, tasks_run
from termwise.reporting.neighbors.tables import stand_in_note
from termwise.reporting.section import Plot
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


def confusion(summary: Summary, task: str) -> Plot:
    theirs = published("soft_cosine_test_error").set_index(["dataset", "method"])["error_pct"]
    longest_name = max(map(len, run_of(summary, PLAIN, task).classes))
    figure, panels = new_figure(1, 2, 3.5 + 0.03 * longest_name, sharey=True)
    for axes, arm in zip(panels, (PLAIN, REGULARIZED), strict=True):
        run = run_of(summary, arm, task)
        shares, places = confusion_matrix(run), np.arange(len(run.classes))
        image = axes.imshow(shares, vmin=0, vmax=1, aspect="auto", interpolation="none")
        few = len(places) <= _MOST_NUMBERED_CLASSES
        axes.set_xticks(places, run.classes, rotation=90, fontsize=8 if few else 6)
        axes.set_yticks(places, run.classes, fontsize=8 if few else 6)
        title = f"{knn_label(arm[1])}\nerror {100 * run.wrong.mean():.1f}%"
        if (task, arm[1]) in theirs:
            title += f", published {theirs[task, arm[1]]:.1f}%"
        axes.set(title=title, xlabel="predicted class")
        for (row, column), share in np.ndenumerate(shares if few else []):
            style = {"ha": "center", "va": "center", "color": "black" if share > 0.5 else "white"}
            axes.text(column, row, f"{100 * share:.0f}", fontsize=7, **style)
    panels[0].set_ylabel("true class")
    figure.colorbar(image, ax=panels, shrink=0.6, format=lambda share, _: f"{share:.0%}")
    note = "Each row sums to 100%." + stand_in_note(summary)
    return Plot(f"Confusion matrices on {task}", figure, note)


def document_maps(summary: Summary, dimensions: int) -> Plot:
    tasks, arms = tasks_run(summary, PAPER), (PLAIN, REGULARIZED, IDENTITY)
    options = {"subplot_kw": {"projection": "3d"}} if dimensions == 3 else {}
    figure, panels = new_figure(len(tasks), len(arms), 1.75 * len(tasks), **options)
    coordinates = ["x3", "y3", "z3"] if dimensions == 3 else ["x", "y"]
    cases = [(task, method) for task in tasks for _, method in arms]
    for axes, (task, method) in zip(panels, cases, strict=True):
        points = summary.rows("document_maps", experiment=PAPER, task=task, method=method)
        for label, own in points.groupby("class_index"):
            turn, colour = divmod(int(label), len(COLOURS))
            style = {"color": COLOURS[colour], "marker": MARKERS[turn % len(MARKERS)]}
            axes.scatter(*own[coordinates].T.to_numpy(), s=6, lw=0, rasterized=True, **style)
        axes.set_title(f"{task}: {knn_label(method)}", fontsize=8)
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
