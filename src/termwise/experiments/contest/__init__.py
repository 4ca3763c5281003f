"""Contests: each method tunes itself on validation data, and is tested once."""
