"""Errors, files, compiled kernels and threads: what every other floor uses."""
