"""The names that went away, or that meant another method under some key of a study file."""

from termwise.core.errors import InputError

ANYWHERE = ""
# For each key of a study file, the new name by the old. `search` also stands for indexes.
REPLACEMENTS = {
    ANYWHERE: {
        "fit_wordsum": "wordsum",
        "fit_wordsum_vectors": "wordsum_vectors",
        "fit_bow": "bow",
        "fit_lsa": "lsa",
        "fit_elsa": "elsa",
        "fit_scm": "scm",
        "fit_wmd": "wmd",
        "tfidf_stems": "tfidf",
    },
    "knn": {"bow": "cosine_counts", "scm": "scm_dense", "wmd": "wmd_counts"},
    "search": {
        "bm25": "bm25_stems",
        "scm": "scm_stems",
        "scm_dense": "scm_stems_dense",
        "lsa": "lsa_stems",
        "wmd": "wmd_stems",
        "minilm": "minilm_cosine",
    },
}
# Methods that no longer exist: the label of their stored scores, and the nearest thing to use.
_VARIANT = "a variant of wordsum, as docs/configuration.md shows"
DELETED = {
    "wordsum_first": ("wordsum, first recipe", "wordsum"),
    "wordsum_first_vectors": ("wordsum with vectors, first recipe", "wordsum_vectors"),
    "wordsum_no_pairs": ("first recipe without word pairs", _VARIANT),
    "wordsum_no_pieces": ("first recipe without word pieces", _VARIANT),
    "wordsum_no_bayes": ("first recipe without naive Bayes", _VARIANT),
    "wordsum_no_svm": ("first recipe without the SVM on words and pairs", _VARIANT),
    "wordsum_no_ratios": ("first recipe without class ratios", _VARIANT),
    "wordsum_no_mix": ("first recipe with an equal mix", "wordsum"),
    "wordsum_with_tfidf": ("first recipe with a tf-idf SVM", "wordsum"),
    "wordsum_with_lsa": ("first recipe with LSA features", "wordsum"),
    "wordsum_vectors_with_soft_cosine": ("first recipe with a soft cosine", "wordsum_vectors"),
}


def refuse_former_name(name: str, key: str = ANYWHERE) -> None:
    """Raise an `InputError` that names the replacement, if `name` has one under this key."""
    if name in DELETED:
        raise InputError(f"the method {name} no longer exists; use {DELETED[name][1]}")
    if name in REPLACEMENTS[ANYWHERE]:
        raise InputError(f"the method {name} is now called {REPLACEMENTS[ANYWHERE][name]}")
    if replacement := REPLACEMENTS.get(key, {}).get(name):
        raise InputError(f"for {key}, write {replacement}: {name} is the name of another method")
