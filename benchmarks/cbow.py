"""CBOW training against gensim's Word2Vec: the paper's settings, equal threads, the same text."""

from functools import partial

import numpy as np
from anatomy import (
    apart,
    bandwidth_limit,
    kernel_table,
    peak_of,
    profile,
    profile_table,
)
from common import corpus, dataset_files, timed
from section import Result, Section, figure, table, times

from termwise import train_cbow
from termwise.algorithms.embeddings.analogies import analogy_accuracy, parse_questions
from termwise.algorithms.embeddings.cbow_sampling import keep_probabilities

WINDOW, NEGATIVE, SUBSAMPLE, RATE = 10, 24, 1e-4, 0.05
SHARED = {"window": WINDOW, "negative": NEGATIVE, "min_count": 5, "seed": 0}
DIMENSIONS, ONE_BIT_DIMENSIONS = 200, 1000
LONGEST = 10_000  # gensim drops the rest of a longer sentence, so both get articles in pieces
# Unlocked updates make every run on two threads differ, by up to about this much.

_CBOW, _SAMPLING = (
    "termwise.algorithms.embeddings.cbow:",
    "termwise.algorithms.embeddings.cbow_sampling:",
)
STAGES = {
    "reading the text (serial)": [f"{_CBOW}_spool", f"{_CBOW}_frequent_terms"],
    "subsampling (beside the other threads)": [f"{_CBOW}_run"],
    "drawing windows and negatives": [f"{_SAMPLING}draw_windows", f"{_SAMPLING}draw_targets"],
    "updating the tables": [f"{_CBOW}update"],
}


def train(sentences: list, **settings: int):
    return train_cbow(sentences, subsample=SUBSAMPLE, learning_rate=RATE, **SHARED, **settings)


def train_gensim(sentences: list, epochs: int) -> tuple:
    """The seconds, the words and both tables."""
    from gensim.models import Word2Vec

    rates = {"sample": SUBSAMPLE, "alpha": RATE, "min_alpha": RATE / 10_000}
    seconds, model = timed(
        lambda: Word2Vec(
            sentences, vector_size=DIMENSIONS, epochs=epochs, workers=1, **rates, **SHARED
        )
    )
    return seconds, model.wv.index_to_key, model.wv.vectors, model.syn1neg


class Trials:
    def __init__(self, sentences: list, questions: list) -> None:
        self.sentences, self.questions = sentences, questions

    def score(self, words: list, vectors: np.ndarray) -> dict:
        accuracy = analogy_accuracy(words, vectors, self.questions)
        return {"accuracy": accuracy.total, "questions": accuracy.answered}

    def ours(self, bits: int, epochs: int, dimensions: int = DIMENSIONS, threads: int = 1) -> dict:
        settings = {"bits": bits, "dimensions": dimensions, "epochs": epochs, "threads": threads}
        done = []

        def run() -> None:
            done.extend(timed(partial(train, self.sentences, **settings)))

        # The profile's timers cost microseconds a batch, so one run serves for both.
        shares = profile(run, STAGES)[0] if threads == 1 else run()
        seconds, keyed = done
        counts = np.array([keyed.get_vecattr(word, "count") for word in keyed.index_to_key])
        steps = epochs * counts @ keep_probabilities(counts, SUBSAMPLE)
        traffic = steps * (1 + NEGATIVE + WINDOW + 1) * 4 * dimensions
        return (
            settings
            | self.score(keyed.index_to_key, keyed.vectors)
            | {
                "seconds": seconds,
                "profile": shares,
                "limit": bandwidth_limit(traffic, held=2 * keyed.vectors.nbytes),
            }
        )

    def examine(self, one: dict, two: dict) -> dict:
        """The rest of a kernel's figures. Memory does not depend on the epochs, so one will do."""
        settings = {key: one[key] for key in ("bits", "dimensions", "epochs")}
        ends = np.cumsum([len(sentence) for sentence in self.sentences])
        tenth = self.sentences[: np.searchsorted(ends, ends[-1] / 10) + 1]
        briefly = partial(train, **settings | {"epochs": 1})
        return one | {
            "second_thread": one["seconds"] / two["seconds"],
            "two_thread_accuracy": two["accuracy"],
            "growth": one["seconds"] / timed(partial(train, tenth, **settings))[0],
            "peak_mb": peak_of(briefly, self.sentences),
            "tenth_peak_mb": peak_of(briefly, tenth),
        }


def measure(quick: bool) -> dict:
    articles = corpus("WIKIPEDIA", 1)
    sentences = [
        article[start : start + LONGEST]
        for article in (articles.subset(np.arange(40)) if quick else articles)
        for start in range(0, len(article), LONGEST)
    ]
    questions = parse_questions(dataset_files("ANALOGIES")[0].read_text(encoding="utf-8"))
    epochs, more_epochs = (1, 2) if quick else (10, 15)
    trials = Trials(sentences, questions)
    train(sentences[:5], epochs=1)  # compiles

    (seconds, words, context, centre), peer_peak = apart(train_gensim, sentences, epochs)
    gensim = {
        reading: {"seconds": seconds, "epochs": epochs} | trials.score(words, vectors)
        for reading, vectors in (("as it comes", context), ("tables summed", context + centre))
    }
    bar = max(reading["accuracy"] for reading in gensim.values())
    runs, kernels = [], {}
    for bits, name in (32, "32 bits"), (1, "1 bit"):
        runs += [trials.ours(bits, epochs), trials.ours(bits, epochs, threads=2)]
        kernels[name] = trials.examine(*runs[-2:]) | {"peer_peak_mb": peer_peak}
        if kernels[name]["accuracy"] < bar or quick:
            longer, wider = (more_epochs, DIMENSIONS), (epochs, ONE_BIT_DIMENSIONS)
            runs.append(trials.ours(bits, *(longer if bits == 32 else wider)))
    return {"words": sum(map(len, sentences)), "gensim": gensim, "runs": runs, "kernels": kernels}


def describe(data: dict) -> Section:
    peer = max(data["gensim"].values(), key=lambda reading: reading["accuracy"])
    named = [(f"gensim, {reading}", run) for reading, run in data["gensim"].items()]
    named += [(f"ours, {run['bits']}-bit", run) for run in data["runs"]]
    rows = [
        {
            "Vectors": name,
            "Dimensions": f"{run.get('dimensions', DIMENSIONS):,}",
            "Epochs": run["epochs"],
            "Threads": run.get("threads", 1),
            "Seconds": figure(run["seconds"]),
            "Speed-up": times(peer["seconds"] / run["seconds"]) if _alone(run) else "",
            "Analogies right": f"{run['accuracy']:.1%}",
        }
        for name, run in named
    ]
    results, profiles = [], {}
    for name, kernel in data["kernels"].items():
        last = [run for run in data["runs"] if run["bits"] == kernel["bits"] and _alone(run)][-1]
        results.append(
            Result(
                f"CBOW at {name} ({last['dimensions']:,} dimensions, {last['epochs']} epochs, "
                f"{last['accuracy']:.1%} of analogies)",
                f"gensim `Word2Vec` at its {peer['accuracy']:.1%}",
                peer["seconds"] / last["seconds"],
                equal_quality=last["accuracy"] >= peer["accuracy"],
            )
        )
        for run in kernel, last:
            profiles[f"{name}, {run['dimensions']:,} dimensions"] = run["profile"]
    error = np.sqrt(peer["accuracy"] * (1 - peer["accuracy"]) / peer["questions"])
    method = f"""{data["words"]:,} words of Wikipedia and the paper's settings. Both sides start
        from lists of words, and each run is timed once. Accuracy is on {peer["questions"]:,}
        analogies, with a standard error of about {100 * error:.1f} points."""
    quality = f"""Equal quality means answering at least as many analogies as gensim does in its
        better reading: as it comes, or with both tables summed as ours are. If our run with
        gensim's settings falls short, one more run follows, and that one counts. At 32 bits it has
        more epochs. gensim has no 1-bit mode, so at 1 bit the bar is still its 32-bit accuracy,
        and the second run has the paper's {ONE_BIT_DIMENSIONS:,} dimensions. One bit does not make
        training cheaper, since the tables hold floats until the end: it pays for its accuracy in
        dimensions, and the time grows with them."""
    threads = """Two threads update without locks, so their accuracy differs a little from one
        thread's. Each has its own half of the centre table. Their gain
        is held back by reading the text and setting up, which are serial, and by the context
        table: each thread has half of the centre words, but their windows cover nearly all of the
        text, so both fetch its rows. A private context table for each thread is no faster."""
    limit = f"""These are the runs with gensim's settings. The counted work is reading
        {1 + NEGATIVE} rows for each kept word and its negatives, and {WINDOW + 1} for its mean
        context. The rate is that of reading an array of both tables' size in order; the kernel
        reads rows at random and also writes them back, but finds the commonest in the cache. The
        input that grows is the text."""
    details = kernel_table(data["kernels"]), profile_table(profiles)
    return Section("CBOW", [method, quality, threads, table(rows), limit, *details], results)


def _alone(run: dict) -> bool:
    return run.get("threads", 1) == 1
