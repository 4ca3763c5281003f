# The paper's seven methods on one of its datasets, beside its figures, in about two minutes.
study: soft-cosine-quick
title: The soft cosine measure on TWITTER
reproduces: soft-cosine

notes:
  - >-
    The embeddings get one short pass over the Wikipedia text, not the paper's ten, and sparse SCM
    tries four of its matrices. So methods that lean on the vectors do worse than in the full study.

embeddings:
  - &brief {name: full, corpus: WIKIPEDIA, epochs: 1, negative: 5, window: 5, min_count: 20}
  - {<<: *brief, name: quant, bits: 1, dimensions: 1000}

knn:
  - name: paper
    protocol: original
    tasks: [TWITTER]
    methods: [cosine_counts, wmd_counts, wmd_quant, scm_dense, scm_quant, scm_ortho, scm_quant_ortho, identity]
    split: paper
    splits: 1
    vocabulary: WIKIPEDIA
    embedding: full
    quantized: quant
