"""Documents, queries and the judgements between them."""

from dataclasses import dataclass, field

from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.text.passages import Passages

_FORMAT = ("collection", 1)

Judgements = dict[str, dict[str, float]]  # query -> document -> grade; above 0 is relevant


@dataclass(eq=False)
class Collection:
    """Documents and queries by their ids, and `parts`, such as `test`, that judge some queries."""

    documents: dict[str, str] = field(default_factory=dict)
    queries: dict[str, str] = field(default_factory=dict)
    parts: dict[str, Judgements] = field(default_factory=dict)
    # A query ranks only its judged documents, which stand in the order that it came with.
    reranking: bool = False
    # What each query was written from, if several share a source and so are not independent.
    sources: dict[str, str] = field(default_factory=dict)
    language: str | None = None  # of its documents, once that is known

    def judge(self, part: str, query: str, document: str, grade: float) -> None:
        """Record in this part the grade that a document has for a query, both given by id."""
        self.parts.setdefault(part, {}).setdefault(query, {})[document] = grade

    def passages_and_queries(self) -> list[str]:
        """Return the texts of the passages that the documents are cut into, then the queries."""
        return [*Passages.of(self.documents.values()).texts, *self.queries.values()]


def save_collection(path: PathLike, collection: Collection) -> None:
    """Write the collection as a versioned file, for `load_collection`."""
    save_arrays(path, *_FORMAT, {"collection": vars(collection)}, {})


def load_collection(path: PathLike) -> Collection:
    """Return the collection that `save_collection` wrote."""
    header, _ = load_arrays(path, *_FORMAT)
    return Collection(**header["collection"])
