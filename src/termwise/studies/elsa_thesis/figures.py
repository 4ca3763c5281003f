"""The thesis's figures, and those of the fair tests."""

from collections.abc import Callable

from termwise.experiments.config.study import Study
from termwise.reporting.linear.figures import learning_curve, weight_histogram
from termwise.reporting.reads import Reads, Value
from termwise.reporting.section import Output, Plot
from termwise.reporting.style import GREY, MARKERS, new_figure
from termwise.reporting.summary import Summary
from termwise.studies.elsa_thesis.scores import (
    beside_authors,
    comparable_experiments,
    protocol_note,
    tuned_lead,
)


def numbered_figures(study: Study) -> dict[str, Output[Plot]]:
    """Return the thesis's three figures, after the one of our scores against its scores."""
    plain = Reads(experiment=comparable_experiments(study), method=["bow", "lsa"])
    plain |= Reads(experiment=comparable_experiments(study), method="elsa", steps=1)
    curve = "training rises from about 75 to 82, validation 73 to 77, test 72 to 74"
    return {
        "published": Output(against_published, plain),
        "4.1-curve": _numbered(
            learning_curve, "4.1", curve, experiment="rates", task="MR", scheme="tfidf"
        ),
        "4.2-weights": _numbered(
            weight_histogram, "4.2", "the tails reach about 3.5", experiment="words", task="CR"
        ),
        "4.3-weights": _numbered(
            weight_histogram,
            "4.3",
            "the tails reach about 12",
            experiment="words",
            task="TREC-DESC",
        ),
    }


def _numbered(draw: Callable[..., Plot], number: str, in_thesis: str, **where: str) -> Output[Plot]:
    """Return the figure of this number, with a note on what the thesis's shows."""
    setting: dict[str, Value] = {
        "method": "elsa",
        "dim": 200,
        "learning_rate": 0.1,
        "C": 1,
        **where,
    }

    def build(summary: Summary) -> Plot:
        plot = draw(summary, **setting)
        title = f"{plot.title} (after the thesis's Figure {number})"
        return Plot(title, plot.figure, f"{plot.note} In the thesis, {in_thesis}.")

    return Output(build, Reads(**setting))


def against_published(summary: Summary) -> Plot:
    """Return the scatter plot of our accuracies against the author's, a point for each setting."""
    figure, (axes,) = new_figure(height=4.6)
    for (name, pairs), marker in zip(beside_authors(summary).items(), MARKERS, strict=False):
        distance = (pairs["ours"] - pairs["published"]).abs().mean()
        label = f"{summary.label(name)}: {len(pairs)} settings, {distance:.2f} points apart"
        axes.scatter(
            pairs["published"], pairs["ours"], 12, marker=marker, alpha=0.6, lw=0, label=label
        )
    axes.axline((80, 80), slope=1, color=GREY, linewidth=0.8, zorder=0)
    axes.set(xlabel="published test accuracy, %", ylabel="our test accuracy, %")
    figure.legend(loc="outside upper center", markerscale=1.6)
    note = (
        f"{protocol_note(summary)} The published means are the author's stored results, on other "
        "splits. On the line, the two agree; the distances are means."
    )
    return Plot("Our accuracy against the thesis's", figure, note)


def gain_by_task(summary: Summary) -> Plot:
    """Return the figure of eLSA's gain over LSA and over BOW, overall and on each task."""
    figure, (axes,) = new_figure(height=5)
    comparisons = {
        "over LSA, C = 1": tuned_lead(summary, "elsa", "lsa", C=1),
        "over LSA, C tuned": tuned_lead(summary, "elsa", "lsa"),
        "over BOW, C tuned": tuned_lead(summary, "elsa", "bow"),
    }
    for place, (label, gains) in enumerate(comparisons.items()):
        by_task = gains.differences("task")
        estimates = {"all tasks": gains.difference().estimate()}
        estimates |= {task: mean.estimate(len(by_task)) for task, mean in by_task.items()}
        rows = [row + 0.24 * (place - 1) for row in range(len(estimates))]
        values = [estimate.value for estimate in estimates.values()]
        margins = [estimate.high - estimate.value for estimate in estimates.values()]
        axes.errorbar(values, rows, xerr=margins, fmt=MARKERS[place], ms=4, lw=1, label=label)
    axes.set_yticks(range(len(estimates)), list(estimates))
    axes.invert_yaxis()
    axes.axvline(0, color=GREY, linewidth=0.8, zorder=0)
    axes.set_xlabel("eLSA's gain, points of test accuracy")
    figure.legend(loc="outside upper center", ncols=2)
    note = "Means over six schemes and ten splits. The 95% intervals hold jointly over the tasks."
    return Plot("What eLSA gains, by task", figure, note)


def unstopped(summary: Summary) -> Plot:
    """Return the figure of the losses and the weights' movement when training never stops."""
    quantities = {
        "train_loss": "training loss",
        "test_loss": "test loss",
        "gradient_norm": "gradient norm",
        "weight_change": "change in w' per epoch",
    }
    figure, panels = new_figure(2, 2, height=5, sharex=True)
    curves = summary.rows("curves", experiment="unstopped").query("epoch > 0")
    tasks, schemes = list(curves["task"].unique()), list(curves["scheme"].unique())
    for axes, (column, label) in zip(panels, quantities.items(), strict=True):
        for (task, scheme), runs in curves.groupby(["task", "scheme"], sort=False):
            axes.plot(
                runs.groupby("epoch")[column].mean(),
                lw=1.2,
                label=f"{task}, {scheme}",
                color=f"C{tasks.index(task)}",
                ls="--" if schemes.index(scheme) % 2 else "-",
            )
        axes.set_title(label)
    for axes in panels[2:]:
        axes.set_ylim(bottom=0)
        axes.set_xlabel("epoch")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return Plot(
        "Training without the stop rule",
        figure,
        "Means over the splits. The loss is the thesis's squared error, per document.",
    )
