# Every released method, on a sample that test_pinned.py draws from TREC.
study: every-method
datasets: [{name: sample, path: sample.csv}]
vectors: {given: vectors.txt}
embeddings:
  - {name: full, dimensions: 16, negative: 5, min_count: 2, subsample: 0.01}
  - {name: quant, bits: 1, dimensions: 64, negative: 5, min_count: 2, subsample: 0.01}
linear:
  - &linear
    name: all
    tasks: [sample]
    methods: [constant, bow, lsa, elsa, lsa_scaled, elsa_stochastic, word2vec, pretrained]
    splits: 2
    C: [0.1, 1]
    dims: [20]
    max_epochs: 4
    vectors: given
    classifiers: [lr, svc]
    record: [curves, weights, stability, spectrum]
    watch: [who]
  - {<<: *linear, name: original, protocol: original, methods: [elsa, word2vec, pretrained]}
  - {<<: *linear, name: half, methods: [lsa], schemes: [tfrf], terms: both, labelled_share: 0.5, unlabelled: true}
knn:
  - name: neighbors
    tasks: [sample]
    methods: [cosine_counts, wmd_counts, wmd_quant, scm_dense, scm_quant, scm_ortho,
              scm_quant_ortho, identity, bm25,
              wmd_tfidf, wmd_quant_tfidf, scm_powered, scm_signs, scm_signs_ortho, scm_shuffled]
    splits: 1
    embedding: full
    quantized: quant
    limit: [10]
comparison:
  - name: contest
    tasks: [sample]
    folds: 2
    vectors: given
    methods: [nbsvm, tfidf_svm, mean_vectors, nb_plus_vectors,
              bow_tfidf, lsa_tfidf, elsa_tfidf,
              sprinkling, supervised_lsi, elsa_exact, elsa_minibatch, elsa_tamed,
              lsa_quarter, lsa_unlabelled, elsa_quarter, elsa_unlabelled, bow_formula, lsa_formula]
