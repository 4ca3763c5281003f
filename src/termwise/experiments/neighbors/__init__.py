"""Experiments with nearest neighbours: cosine, soft cosine and WMD."""
