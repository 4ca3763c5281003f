"""Run an encoder that has no ONNX file. It needs the `sentence-transformers` extra."""

import json
import posixpath
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from termwise.algorithms.embeddings.encoder_files import Find
from termwise.algorithms.embeddings.encoder_steps import WHOLE_MODEL
from termwise.core.errors import InputError

# PyTorch's other format is a pickle.
SAFE_WEIGHTS = "model.safetensors"
_CONFIG = "config.json"
_OTHER_CONFIGS = (
    "modules.json",
    "config_sentence_transformers.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
)
_MODULES = ("Transformer", "Pooling", "Dense", "Normalize")


def model_files(name: str, find: Find) -> list[Path]:
    """Return the files that sentence-transformers reads, the transformer's weights first.

    A model is refused if it would have a pickle opened, or code of its own choice run.
    """
    wanted = [SAFE_WEIGHTS, _CONFIG, *_OTHER_CONFIGS]
    listing = find("modules.json")
    modules = json.loads(listing.read_bytes()) if listing else []
    for module in modules:
        package, *_, kind = module["type"].split(".")
        if package != "sentence_transformers" or kind not in _MODULES:
            raise InputError(f"{name}: termwise does not run its module {module['type']}")
        config = posixpath.join(module["path"], _CONFIG)
        if kind != "Normalize":
            wanted.append(config)
        if kind == "Dense":
            weights = posixpath.join(module["path"], SAFE_WEIGHTS)
            wanted.append(weights)
            _check_dense_module(name, find, weights, config)
    return [path for file in dict.fromkeys(wanted) if (path := find(file))]


def _check_dense_module(name: str, find: Find, weights: str, config: str) -> None:
    """Refuse a Dense module without safe weights, or with an activation from outside PyTorch."""
    config_path = find(config) if find(weights) else None
    if not config_path:
        raise InputError(f"{name}: lacks {weights} or {config}")
    activation = json.loads(config_path.read_bytes()).get("activation_function", "torch.nn.")
    if not activation.startswith("torch.nn."):
        raise InputError(f"{name}: termwise does not run its activation {activation}")


class TorchSession:
    """Runs a whole sentence-transformers model behind the methods of onnxruntime's session."""

    def __init__(self, name: str, folder: Path, threads: int) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise InputError(
                f"{name} has no ONNX file, so it needs PyTorch: "
                "pip install 'termwise[sentence-transformers]'"
            ) from None
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        model = SentenceTransformer(
            str(folder),
            device="cpu",
            local_files_only=True,
            trust_remote_code=False,
            model_kwargs={"use_safetensors": True},
        )
        self._model = model.float().eval()
        self._threads = threads

    def get_inputs(self) -> list[SimpleNamespace]:
        """Return an object with a `name` for each input that `run` needs."""
        return [SimpleNamespace(name=name) for name in ("input_ids", "attention_mask")]

    def get_outputs(self) -> list[SimpleNamespace]:
        """Return an object with the `name` of the only output, a vector for each text."""
        return [SimpleNamespace(name=WHOLE_MODEL)]

    def run(self, outputs: list[str], inputs: dict[str, np.ndarray]) -> list[np.ndarray]:
        """Return the named `outputs` for texts × pieces `inputs`, each as texts × dimensions."""
        import torch

        torch.set_num_threads(self._threads)
        with torch.inference_mode():
            features = self._model({name: torch.from_numpy(ids) for name, ids in inputs.items()})
        return [features[name].numpy() for name in outputs]
