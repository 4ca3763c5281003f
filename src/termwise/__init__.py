"""Fast, readable text classifiers. The names in `__all__` are the whole public surface."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Resolved on first use: the command line and most jobs never need scikit-learn or gensim.
_MODULE_OF = {
    "TermWeighting": "weighting.estimator",
    "ELSAClassifier": "elsa.estimator",
    "train_cbow": "embeddings.cbow",
    "load_vectors": "embeddings.loading",
    "align_vectors": "embeddings.alignment",
    "similarity_matrix": "similarity.term_matrix",
    "soft_cosine": "similarity.scm",
    "soft_cosine_neighbors": "similarity.scm",
    "wmd": "similarity.wmd",
    "wmd_neighbors": "similarity.wmd",
    "SoftCosineClassifier": "similarity.classifiers",
    "WMDClassifier": "similarity.classifiers",
    "load_model": "model.file",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
