# Novotný (2019) in full, with the controls that decide its claims: docs/soft-cosine-study.md.
study: soft-cosine
title: The soft cosine measure with regularized word embeddings
reproduces: soft-cosine

notes:
  - >-
    The paper's two embeddings are trained three times, and the intervals of the verdicts include
    the variance between these runs. Tables and figures show the first run. The controls at equal
    dimensions are trained once, and decide no verdict.
  - >-
    The paper's grid runs in full, on the paper's split. The dtb slope cancels in a cosine, and
    thresholds below every candidate's cosine give equal matrices, so each is tried once.
  - >-
    The ten splits of the four datasets without a fixed test set use regularized SCM with C in
    {100, 800} and t = -1, under both overflow rules. The first of them is the paper's split.
  - >-
    OHSUMED has the paper's very split. REUTERS has its test set, but not its validation set.
  - >-
    The controls for bits, dimensions, signs, shuffling and pretrained vectors use one split and
    eight matrices: C = 100, t = -1, Sym and Idf, with Dom on or off and o from 1 to 4.
  - >-
    Document maps show 500 sampled documents per dataset, with 500 t-SNE iterations. The Cholesky
    factor and the timings against length use the 8,000 commonest words. Cosine histograms use all
    pairs of 5,000 sampled words.
  - >-
    Speeds are CPU time on the test documents. WMD without pruning is timed on 2,048 sampled pairs
    per dataset, and PyEMD's C++ solver on 100.

# In billions of pairs of words per WMD method and dataset; 0 is no cap.
wmd_cap: 0
training_runs: 3

vectors:
  pretrained: en_core_web_lg

embeddings:
  - {name: full, corpus: WIKIPEDIA, bits: 32, dimensions: 200}
  - {name: quant, corpus: WIKIPEDIA, bits: 1, dimensions: 1000}
  - {name: full-1000, corpus: WIKIPEDIA, bits: 32, dimensions: 1000}
  - {name: quant-200, corpus: WIKIPEDIA, bits: 1, dimensions: 200}

# What `make verify` runs again: two of the embeddings, and every kind of similarity.
sample:
  - {experiment: paper, task: [OHSUMED, REUTERS], method: [cosine_counts, identity, scm_dense], training_run: 0}
  - {experiment: paper, task: TWITTER, method: [bm25, wmd_counts], training_run: 0}
  - {experiment: equal-budget, task: TWITTER, method: [wmd_tfidf, scm_ortho], training_run: 0}
  - {experiment: dimensions-200, task: TWITTER, method: [scm_quant, scm_quant_ortho]}

# The tables and claims find these experiments by name.
knn:
  - &paper
    name: paper
    protocol: original
    tasks: &six [BBCSPORT, TWITTER, OHSUMED, REUTERS, AMAZON, 20NEWS]
    methods: [cosine_counts, wmd_counts, wmd_quant, scm_dense, scm_quant, scm_ortho, scm_quant_ortho,
              identity, bm25]
    split: paper
    splits: 1
    vocabulary: WIKIPEDIA
    embedding: full
    quantized: quant
    limit: [100, 200, 400, 800]
    idf: [true, false]
    symmetric: [true, false]
    dominant: [true, false]
    overflow: [paper]
    threshold: [-1, -0.5, 0, 0.5]
    exponent: [1, 2, 3, 4]
    retrained: [scm_dense, scm_quant, scm_quant_ortho]
    wmd_blocks: 2
    analyses: [all_pairs, document_maps, words, cholesky, scaling, word_maps]

  # Does regularized SCM beat tf-idf cosine? Also each factor of the matrix, one at a time.
  - <<: *paper
    name: repeated
    protocol: fair
    tasks: [BBCSPORT, TWITTER, OHSUMED, AMAZON]
    methods: [identity, scm_quant_ortho]
    splits: 10
    limit: [100, 800]
    overflow: [paper, gensim]
    threshold: [-1]
    retrained: []
    analyses: []

  # Bits crossed with dimensions, and signs taken after training.
  - &control
    name: dimensions-200
    tasks: *six
    methods: [scm_dense, scm_quant, scm_signs, scm_ortho, scm_quant_ortho, scm_signs_ortho]
    split: paper
    splits: 1
    vocabulary: WIKIPEDIA
    embedding: full
    quantized: quant-200
    retrained: [scm_ortho]
    limit: [100]
    idf: [true]
    symmetric: [true]
    dominant: [true, false]
    threshold: [-1]
    exponent: [1, 2, 3, 4]
    wmd_blocks: 2
    analyses: [words]

  - <<: *control
    name: dimensions-1000
    slice: dimensions-1000
    embedding: full-1000
    quantized: quant
    retrained: []

  # The one-bit vectors, against the same vectors dealt out to random words.
  - <<: *control
    name: shuffled
    methods: [scm_quant_ortho, scm_shuffled]
    quantized: quant
    retrained: [scm_quant_ortho, scm_shuffled]
    analyses: []

  - <<: *control
    name: pretrained
    methods: [scm_dense, scm_ortho]
    embedding: pretrained
    retrained: []

  # Dense SCM with the sparse one's exponent and self-matches. A threshold would make it sparse.
  - <<: *control
    name: tuned-dense
    methods: [scm_powered]
    retrained: [scm_powered]
    analyses: []

  # WMD with SCM's weights and exact matches, against SCM with gensim's default matrix: both tune k alone.
  - <<: *control
    name: equal-budget
    methods: [wmd_tfidf, scm_quant_ortho, scm_ortho]
    quantized: quant
    retrained: [wmd_tfidf, scm_quant_ortho, scm_ortho]
    dominant: [false]
    threshold: [0]
    exponent: [2]
    analyses: []
