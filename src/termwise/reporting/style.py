"""The one plot style, in Okabe and Ito's colours, which colour-blind readers can tell apart."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000", "#999999")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")
HEAT = "cividis"
GREY = "#666666"
# At this width, 9-point text stays legible on a phone. Wider figures scroll there.
NARROW_INCHES, WIDE_INCHES = 4.4, 7.0


def plot_style() -> AbstractContextManager[None]:
    """Return a context within which figures are drawn and saved in this style."""
    import matplotlib
    from matplotlib.rcsetup import cycler

    settings: Any = {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 10,
        "font.size": 9,
        "image.cmap": HEAT,
        "legend.frameon": False,
        "pdf.fonttype": 42,
        "savefig.dpi": 150,
        "svg.hashsalt": "termwise",
        # Users' words may hold dollar signs.
        "text.parse_math": False,
    }
    return matplotlib.rc_context(settings)


def new_figure(
    rows: int = 1,
    columns: int = 1,
    height: float = 3.2,
    wide: bool = False,
    sharex: bool = False,
    sharey: bool = False,
) -> tuple["Figure", list["Axes"]]:
    """Return a figure of this `height` in inches, and its axes row by row."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDE_INCHES if wide else NARROW_INCHES, height), layout="constrained")
    panels = figure.subplots(rows, columns, squeeze=False, sharex=sharex, sharey=sharey)
    return figure, list(panels.flat)


def log_scale(axes: "Axes", axis: str) -> None:
    """Make the `x` or `y` axis logarithmic, with plain numbers: the usual ones need math text."""
    from matplotlib.ticker import FuncFormatter, NullFormatter

    getattr(axes, f"set_{axis}scale")("log")
    ticks = getattr(axes, f"{axis}axis")
    ticks.set_major_formatter(FuncFormatter(lambda x, _: f"{x:,.0f}" if x >= 1 else f"{x:g}"))
    ticks.set_minor_formatter(NullFormatter())
