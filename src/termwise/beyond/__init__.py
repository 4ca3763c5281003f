"""The third study: contenders on shared splits, each tuned on validation data and scored once."""
