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


def execute(args: Namespace) -> int:
    """Index the documents and save the index, and return the exit status."""
    retriever = indexing(args.method, args.vectors, args.encoder, args.language)
    source = STANDARD_INPUT if args.data == "-" else args.data
    inputs = source, args.vectors, args.encoder
    check_zip_output(args.out, "search index", inputs)
    data = read_searchable(Path(args.data), read_options(args), args.id, tell, counting=counting)
    if not data.texts:
        raise InputError(f"{args.data}: there is no text to index")
    if retriever.needs.vectors == "optional" and not args.vectors:
        tell("BM25 matches only the same words; with --encoder minilm, meanings match too")
    try:
        with threadpool_limits(args.cores):
            index = SearchIndex.build(
                data.texts,
                method=args.method,
                vectors=args.vectors,
                encoder=args.encoder,
                language=args.language,
                ids=data.ids,
                titles=data.titles,
                columns=data.columns,
                threads=args.cores,
            )
    except Skip as error:
        raise InputError(f"{args.data}: {error}") from None
    save_index(args.out, index, paths_of(inputs))
    if not args.language:
        name = "none that has a stemmer" if index.language == NO_LANGUAGE else index.language
        tell(f"language: {name}; --language names another")
    if MINILM in (args.vectors, args.encoder) and index.language != ENGLISH:
        tell("minilm is an English model, so its matches in other languages are poor")
    tell(f"saved {args.out}: {counted(len(index), 'text')}")
    if data.columns:
        names = ", ".join(map(repr, data.columns))
        tell(f"it also stores these columns, which are not searched but shown with hits: {names}")
    return 0
