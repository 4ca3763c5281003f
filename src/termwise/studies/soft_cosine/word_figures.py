"""The paper's figures about words."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from termwise.reporting.neighbors.tables import stand_in_note
from termwise.reporting.section import Plot
from termwise.reporting.style import COLOURS, GREY, new_figure
from termwise.reporting.summary import Summary
from termwise.studies.soft_cosine.word_tables import published_cosines, published_names

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_MATRICES = {
    "dense": "dense",
    "sparse": "sparse, built on all words",
    "sparse_alone": "sparse, built on these words",
}
# The width and height of a letter, as shares of a map.
_LETTER_SHARE = (0.021, 0.05)
_VISIBLE_SHARE = 1e-5
_NOTE = "At 32 bits, with t = 0 and o = 1. The sparse matrices have C = 100, Sym, Dom and Idf."


def word_maps(summary: Summary) -> Plot:
    """Return the t-SNE maps of the commonest words under the dense and the sparse matrices."""
    figure, panels = new_figure(3, 1, 11)
    for axes, (name, title) in zip(panels, _MATRICES.items(), strict=True):
        points = summary.rows("word_maps", matrix=name)
        axes.scatter(points["x"], points["y"], s=6)
        _label(axes, points)
        axes.set(title=title, xticks=[], yticks=[])
        axes.margins(0.12)
    return Plot("t-SNE of the commonest words", figure, f"{_NOTE} Distances are 1 - S.")


def _label(axes: "Axes", points: pd.DataFrame) -> None:
    """Write each word beside its point, moved down as far as it takes to be readable."""
    spans = np.ptp(points[["x", "y"]].to_numpy(), axis=0)
    letter_width, line_height = spans * _LETTER_SHARE
    taken: list[tuple[float, float, float]] = []
    for row in points.sort_values("y", ascending=False).itertuples():
        left, y = row.x + letter_width, row.y
        right = left + letter_width * len(row.word)
        while any(
            left < end and start < right and abs(y - level) < line_height
            for start, end, level in taken
        ):
            y -= line_height / 2
        taken.append((left, right, y))
        axes.plot([row.x, left], [row.y, y], color=GREY, linewidth=0.3)
        axes.text(left, y, row.word, fontsize=8.5, va="center")


def word_matrices(summary: Summary) -> Plot:
    """Return heat maps of the commonest words' similarities, dense and sparse."""
    figure, panels = new_figure(3, 1, 19.5, wide=True)
    for axes, (name, title) in zip(panels, _MATRICES.items(), strict=True):
        entries = summary.rows("word_matrices", matrix=name)
        words = entries["word"].unique()
        values = entries["value"].to_numpy().reshape(len(words), -1)
        image = axes.imshow(values, vmin=0, vmax=1, interpolation="none")
        axes.set_xticks(np.arange(len(words)), words, rotation=90, fontsize=8.5)
        axes.set_yticks(np.arange(len(words)), words, fontsize=8.5)
        axes.tick_params(length=1)
        axes.set_title(title)
    figure.colorbar(image, ax=panels, location="top", shrink=0.5, pad=0.01, label="similarity")
    return Plot("Similarities of the commonest words", figure, _NOTE)


def cosine_histogram(summary: Summary) -> Plot:
    """Return the histogram of the cosines between words, at 32 bits and at 1 bit."""
    figure, (axes,) = new_figure()
    for ((name, transform), known_as), colour in zip(
        published_names(summary).items(), COLOURS, strict=False
    ):
        bins = summary.rows("cosine_histogram", embedding=name, transform=transform)
        bins = bins[bins["share"] > _VISIBLE_SHARE]
        width = bins["high"] - bins["low"]
        axes.bar(
            bins["low"],
            100 * bins["share"],
            width,
            align="edge",
            color=colour,
            alpha=0.6,
            label=name,
        )
        published_mean = published_cosines()[known_as, "mean"]
        axes.axvline(published_mean, color=colour, linestyle="--", label=f"{name}, published mean")
    axes.set(xlabel="cosine", ylabel="pairs of words, %")
    figure.legend(loc="outside upper center", ncols=2)
    note = "All pairs of a sample of words." + stand_in_note(summary)
    return Plot("Cosines between words", figure, note)
