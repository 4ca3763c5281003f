"""Tokenizers, corpora and vocabularies."""
