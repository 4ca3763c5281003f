"""Comparisons: each method goes through the steps of `fit`, and is tested once."""
