"""Fast, readable text classifiers and search. `__all__` names the whole public surface."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Resolved on first use: the command line and most jobs never need scikit-learn or gensim.
_MODULE_OF = {
    "TextClassifier": "methods.text_classifier",
    "evaluate": "methods.evaluation",
    "TermWeighting": "algorithms.weighting.estimator",
    "ELSAClassifier": "algorithms.elsa.estimator",
    "train_cbow": "algorithms.embeddings.cbow",
    "load_vectors": "algorithms.embeddings.loading",
    "align_vectors": "algorithms.embeddings.alignment",
    "similarity_matrix": "algorithms.similarity.term_matrix",
    "soft_cosine": "algorithms.similarity.scm",
    "soft_cosine_neighbors": "algorithms.similarity.scm",
    "wmd": "algorithms.similarity.wmd",
    "wmd_neighbors": "algorithms.similarity.wmd",
    "SoftCosineClassifier": "algorithms.similarity.classifiers",
    "WMDClassifier": "algorithms.similarity.classifiers",
    "Method": "methods.contract",
    "Retriever": "methods.contract",
    "Needs": "methods.contract",
    "Skip": "methods.contract",
    "Context": "methods.contract",
    "Texts": "text.corpus",
    "Corpus": "text.corpus",
    "Scheme": "algorithms.weighting.schemes",
    "load_model": "models.file",
    "SearchIndex": "methods.search_index",
    "load_index": "methods.search_index",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:  # noqa: ANN401
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
