"""The settings that jobs of every kind of experiment share. Each kind's folder adds its own.

The plan hashes a job's settings into its path, and the rule hands them to the job's script. So a
further key gives the job another path, and its results are computed anew.
"""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

from termwise.datasets.splits import SplitRecipe


class SplitSettings(SplitRecipe):
    """A job of the rule `split`."""

    corpus: str  # the path of its cached file


class UsersCode(TypedDict, total=False):
    """Where a user's method or scheme is, and in what state. A built-in one has neither key."""

    folder: str
    content: str  # a hash of the code, and of the files that it reads


class MethodSettings(UsersCode):
    """All that a job needs to load its method."""

    method: str  # its address
    variant: NotRequired[Mapping[str, object]]  # the attributes that the study's `variants` set
    arguments: NotRequired[Mapping[str, object]]  # the attributes that the experiment sets
