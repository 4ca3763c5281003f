# Every released method under its released name, on a sample that test_pinned.py draws from TREC.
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
    methods: [constant, bow, lsa, elsa, lsa_scaled, elsa_stochastic, word2vec, pretrained, wordsum, wordsum_vectors]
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
    methods: [bow, wmd, wmd_quant, scm, scm_quant, scm_ortho, scm_quant_ortho, identity, bm25,
              wmd_tfidf, wmd_quant_tfidf, scm_powered, scm_signs, scm_signs_ortho, scm_shuffled]
    splits: 1
    embedding: full
    quantized: quant
    limit: [10]
comparison:
  - tasks: [sample]
    folds: 2
    vectors: given
    methods: [wordsum, wordsum_vectors, wordsum_no_pairs, wordsum_no_pieces, wordsum_no_bayes,
              wordsum_no_svm, wordsum_no_ratios, wordsum_no_mix, wordsum_with_tfidf, wordsum_with_lsa,
              wordsum_vectors_with_soft_cosine, nbsvm, tfidf_svm, mean_vectors, nb_plus_vectors,
              bow, lsa, elsa, sprinkling, supervised_lsi, elsa_exact, elsa_minibatch, elsa_tamed,
              lsa_quarter, lsa_unlabelled, elsa_quarter, elsa_unlabelled, bow_formula, lsa_formula]
