"""The contest's methods by family. This imports no method, so planning stays quick."""

from importlib.util import find_spec

from termwise.beyond import ours_names
from termwise.beyond.latent import names as latent_names

# Each family has its own rule, so that a change to one reruns no other.
FAMILIES = {
    "ours": ours_names.LABELS,
    "peers": {
        "nbsvm": "NBSVM",
        "tfidf_svm": "tf-idf + SVM",
        "fasttext": "fastText",
        "mean_vectors": "mean vector + LR",
        "nb_plus_vectors": "added margins",
    },
    "encoder": {"minilm": "MiniLM + LR"},
    "latent": latent_names.LABELS,
}
LABELS = {name: label for labels in FAMILIES.values() for name, label in labels.items()}
FAMILY_OF = {name: family for family, labels in FAMILIES.items() for name in labels}

_PACKAGES = {"fasttext": ["fasttext"], "minilm": ["huggingface_hub", "onnxruntime", "tokenizers"]}


def needs_vectors(method: str) -> bool:
    return "vectors" in method


def missing_packages(method: str) -> list[str]:
    """What the method needs beyond the default install, and cannot find."""
    return [name for name in _PACKAGES.get(method, []) if find_spec(name) is None]
