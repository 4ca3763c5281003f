"""The paper's seven methods, by their names in a `knn` experiment."""

PAPER_METHODS = ("bow", "wmd", "wmd_quant", "scm", "scm_quant", "scm_ortho", "scm_quant_ortho")
