"""Retrievers on collections of judged queries."""
