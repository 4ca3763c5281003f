"""What sentence-transformers does before and after a transformer, as its config files say."""

import json
import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from termwise.algorithms.embeddings.encoder_files import Find
from termwise.core.errors import InputError

# The output of a graph that holds every module of its model.
WHOLE_MODEL = "sentence_embedding"
# Rows get unit length in any case, so a last Normalize changes nothing.
_PLAIN_MODULES = ["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"]

# Each turns texts × pieces × dimensions into texts × dimensions.
_POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "mean": lambda states: states.mean(axis=1),
    "mean_sqrt_len_tokens": lambda states: states.sum(axis=1) / states.shape[1] ** 0.5,
    "weightedmean": lambda states: np.average(states, 1, np.arange(1, states.shape[1] + 1)),
    "lasttoken": lambda states: states[:, -1],
}
# Older configs have a flag for each, and join them in this order.
_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}


@dataclass(frozen=True)
class Steps:
    """How an encoder prepares a text for its transformer, and pools what comes out.

    Its `repr` is part of the name of the user's cache of vectors, so a change here empties that.
    """

    prompt: str = ""  # is put before every text
    lower_case: bool = False
    most_pieces: int | None = None  # the longest input that the transformer takes
    poolings: tuple[str, ...] = ("mean",)  # their results are joined side by side
    dimensions: int | None = None  # only the first so many are kept

    def before(self, text: str) -> str:
        """Return the text as the tokenizer gets it."""
        prompted = self.prompt + text
        return prompted.lower() if self.lower_case else prompted

    def after(self, states: np.ndarray) -> np.ndarray:
        """Return texts × dimensions vectors from the transformer's output.

        `states` is texts × pieces × dimensions, or texts × dimensions if it is pooled already.
        """
        if states.ndim == 3:
            states = np.hstack([_POOLINGS[pooling](states) for pooling in self.poolings])
        return states[:, : self.dimensions].astype(np.float32)


def read_steps(name: str, find: Find, is_whole_model: bool) -> Steps:
    """Return the steps that the encoder's configs ask for, or refuse one that we cannot take.

    `find` gives the path of each of its files. `is_whole_model` says that its graph runs every
    module, and not only the transformer.
    """

    def config(*parts: str) -> Any:  # noqa: ANN401
        """Return whatever JSON the file at this path holds, or {} if there is no such file."""
        path = find(posixpath.join(*parts))
        return json.loads(path.read_bytes()) if path else {}

    modules = config("modules.json")
    kinds = [module["type"].rpartition(".")[2] for module in modules]
    if kinds and not is_whole_model and kinds not in _PLAIN_MODULES:
        raise InputError(
            f"{name}: its modules.json lists {', '.join(kinds)}, but its ONNX file ends after the "
            f"transformer. Export the whole model, with an output named {WHOLE_MODEL}."
        )
    folder_of = {"Transformer": "", "Pooling": "1_Pooling"}
    folder_of |= {kind: module["path"] for kind, module in zip(kinds, modules, strict=True)}
    pooling = config(folder_of["Pooling"], "config.json")
    transformer = config(folder_of["Transformer"], "sentence_bert_config.json")
    tokenizer = config(folder_of["Transformer"], "tokenizer_config.json")
    model = config("config_sentence_transformers.json")

    prompt_name = model.get("default_prompt_name")
    prompt = (model["prompts"][prompt_name] or "") if prompt_name else ""
    if prompt and not pooling.get("include_prompt", True):
        raise InputError(f"{name}: its pooling leaves the prompt out, which termwise cannot do")
    poolings = _poolings(pooling) if pooling else _default_poolings(config("config.json"))
    if unknown := set(poolings) - _POOLINGS.keys():
        raise InputError(f"{name}: termwise lacks its pooling mode {min(unknown)!r}")
    most_pieces = transformer.get("max_seq_length") or tokenizer.get("model_max_length")
    lower_case = bool(transformer.get("do_lower_case"))
    return Steps(prompt, lower_case, most_pieces, poolings, model.get("truncate_dim"))


def _poolings(config: dict[str, Any]) -> tuple[str, ...]:
    """Return the pooling modes that a pooling config names, in its new form or by flags."""
    flagged = [mode for flag, mode in _FLAGS.items() if config.get(flag)]
    modes = config.get("pooling_mode") or flagged or "mean"
    return (modes,) if isinstance(modes, str) else tuple(modes)


def _default_poolings(transformer: dict[str, Any]) -> tuple[str, ...]:
    """Return the mean, or the last piece for a model that reads only from left to right."""
    architecture = (transformer.get("architectures") or [""])[0]
    is_causal = architecture.endswith("ForCausalLM") and transformer.get("is_causal", True)
    return ("lasttoken",) if is_causal else ("mean",)
