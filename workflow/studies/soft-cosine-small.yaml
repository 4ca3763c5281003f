# The paper's seven methods and the identity control on three datasets, with a small grid.
# Every job here is also one of soft-cosine.yaml.
study: soft-cosine-small
title: The soft cosine measure on three datasets

notes:
  - >-
    Sparse SCM tries eight of the paper's matrices: C = 100, t = -1, Sym and Idf, with Dom on or
    off and o from 1 to 4.

wmd_cap: 0

embeddings:
  - {name: full, corpus: WIKIPEDIA, bits: 32, dimensions: 200}
  - {name: quant, corpus: WIKIPEDIA, bits: 1, dimensions: 1000}

knn:
  - name: small
    protocol: original
    tasks: [BBCSPORT, TWITTER, REUTERS]
    methods: [cosine_counts, wmd_counts, wmd_quant, scm_dense, scm_quant, scm_ortho, scm_quant_ortho, identity]
    split: paper
    splits: 1
    vocabulary: WIKIPEDIA
    embedding: full
    quantized: quant
    limit: [100]
    idf: [true]
    symmetric: [true]
    dominant: [true, false]
    threshold: [-1]
    exponent: [1, 2, 3, 4]
    wmd_blocks: 2
