"""The contest's methods by family. This imports no method, so planning stays quick."""

import re
from importlib.util import find_spec

from termwise.methods.pending import latent_names, ours_names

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


def label(method: str) -> str:
    return LABELS.get(method, method)


def base_of(method: str) -> str | None:
    """The method that a variant is measured against. The main contenders have none."""
    if ablation := re.match(r"(wordsum.*?)_(no|with)_", method):
        return ablation[1]
    if FAMILY_OF.get(method) != "latent" or method == "bow":
        return None
    if method.endswith("_unlabelled"):
        return method.replace("_unlabelled", "_quarter")
    stem = method.split("_")[0]
    if stem != method and stem in LABELS:
        return stem
    return "bow" if method == "lsa" else "lsa"


def is_main(method: str) -> bool:
    """Whether the method belongs in the main table and the plot."""
    return method in ("lsa", "elsa") or base_of(method) is None


def pretraining(method: str) -> str:
    if FAMILY_OF.get(method) == "encoder":
        return "transformer"
    return "word vectors" if needs_vectors(method) else "nothing"
