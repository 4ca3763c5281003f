# A few jobs of each of the three studies. Only the soft cosine paper's vectors are smaller here.
study: slices
embeddings:
  - {name: quant, corpus: WIKIPEDIA, bits: 1, dimensions: 64, negative: 2, window: 3, epochs: 1, min_count: 50}
linear:
  - {name: grid, protocol: original, tasks: [CR], schemes: [tfrf], splits: 3, record: []}
knn:
  - name: paper
    protocol: original
    tasks: [TWITTER]
    methods: [cosine_counts, identity, bm25, scm_quant, scm_quant_ortho]
    split: paper
    splits: 2
    vocabulary: WIKIPEDIA
    quantized: quant
comparison:
  - {name: peers, tasks: [CR], methods: [nbsvm, tfidf_svm], folds: 10}
