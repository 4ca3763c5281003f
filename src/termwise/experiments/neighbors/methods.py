"""The kNN methods by name: the paper's seven, then the controls."""

from typing import NamedTuple


class Method(NamedTuple):
    label: str
    measure: str
    weights: str
    # The experiment's key that names the embedding, and what is done to its vectors.
    role: str | None = None
    transform: str | None = None


METHODS = {
    "bow": Method("BoW", "cosine", "none"),
    "wmd": Method("WMD", "wmd", "none", "embedding"),
    "wmd_quant": Method("WMD, quantized", "wmd", "none", "quantized"),
    "scm": Method("SCM", "dense", "dtb", "embedding"),
    "scm_quant": Method("SCM, quantized", "dense", "dtb", "quantized"),
    "scm_ortho": Method("SCM, orthogonalized", "sparse", "dtb", "embedding"),
    "scm_quant_ortho": Method("SCM, regularized", "sparse", "dtb", "quantized"),
    "identity": Method("tf-idf cosine (S = I)", "cosine", "dtb"),
    "bm25": Method("BM25", "bm25", "bm25"),
    "wmd_tfidf": Method("tf-idf WMD", "wmd", "dtb", "embedding", "unit"),
    "wmd_quant_tfidf": Method("tf-idf WMD, quantized", "wmd", "dtb", "quantized", "unit"),
    "scm_powered": Method("SCM, tuned t and o", "powered", "dtb", "embedding"),
    "scm_signs": Method("SCM, signs", "dense", "dtb", "embedding", "signs"),
    "scm_signs_ortho": Method("SCM, signs, orthogonalized", "sparse", "dtb", "embedding", "signs"),
    "scm_shuffled": Method("SCM, regularized, shuffled", "sparse", "dtb", "quantized", "shuffled"),
}
PAPER_METHODS = tuple(METHODS)[:7]
