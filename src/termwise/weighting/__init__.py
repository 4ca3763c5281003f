"""Term weighting schemes."""
