"""`termwise fit`."""

from argparse import Namespace
from collections.abc import Iterator

from threadpoolctl import threadpool_limits

from termwise.cli.arguments import check_output, read_options
from termwise.cli.terminal import printable, tell
from termwise.datasets.user_files.labelled import read_labelled
from termwise.datasets.user_files.tally import counted
from termwise.methods.fitting import check_method, fit_model
from termwise.methods.method import Settings
from termwise.models.file import save_model
from termwise.models.names import NEIGHBOR_METHODS
from termwise.models.text_model import TextModel


def execute(given: Namespace) -> int:
    check_method(given.method, given.vectors)
    check_output(given.out, given.data, given.vectors)
    data = read_labelled(given.data, read_options(given))
    tell(data.description, *data.notes)
    if given.method in NEIGHBOR_METHODS and not given.vectors:
        tell("training word vectors on these texts; pretrained --vectors usually do better")
    with threadpool_limits(given.cores):
        model = fit_model(
            data.documents,
            given.method,
            vectors=given.vectors,
            seed=given.seed,
            threads=given.cores,
            progress=True,
        )
    model.info["text_column"] = data.text_column
    save_model(given.out, model)
    print(printable("\n".join(_summary(model))))
    tell(f"saved {given.out}")
    return 0


def _summary(model: TextModel) -> Iterator[str]:
    info = model.info
    yield f"{info['rows']:,} rows in {len(model.classes_)} classes"
    if info["copies"]:
        yield f"{counted(info['copies'], 'repeated row')} left out of choosing and testing"
    if info["conflicts"]:
        yield f"{counted(info['conflicts'], 'text')} with more than one label"
    if "vector_coverage" in info:
        yield f"{info['vector_coverage']:.0%} of the running words have a vector"
    for name, trial in info.get("validation", {}).items():
        yield "\nValidation accuracy, for choosing"
        yield f"  {name:<10}{trial['accuracy']:>7.1%}  {_settings(trial['settings'])}"
    if "test" in info:
        yield f"\nHeld-out scores, on {counted(info['test']['rows'], 'row')} that chose nothing"
        yield f"  {'':<10}{'accuracy':>8}  {'95% interval':>16}  {'macro F1':>8}"
        for name, key in ((model.method, "model"), ("majority", "majority")):
            score = info["test"][key]
            interval = f"{score['low']:.1%} to {score['high']:.1%}"
            yield f"  {name:<10}{score['accuracy']:>8.1%}{interval:>18}{score['macro_f1']:>10.1%}"
    else:
        yield "\nNo held-out scores: that takes three different texts in some class"
    yield "\nMost telling words"
    for label, size, words in zip(
        model.classes_, info["class_sizes"], info["telling_words"], strict=True
    ):
        yield f"  {label} ({size:,}): {' '.join(words)}"
    yield f"\nModel: {model.method} ({_settings(info['settings'])}), fitted on all rows"


def _settings(settings: Settings) -> str:
    return ", ".join(f"{name}={value}" for name, value in settings.items() if name != "scale")
