"""The paper's tables about words, with ours beside the published numbers."""

from collections.abc import Iterable

import pandas as pd

from termwise.reporting.neighbors.tables import stand_in_note
from termwise.reporting.section import Table
from termwise.reporting.summary import Summary
from termwise.studies.published import published
from termwise.studies.soft_cosine.comparisons import PAPER
from termwise.studies.soft_cosine.measurements import (
    ANALOGY_KINDS,
    analogy_accuracies,
    embeddings_of,
)
from termwise.studies.soft_cosine.tables import number

_KEYS = ["embedding", "transform"]
_STATISTICS = ("mean", "std", "min", "q25", "median", "q75", "max")


def published_names(summary: Summary) -> dict[tuple[str, str], str]:
    """Return the published files' name for each of our embeddings, by its name and transform."""
    full, one_bit = embeddings_of(summary, PAPER)
    return {(full, "none"): "full_200d", (one_bit, "none"): "quant_1000d"}


def _name(embedding: str, transform: str) -> str:
    return embedding if transform == "none" else f"{embedding}, {transform}"


def _formatted(data: pd.DataFrame, columns: Iterable[str], pattern: str) -> pd.DataFrame:
    """Return the data with the numbers in these columns as text."""
    return data.assign(
        **{name: [number(value, pattern) for value in data[name]] for name in columns}
    )


def analogies(summary: Summary) -> Table:
    """Return the table of each embedding's accuracy on analogies, beside the published ones."""
    stored = published("soft-cosine", "soft_cosine_analogy")
    names = published_names(summary)

    def published_row(name: str, shown: str) -> dict[str, object]:
        rows = stored[stored["embedding"] == name].set_index("section")
        counts = {"questions": rows["questions"]["total"]}
        return {"vectors": shown, "source": "published", **rows["accuracy_pct"], **counts}

    rows: list[dict[str, object]] = []
    for key, answers in summary.rows("analogies").groupby(_KEYS, sort=False):
        rows.append({"vectors": _name(*key), "source": "ours", **analogy_accuracies(answers)})
        if key in names:
            rows.append(published_row(names[key], _name(*key)))
    factors = summary.rows("factor_analogies").groupby(["embedding", "variant"], sort=False)
    for (embedding, variant), answers in factors:
        shown = f"{embedding}, commonest words, {variant}"
        rows.append({"vectors": shown, "source": "ours", **analogy_accuracies(answers)})
    rows.append(published_row("ortho_cholesky", "factor without P"))
    data = pd.DataFrame(rows)
    note = (
        "Questions with an unknown word are skipped. The Cholesky factor covers the commonest "
        f"words only, so their own vectors are scored beside it.{stand_in_note(summary)}"
    )
    return Table(
        "Analogy accuracy, %", _formatted(data, (*ANALOGY_KINDS, "total"), ".1f"), note, data
    )


def word_similarity(summary: Summary) -> Table:
    """Return each embedding's rank correlation with people's ratings of pairs of words."""
    whole, factors = summary.rows("word_similarity"), summary.rows("factor_word_similarity")
    names = [_name(*key) for key in whole[_KEYS].itertuples(index=False)]
    names += list(factors["embedding"] + ", commonest words, " + factors["variant"])
    data = pd.concat([whole, factors]).assign(vectors=names)
    data = data[["vectors", "ratings", "spearman", "pairs"]]
    shown = data["spearman"].map(lambda value: number(value, ".2f"))
    cells = data.assign(cell=shown + " (" + data["pairs"].astype(str) + ")")
    cells = cells.pivot_table("cell", "vectors", "ratings", aggfunc="first", sort=False)
    note = (
        "Spearman's correlation of cosines with the ratings that Finkelstein et al. (2002) and "
        "Hill et al. (2015) collected. In brackets is the number of pairs whose words both have a "
        f"vector. Where all cosines are equal, there is no correlation. "
        f"The slides give no figures for this.{stand_in_note(summary)}"
    )
    return Table("Word similarity", cells.rename_axis(columns=None).reset_index(), note, data)


def published_cosines() -> pd.Series:
    """Return the authors' cosines by embedding and by statistic or pair of words."""
    rows = published("soft-cosine", "soft_cosine_cosines")
    return rows.set_index(["embedding", "statistic"])["cosine"]


def cosines(summary: Summary) -> Table:
    """Return the table of the spread of the cosines between words, beside the published one."""
    names = published_names(summary)
    rows = []
    for row in summary.rows("cosines").to_dict("records"):
        key = row["embedding"], row["transform"]
        sources = {"ours": row}
        if key in names:
            sources["published"] = published_cosines()[names[key]]
        for source, values in sources.items():
            statistics = {name: values[name] for name in _STATISTICS}
            rows.append({"vectors": _name(*key), "source": source, **statistics})
    data = pd.DataFrame(rows)
    note = "Our mean covers all pairs, and the rest a sample, whose extremes are narrower."
    cells = _formatted(data, _STATISTICS, ".3f")
    return Table("Cosines between words", cells, note + stand_in_note(summary), data)


def antonyms(summary: Summary) -> Table:
    """Return the table of the cosines of some opposite words, beside the published ones."""
    names = published_names(summary)
    rows = []
    for row in summary.rows("antonyms").to_dict("records"):
        key = row["embedding"], row["transform"]
        if key in names:
            word, opposite = row["word"], row["other_word"]
            rows.append(
                {
                    "vectors": _name(*key),
                    "pair": f"{word} / {opposite}",
                    "cosine": row["cosine"],
                    "published": published_cosines().get((names[key], f"{word}_{opposite}")),
                    "rank": row["rank"],
                }
            )
    data = pd.DataFrame(rows)
    note = "The rank is the second word's among the first one's neighbours."
    cells = _formatted(data, ("cosine", "published"), ".3f")
    return Table("Antonyms", cells, note + stand_in_note(summary), data)


def cholesky(summary: Summary) -> Table:
    """Return the table of how exactly the Cholesky factor's rows give the sparse matrix."""
    headings = {
        "embedding": "vectors",
        "words": "words",
        "off_diagonal": "entries off the diagonal",
        "error": "error against S",
        "cosine_error": "error against the cosines",
        "error_without_permutation": "error without P",
    }
    data = summary.rows("cholesky")[list(headings)]
    cells = _formatted(data, list(headings)[3:], ".2g").rename(columns=headings)
    note = (
        "The largest errors in the rows' inner products, at C = 100, t = -1, o = 1, Sym, Dom, Idf."
    )
    return Table("The Cholesky factor as an embedding", cells, note, data)
