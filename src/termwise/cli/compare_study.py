"""The study that `termwise compare` runs."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from termwise.cli.arguments import read_options
from termwise.cli.terminal import tell
from termwise.core.errors import InputError
from termwise.core.user_code import is_address
from termwise.datasets.pretrained import located
from termwise.methods.fitting import usable
from termwise.methods.registry import resolve

STUDY = "compare"
_TASK = "data"
_USUAL = ("constant", "wordsum", "nbsvm", "tfidf_svm", "bow", "lsa", "elsa")
_USUAL_KNN = ("identity", "bm25", "scm", "wmd")
# Billions of word pairs per split, past which WMD is tested on a sample.
_WMD_CAP = 20


def compare_study(args: Namespace) -> dict[str, Any]:
    """Return the content of the study file that these flags describe."""
    names = _methods(args)
    data = Path(args.data).absolute()
    if args.test and (args.seeds or 1) > 1:
        tell("--test is one split, so --seeds has no effect")
    options = asdict(read_options(args))
    stated = {name: value for name, value in options.items() if value is not None}
    if args.test is not None:
        stated["test"] = str(Path(args.test).absolute())
    experiment = {
        "tasks": [_TASK],
        "methods": names,
        "splits": 1 if args.test else args.seeds or 5,
    }
    study: dict[str, Any] = {
        "study": STUDY,
        "title": f"Text classifiers compared on {data.name}",
        "seed": args.seed,
        "metric": "macro_f1" if args.multi_label else args.metric,
        "datasets": [{"name": _TASK, "path": str(data), **stated}],
        "comparison": [experiment],
        "wmd_cap": _WMD_CAP,
    }
    if args.baseline:
        study["baseline"] = args.baseline
    if any(map(is_address, names)):
        study["code_folder"] = str(Path.cwd())
    if args.vectors:
        source = Path(located(args.vectors))
        study["vectors"] = {"words": str(source.absolute() if source.exists() else source)}
        experiment["vectors"] = "words"
    elif any(resolve(name).needs.vectors == "optional" for name in names):
        study["notes"] = [
            "The word vectors were trained on each split's training texts. "
            "Pretrained ones (--vectors) usually do better."
        ]
    return study


def _methods(args: Namespace) -> list[str]:
    """Return the names of the methods to compare. With --vectors, wordsum runs both ways."""
    if args.methods == []:
        raise InputError("--methods: name at least one")
    names: list[str] = []
    baseline = [args.baseline] if args.baseline else []
    for name in (*(args.methods or (*_USUAL, *_USUAL_KNN)), *baseline):
        method = resolve(name)
        if args.multi_label and not method.several_labels:
            if args.methods or name in baseline:
                raise InputError(f"--multi-label: {name} gives a text one label only")
            continue
        if method.needs.unlabelled:
            raise InputError(f"{name} needs unlabelled texts: use `fit --teacher`")
        usable(method, name, bool(args.vectors) and method.needs.vectors != "none")
        names.append(name)
        if args.vectors and method.with_vectors:
            names.append(method.with_vectors)
    if args.vectors and all(resolve(name).needs.vectors == "none" for name in names):
        raise InputError("none of these --methods uses --vectors")
    return list(dict.fromkeys(names))
