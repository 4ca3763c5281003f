"""Time and memory of `termwise fit` and `predict` from 200,000 to a million documents.

No built-in dataset is that large, so each document joins two random snippets of one MR class,
and a made-up word from a long tail, which keeps the vocabulary growing. Every measurement is a
new process on one core. The peer is scikit-learn's tf-idf + LinearSVC on a pandas frame.
"""

import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from section import Result, Section, table

SIZES, QUICK_SIZES = (200_000, 1_000_000), (100, 1000)
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def write_data(folder: str, *sizes: str) -> None:
    import numpy as np
    from common import corpus

    reviews = corpus("MR")
    snippets = [" ".join(words) for words in reviews]
    members = [np.flatnonzero(reviews.labels == label) for label in (0, 1)]
    random = np.random.default_rng(0)
    for size in (500, *map(int, sizes)):
        with Path(folder, f"{size}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["text", "label"])
            for label, rare in zip(
                random.integers(2, size=size), random.zipf(1.2, size), strict=True
            ):
                first, second = random.choice(members[label], 2)
                writer.writerow([f"{snippets[first]} {snippets[second]} w{rare}", label])


def peer_fit(data: str, model: str) -> None:
    import joblib
    import pandas as pd
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    frame = pd.read_csv(data)
    pipeline = make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0))
    joblib.dump(pipeline.fit(frame["text"], frame["label"]), model)


def peer_predict(model: str, data: str) -> None:
    import joblib
    import pandas as pd

    pd.Series(joblib.load(model).predict(pd.read_csv(data)["text"])).to_csv(sys.stdout)


def cost_of(*arguments: object) -> tuple[float, float]:
    """CPU seconds and peak megabytes. This process stays small, as a child inherits its peak."""
    command = [sys.executable, *map(str, arguments)]
    child = subprocess.Popen(command, env=os.environ | _ONE_THREAD, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, megabytes


def measure(quick: bool) -> dict:
    sizes = QUICK_SIZES if quick else SIZES
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cost_of(__file__, "write_data", folder, *sizes)
        model = folder / f"{sizes[0]}.zip"  # one model predicts both sizes
        commands = {
            "termwise fit": lambda data: (
                *("-m", "termwise", "fit", data, "--cores=1"),
                *("--out", data.with_suffix(".zip")),
            ),
            "peer fit": lambda data: (__file__, "peer_fit", data, data.with_suffix(".peer")),
            "termwise predict": lambda data: ("-m", "termwise", "predict", model, data),
            "peer predict": lambda data: (
                __file__,
                "peer_predict",
                model.with_suffix(".peer"),
                data,
            ),
        }
        cost_of(*commands["termwise fit"](folder / "500.csv"))  # compiles the kernels
        costs = {
            label: [cost_of(*command(folder / f"{size}.csv")) for size in sizes]
            for label, command in commands.items()
        }
    return {"sizes": sizes, "costs": costs}


def describe(data: dict) -> Section:
    (small, large), costs = data["sizes"], data["costs"]
    rows = []
    for label, ((small_time, small_memory), (large_time, large_memory)) in costs.items():
        peer_time, peer_memory = costs[f"peer {label.split()[1]}"][0]
        rows.append(
            {
                "command": label,
                "CPU seconds": f"{small_time:.1f} to {large_time:.1f}",
                "time growth": f"{large_time / small_time:.1f}",
                "MB": f"{small_memory:.0f} to {large_memory:.0f}",
                "memory growth": f"{large_memory / small_memory:.2f}",
                "time / peer's": f"{small_time / peer_time:.2f}",
                "memory / peer's": f"{small_memory / peer_memory:.2f}",
            }
        )
    text = f"""From {small:,} to {large:,} documents, each made of two MR snippets; ratios to the
        peer, scikit-learn's tf-idf + LinearSVC, are at the former. The peer sees single words only
        and fits once, where `fit` also holds rows out to mix and test its model."""
    memory = costs["termwise fit"][0][1] / costs["peer fit"][0][1]
    job = f"memory of `fit` at {small:,} rows"
    results = [Result(job, "tf-idf + LinearSVC", memory, "× its memory")]
    return Section("Growth of the command line", [text, table(rows)], results)


if __name__ == "__main__":
    steps = {step.__name__: step for step in (write_data, peer_fit, peer_predict)}
    step, *arguments = sys.argv[1:]
    steps[step](*arguments)
