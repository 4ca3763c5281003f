"""What the report calls our method and its ablations."""

LABELS = {"wordsum": "wordsum", "wordsum_vectors": "wordsum with vectors"}
