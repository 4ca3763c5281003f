"""The names of the weighting schemes. No imports: the config check reads this file."""

SUPERVISED_SCHEMES = ("tfchi2", "tfig", "tfgr", "tfor", "tfrf")
THESIS_SCHEMES = ("none", "tfidf", *SUPERVISED_SCHEMES)

# Chapter 1 of the thesis lets any term frequency multiply any inverse document frequency.
TF_VARIANTS = ("binary", "raw", "relative", "log")
IDF_VARIANTS = ("unary", "idf", "smooth", "max", "prob")
PRODUCT_SCHEMES = tuple(f"{tf}_{idf}" for tf in TF_VARIANTS for idf in IDF_VARIANTS)

SCHEMES = (*THESIS_SCHEMES, "nbow", "dtb", "bm25", "bm25_thesis", *PRODUCT_SCHEMES)
