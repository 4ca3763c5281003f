"""What the first process of a run finds out about its machine, and tells the jobs.

Each job's own Snakemake process plans the study again. It must name the same paths, even if it
lacks the user's files or the mirror, or if the files have changed since the run began.
"""

import os
from collections.abc import Callable

from termwise.experiments.fingerprints import short_hash

RUN_FACTS = "TERMWISE_RUN_FACTS"  # the environment variable that carries them


class RunFacts:
    """One-word answers by name: the hash of a user's files or code, or where a download is."""

    def __init__(self, is_handed_over: bool = False) -> None:
        pairs = os.environ.get(RUN_FACTS, "").split() if is_handed_over else []
        # Names are hashed, as they may hold the spaces and colons that separate the pairs.
        self._by_hash = dict(pair.split(":") for pair in pairs)

    def __contains__(self, name: str) -> bool:
        return short_hash(name) in self._by_hash

    def of(self, name: str, find_out: Callable[[], str]) -> str:
        """Return the fact that goes by `name`, and call `find_out` only if it is not known yet."""
        key = short_hash(name)
        if key not in self._by_hash:
            self._by_hash[key] = find_out()
        return self._by_hash[key]

    def hand_over(self) -> None:
        """Put the facts into the environment, beside those of any other study in this workflow."""
        merged = RunFacts(is_handed_over=True)._by_hash | self._by_hash
        os.environ[RUN_FACTS] = " ".join(f"{key}:{fact}" for key, fact in merged.items())
