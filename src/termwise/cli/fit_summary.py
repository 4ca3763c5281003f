"""What `fit` prints."""

from collections.abc import Iterator

from termwise.datasets.user_files.tally import counted
from termwise.methods.contract import Setting
from termwise.methods.evaluation import rarely_found_note
from termwise.models.text_model import TextModel


def summary(model: TextModel, metric: str) -> Iterator[str]:
    """Yield the lines that tell what a model was fitted on, how good it is and what it learned."""
    info = model.info
    yield from _about_rows(model)
    for name, trial in info.get("validation", {}).items():
        yield f"\nValidation {metric.replace('_f1', ' F1')}, for choosing"
        yield f"  {name:<10}{trial[metric]:>7.1%}  {_settings_text(trial['settings'])}"
    if "test" in info:
        yield from _held_out_scores(model)
    elif _is_from_class_names(model) or "picked" in info or "padding" in info:
        yield "\nNo held-out scores: class names and picked rows are no fair test. For one, label"
        yield "a random sample for `evaluate`, and keep its texts out of `fit`."
    else:
        yield "\nNo held-out scores: that takes three different texts in some class"
    yield from _telling_words(model)
    settings = f" ({_settings_text(info['settings'])})" if info["settings"] else ""
    yield f"\nModel: {model.method}{settings}, fitted on all rows"


def _is_from_class_names(model: TextModel) -> bool:
    return "unlabelled_sizes" in model.info


def _about_rows(model: TextModel) -> Iterator[str]:
    info = model.info
    if _is_from_class_names(model):
        yield f"{len(model.classes_)} named classes, and {counted(info['rows'], 'labelled row')}"
    else:
        yield f"{info['rows']:,} rows in {len(model.classes_)} classes"
    if "picked" in info:
        yield f"{counted(info['picked'], 'row')} picked by `suggest`, and so never held out"
    if "padding" in info:
        padding = counted(info["padding"], "row")
        yield f"{padding} with little but the class's name, and so never held out"
    if info["copies"]:
        repeated = counted(info["copies"], "repeated row")
        yield f"{repeated}, near-copies included, left out of choosing and testing"
    if info["conflicts"] and model.thresholds_ is None:
        yield f"{counted(info['conflicts'], 'text')} with more than one label"
    if "unlabelled" in info:
        yield f"{counted(info['unlabelled'], 'further text')}, labelled by the teacher"
    if "vector_coverage" in info:
        yield f"{info['vector_coverage']:.0%} of the running words have a vector"


def _held_out_scores(model: TextModel) -> Iterator[str]:
    test = model.info["test"]
    yield f"\nHeld-out scores, on {counted(test['rows'], 'row')} kept out of training and choosing"
    heading = "accuracy" if model.thresholds_ is None else "all right"
    yield f"  {'':<9}{heading:>9}  {'95% interval':>16}  {'macro F1':>8}"
    for name, score in (model.method, test["model"]), ("majority", test["majority"]):
        interval = f"{score['low']:.1%} to {score['high']:.1%}"
        yield f"  {name:<10}{score['accuracy']:>8.1%}{interval:>18}{score['macro_f1']:>10.1%}"
    if test["rarely_found"]:
        yield rarely_found_note(test["rarely_found"])
    if answered := test.get("answered"):
        yield f"\nThreshold {answered['threshold']:.4f}, from cross-validation: below it, no label"
        yield f"  it answers {answered['coverage']:.1%} of the held-out rows"
        if answered["rows"]:
            low, high = answered["accuracy_interval"]
            yield f"  and is right on {answered['accuracy']:.1%} of those ({low:.1%} to {high:.1%})"


def _telling_words(model: TextModel) -> Iterator[str]:
    yield "\nMost telling words, of those that three different texts hold"
    sizes = model.info["class_sizes"]
    if _is_from_class_names(model):
        yield "(in brackets: how many of the further texts the model gives that class)"
        sizes = model.info["unlabelled_sizes"]
    for label, size, words in zip(model.classes_, sizes, model.info["telling_words"], strict=True):
        yield f"  {label} ({size:,}): {' '.join(words)}".rstrip()


def _settings_text(settings: Setting) -> str:
    return ", ".join(f"{name}={value}" for name, value in settings.items() if name != "scale")
