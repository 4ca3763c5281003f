"""CBOW training against gensim's Word2Vec: the paper's settings, equal threads, the same text.

Both start from lists of words, so the times include counting the vocabulary.
"""

import argparse
from functools import partial

from common import corpus, dataset_files, print_table, timed
from gensim.models import Word2Vec
from gensim.models.word2vec import MAX_WORDS_IN_BATCH

from termwise import train_cbow
from termwise.embeddings.analogies import analogy_accuracy, parse_questions

SHARED = {"window": 10, "negative": 24, "min_count": 5, "seed": 0}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1, help="Wikipedia files, of 4")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--dimensions", type=int, default=200)
    parser.add_argument("--threads", type=int, default=1)
    return parser.parse_args()


def train_gensim(sentences: list[list[str]], arguments: argparse.Namespace) -> Word2Vec:
    return Word2Vec(
        sentences,
        vector_size=arguments.dimensions,
        epochs=arguments.epochs,
        workers=arguments.threads,
        sample=1e-4,
        alpha=0.05,
        min_alpha=0.000005,
        **SHARED,
    )


def train_ours(sentences: list[list[str]], arguments: argparse.Namespace, bits: int):
    return train_cbow(
        sentences,
        dimensions=arguments.dimensions,
        epochs=arguments.epochs,
        threads=arguments.threads,
        bits=bits,
        subsample=1e-4,
        learning_rate=0.05,
        **SHARED,
    )


def main() -> None:
    arguments = parse_arguments()
    # gensim drops the rest of a longer sentence, so both get long articles in pieces.
    sentences = [
        article[start : start + MAX_WORDS_IN_BATCH]
        for article in corpus("WIKIPEDIA", arguments.files)
        for start in range(0, len(article), MAX_WORDS_IN_BATCH)
    ]
    questions = parse_questions(dataset_files("ANALOGIES")[0].read_text(encoding="utf-8"))
    print(f"{sum(map(len, sentences)):,} tokens; {vars(arguments)}", flush=True)
    train_ours(sentences[:1], arguments, 32)
    train_gensim(sentences[:1], arguments)

    peer_seconds, peer = timed(partial(train_gensim, sentences, arguments))
    words = peer.wv.index_to_key
    runs = [
        ("gensim, its context vectors", peer_seconds, words, peer.wv.vectors),
        # Ours are the sum of both tables, which helps on analogies: give gensim the same.
        ("gensim, both tables summed", peer_seconds, words, peer.wv.vectors + peer.syn1neg),
    ]
    for name, bits in [("termwise, 32 bits", 32), ("termwise, 1 bit", 1)]:
        seconds, ours = timed(partial(train_ours, sentences, arguments, bits))
        runs.append((name, seconds, ours.index_to_key, ours.vectors))

    rows = []
    for name, seconds, words, vectors in runs:
        accuracy = analogy_accuracy(words, vectors, questions)
        rows.append(
            {
                "vectors": name,
                "seconds": f"{seconds:.1f}",
                "speed": f"{peer_seconds / seconds:.2f}×",
                "semantic": f"{accuracy.semantic:.1%}",
                "syntactic": f"{accuracy.syntactic:.1%}",
                "total": f"{accuracy.total:.1%}",
                "questions": accuracy.answered,
            }
        )
    print_table(rows)


if __name__ == "__main__":
    main()
