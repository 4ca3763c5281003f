"""The settings of each kind of job of a `linear` experiment. docs/configuration.md has the keys."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from termwise.experiments.job_settings import MethodSettings, UsersCode
from termwise.methods.contract import Setting


class WeightingSettings(UsersCode):
    """One scheme of the rule `weight`, with the controls that alter its data."""

    scheme: str
    terms: str
    unit_rows: bool
    labelled_share: float
    shuffle_labels: bool


class Word2vecSettings(TypedDict):
    """A job of the rule `word2vec`."""

    dim: int
    epochs: list[int]  # Each number gives vectors of its own.
    transductive: bool  # whether it reads the held-out texts too


class OnTextsSettings(MethodSettings):
    """A job of the rule `linear`, whose method reads the texts itself."""

    inputs: dict[str, str]  # the paths of cached files, by their name in the rule
    grid: NotRequired[Sequence[Setting]]  # in place of the method's own
    embedding: NotRequired[str | None]  # the study's name for the vectors among the inputs
    tokenizer: NotRequired[str]  # only for a user's file


class OnWeightsSettings(MethodSettings):
    """A job of the rule `bow` or `lsa`, whose method starts from weighted words."""

    inputs: dict[str, str]
    grid: Sequence[Setting]
    schemes: int  # how many its input holds
    unlabelled: bool  # whether the SVD also reads the unlabelled documents


class EpochSettings(OnWeightsSettings):
    """A job of the rule `elsa`."""

    max_epochs: int
    stop_rule: bool
    record: Sequence[str]  # what to keep beside the scores
    watch: Sequence[str]  # the words whose weight's effect is measured
    splits: NotRequired[int]  # only so that no experiment with another number shares the job
