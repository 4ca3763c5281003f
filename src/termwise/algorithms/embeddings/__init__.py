"""Word embeddings: training, reading and storing."""
