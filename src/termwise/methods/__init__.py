"""Ways to learn from labelled text: the contract, the registry and one file per method."""
