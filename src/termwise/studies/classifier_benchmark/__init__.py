"""wordsum on datasets that it was not developed on: with all labels, with few and with none."""
