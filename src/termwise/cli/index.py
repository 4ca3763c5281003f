"""`termwise index`."""

from argparse import Namespace
from pathlib import Path

from threadpoolctl import threadpool_limits

from termwise.algorithms.embeddings.encoder import MINILM
from termwise.cli.arguments import read_options
from termwise.cli.output import STANDARD_INPUT, check_zip_output, paths_of
from termwise.cli.terminal import counting, tell
from termwise.core.errors import InputError
from termwise.datasets.user_files.searchable import read_searchable
from termwise.datasets.user_files.tally import counted
from termwise.methods.contract import Skip
from termwise.methods.search_index import SearchIndex, indexing, save_index
from termwise.text.stems import ENGLISH, NO_LANGUAGE


def execute(given: Namespace) -> int:
    retriever = indexing(given.method, given.vectors, given.encoder, given.language)
    inputs = STANDARD_INPUT if given.data == "-" else given.data, given.vectors, given.encoder
    check_zip_output(given.out, "search index", inputs)
    data = read_searchable(Path(given.data), read_options(given), given.id, tell, counting=counting)
    if not data.texts:
        raise InputError(f"{given.data}: there is no text to index")
    if retriever.needs.vectors == "optional" and not given.vectors:
        tell("BM25 matches only the same words; with --encoder minilm, meanings match too")
    options = {name: getattr(given, name) for name in ("method", "vectors", "encoder", "language")}
    options |= {"ids": data.ids, "titles": data.titles, "columns": data.columns}
    try:
        with threadpool_limits(given.cores):
            index = SearchIndex.build(data.texts, threads=given.cores, **options)
    except Skip as error:
        raise InputError(f"{given.data}: {error}") from None
    save_index(given.out, index, paths_of(inputs))
    if not given.language:
        name = "none that has a stemmer" if index.language == NO_LANGUAGE else index.language
        tell(f"language: {name}; --language names another")
    if MINILM in (given.vectors, given.encoder) and index.language != ENGLISH:
        tell("minilm is an English model, so its matches in other languages are poor")
    tell(f"saved {given.out}: {counted(len(index), 'text')}")
    if data.columns:
        names = ", ".join(map(repr, data.columns))
        tell(f"it also stores these columns, which are not searched but shown with hits: {names}")
    return 0
