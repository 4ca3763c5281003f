"""Fit a classifier to raw text, and keep it in a model file."""
