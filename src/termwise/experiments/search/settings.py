"""The settings of the jobs of a `search` experiment."""

from termwise.experiments.job_settings import MethodSettings


class SearchSettings(MethodSettings):
    """A job of the rule `search` or `tune_search`."""

    name: str  # the method's name in the study, which tags its TREC run
    inputs: dict[str, str]  # the paths of cached files, by their name in the rule
    part: str  # of the collection's queries
    seed: int
    graded_pairs: bool  # whether the collection is pairs of sentences, rated for similarity
