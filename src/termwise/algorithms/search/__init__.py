"""Search through an inverted index."""
