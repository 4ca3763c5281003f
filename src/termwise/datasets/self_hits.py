"""Keep a query that is also a document, as in BEIR's ArguAna, from finding itself."""

import numpy as np


def is_same_text(query: str, document: str) -> bool:
    """Return whether the document is the query, perhaps beside a title.

    An equal id does not show that: many collections number both from 1.
    """
    query, document = " ".join(query.split()), " ".join(document.split())
    return query in document and 2 * len(query) > len(document)


def without_hits(
    scores: np.ndarray, indices: np.ndarray, is_dropped: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the scores and indices of each query's first k hits that are not dropped.

    All three arrays are queries × hits. Where no hit is left, the index is -1.
    """
    order = np.argsort(is_dropped, axis=1, kind="stable")[:, :k]
    indices = np.where(is_dropped, -1, indices.astype(np.int64))
    return np.take_along_axis(scores, order, 1), np.take_along_axis(indices, order, 1)
