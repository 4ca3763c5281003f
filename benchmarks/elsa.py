"""Whole eLSA fits (tfidf, rate 0.1, the stop rule) against the thesis's cold solver, one thread.

The cold solver takes up to a few minutes a fit; `--seeds 1 --datasets CR` is a quick look.
"""

import argparse
import subprocess
import sys

import numpy as np
from common import corpus, peak_memory_mb, print_table, timed
from threadpoolctl import threadpool_limits

from termwise.data.splits import stratified_split
from termwise.elsa.learner import Learner
from termwise.elsa.training import WINDOW, train
from termwise.weighting.schemes import fit_weighting


def weighted_parts(dataset, seed):
    counts, y = dataset.counts(), dataset.labels
    split = stratified_split(y, seed)
    counts = counts[:, np.unique(counts[split["train"]].indices)]
    weighting = fit_weighting("tfidf", counts[split["train"]])
    return {name: (weighting.apply(counts[rows]), y[rows]) for name, rows in split.items()}


def fit(parts, solver, seed, dim, max_epochs):
    """Seconds, epochs, and the thesis's score: mean test accuracy over the last ten epochs."""

    def run():
        learner = Learner(*parts["train"], n_components=dim, solver=solver, seed=seed)
        return train(learner, parts, learning_rate=0.1, max_epochs=max_epochs)

    with threadpool_limits(1):
        seconds, history = timed(run)
    return seconds, len(history) - 1, np.mean([row["test_accuracy"] for row in history[-WINDOW:]])


def summary(name, pairs, memory):
    """`pairs` is fits x (warm, cold) x (seconds, epochs, accuracy)."""
    warm, cold = np.mean(pairs, axis=0)
    gaps = [100 * (ours[2] - theirs[2]) for ours, theirs in pairs]
    error = f" ± {np.std(gaps, ddof=1) / np.sqrt(len(gaps)):.2f}" if len(gaps) > 1 else ""
    return {
        "dataset": name,
        "ours (s)": f"{warm[0]:.2f}",
        "cold gensim (s)": f"{cold[0]:.1f}",
        "speed-up": f"{cold[0] / warm[0]:.0f}×",
        "per SVD": f"{cold[0] / (cold[1] + 1) / (warm[0] / (warm[1] + 1)):.0f}×",
        "our peak memory (MB)": f"{memory:.0f}",
        "our accuracy": f"{100 * warm[2]:.2f}",
        "ours − cold (points ± s.e.)": f"{np.mean(gaps):+.2f}{error}",
    }


def own_peak_memory(name):
    """Of a process that loads the dataset and runs one fit of ours."""
    command = [sys.executable, __file__, *sys.argv[1:], "--memory-of", name]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", nargs="+", default=["MR", "CR", "MPQA"])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--dim", type=int, default=200)
    parser.add_argument("--max-epochs", type=int, default=300)
    parser.add_argument("--memory-of", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.memory_of:
        fit(weighted_parts(corpus(args.memory_of), 0), "warm", 0, args.dim, args.max_epochs)
        print(peak_memory_mb())
        return

    # First, while this process is small: a child's peak starts from its parent's size.
    memory = {name: own_peak_memory(name) for name in args.datasets}
    tiny = np.random.default_rng(0).poisson(1, (60, 50)), np.arange(60) % 2
    for solver in ("warm", "gensim"):
        Learner(*tiny, n_components=2, solver=solver)

    pairs = {name: [] for name in args.datasets}
    for name in args.datasets:
        dataset = corpus(name)
        for seed in range(args.seeds):
            parts, pair = weighted_parts(dataset, seed), []
            for solver in ("warm", "gensim"):
                pair.append(fit(parts, solver, seed, args.dim, args.max_epochs))
                line = "{} seed {} {}: {:.2f} s, {} epochs, test accuracy {:.4f}"
                print(line.format(name, seed, solver, *pair[-1]), flush=True)
            pairs[name].append(pair)
    rows = [summary(name, pairs[name], memory[name]) for name in pairs]
    pooled = [pair for fits in pairs.values() for pair in fits]
    print()
    print_table([*rows, summary("pooled", pooled, max(memory.values()))])


if __name__ == "__main__":
    main()
