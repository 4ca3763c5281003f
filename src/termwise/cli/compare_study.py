"""The study that `termwise compare` runs: every method, on the same splits."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from termwise.datasets.user_files.options import ReadOptions

STUDY = "compare"
_TASK = "data"
# Billions of word pairs per split, past which WMD is tested on a sample.
_WMD_CAP = 20


def compare_study(
    data: Path, options: ReadOptions, vectors: Path | None, seed: int, splits: int, rows: int
) -> dict[str, Any]:
    stated = {name: value for name, value in asdict(options).items() if value is not None}
    shared = {"protocol": "fair", "splits": splits}
    weighted = {"schemes": ["log_smooth"], "unit_rows": True}
    study: dict[str, Any] = {
        "study": STUDY,
        "title": f"Text classifiers compared on {data.name}",
        "seed": seed,
        "datasets": [{"name": _TASK, "path": str(data), **stated}],
        "linear": [
            {
                "name": "linear",
                "tasks": [_TASK],
                "methods": ["constant", "bow", "lsa", "elsa", "wordsum"],
                "C": [1, 10, 100, 1000],
                "learning_rates": [float(f"{1000 / max(rows, 2000):.1g}")],
                "max_epochs": 30,
                **shared,
                **weighted,
            }
        ],
        "knn": [
            {
                "name": "neighbours",
                "tasks": [_TASK],
                "methods": ["identity", "bm25", "scm", "scm_ortho", "wmd"],
                "embedding": "words",
                "k1": [1.2, 2],
                **shared,
            }
        ],
        "wmd_cap": _WMD_CAP,
    }
    if vectors:
        study["vectors"] = {"words": str(vectors)}
        study["linear"][0]["methods"].append("wordsum_vectors")
        study["linear"][0]["vectors"] = "words"
    else:
        small = {"dimensions": 100, "window": 5, "negative": 5, "min_count": 1, "subsample": 0.001}
        study["embeddings"] = [{"name": "words", "corpus": "train", **small}]
        study["notes"] = [
            "The word vectors were trained on each split's training texts. "
            "Pretrained ones (--vectors) usually serve SCM and WMD better, and help wordsum."
        ]
    return study
