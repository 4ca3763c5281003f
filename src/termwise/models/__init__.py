"""What was fitted, its files, and prediction. Nothing here trains."""
