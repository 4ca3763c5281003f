"""Logistic regression on a frozen transformer."""

from termwise.algorithms.embeddings.encoder import encode
from termwise.methods.contract import Context, Info, Needs
from termwise.methods.dense import Features, OnFeatures
from termwise.text.corpus import Corpus


class MiniLM(OnFeatures):
    info = Info("MiniLM + LR", "Logistic regression on a frozen transformer, all-MiniLM-L6-v2.")
    needs = Needs(encoder=True, packages=("huggingface_hub", "onnxruntime", "tokenizers"))

    def features(self, train: Corpus, context: Context) -> Features:
        """A text's row depends on its own tokens alone, so a fit learns nothing of the others."""
        return context.cached.get("encoded") or (lambda texts: encode(texts).rows)
