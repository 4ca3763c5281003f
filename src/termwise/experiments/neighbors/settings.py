"""The settings of the jobs that classify in a `knn` experiment."""

from typing import TypedDict

from termwise.experiments.job_settings import MethodSettings


class KnnSettings(MethodSettings):
    """A job of the rule `knn`."""

    inputs: dict[str, str]  # the paths of cached files, by their name in the rule
    grid: dict[str, list[object]]  # the values to try for each of the retriever's `parameters`
    seeds: list[int]  # one for each split
    k: list[int]  # the numbers of neighbours to try
    metric: str  # by which validation data chooses


class BlockSettings(MethodSettings):
    """A job of the rule `wmd_block`."""

    inputs: dict[str, str]
    seed: int
    block: int  # It takes the queries at block, block + blocks, block + 2 * blocks and so on.
    blocks: int
    depth: int  # how many neighbours to find for each query
    cap: float  # the study's `wmd_cap`


class VoteSettings(TypedDict):
    """A job of the rule `wmd_vote`."""

    inputs: dict[str, str | list[str]]  # `blocks` lists the files of all blocks
    seed: int
    k: list[int]
    metric: str
