"""Datasets: fetching, reading, tokenizing and splitting."""
