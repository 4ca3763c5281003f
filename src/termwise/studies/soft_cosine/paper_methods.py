"""The paper's seven methods, by their names in a `knn` experiment."""

PAPER_METHODS = (
    "cosine_counts",
    "wmd_counts",
    "wmd_quant",
    "scm_dense",
    "scm_quant",
    "scm_ortho",
    "scm_quant_ortho",
)
