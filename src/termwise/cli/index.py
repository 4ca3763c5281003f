"""`termwise index`."""

from argparse import Namespace
from pathlib import Path

from threadpoolctl import threadpool_limits

from termwise.cli.arguments import check_output, read_options
from termwise.cli.terminal import counting, tell
from termwise.core.errors import InputError
from termwise.datasets.user_files.searchable import read_searchable
from termwise.datasets.user_files.tally import counted
from termwise.methods.contract import Skip
from termwise.methods.search_index import SearchIndex, indexing


def execute(given: Namespace) -> int:
    retriever = indexing(given.method, given.vectors, given.language)
    check_output(given.out, given.data, given.vectors)
    data = read_searchable(Path(given.data), read_options(given), given.id, tell, counting=counting)
    if not data.texts:
        raise InputError(f"{given.data}: there is no text to index")
    if retriever.needs.vectors == "optional" and not given.vectors:
        tell("BM25 matches only the same stems; with --vectors minilm, similar words match too")
    if given.vectors == "minilm" and given.language != "english":
        tell("minilm is an English model, so its matches in other languages are poor")
    options = {name: getattr(given, name) for name in ("method", "vectors", "language")}
    try:
        with threadpool_limits(given.cores):
            index = SearchIndex.build(
                data.texts, ids=data.ids, columns=data.columns, threads=given.cores, **options
            )
    except Skip as error:
        raise InputError(f"{given.data}: {error}") from None
    index.save(given.out)
    tell(f"saved {given.out}: {counted(len(index), 'text')}")
    return 0
