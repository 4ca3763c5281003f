# The relatives and future work that the eLSA thesis names, beside LSA and eLSA.
# See docs/methods-latent.md.
study: relatives
title: The relatives of LSA and eLSA

notes:
  - >-
    CR, MPQA, MR and SUBJ have ten stratified folds. TREC, REUTERS and 20NEWS have their standard
    test sets, so their intervals cover the draw of the test documents but not of the training ones.
  - >-
    Each method tries three penalties, and the latent ones have 200 dimensions. Their other constants
    were fixed on validation data of CR, MR and TREC, or not tuned at all.
  - The folds keep repeated texts, as Wang and Manning's do, and MPQA has many.

# What `make verify` runs again.
sample: [{task: TREC, method: [bow_tfidf, lsa_tfidf, elsa_tfidf, sprinkling, lsa_formula, elsa_tamed, lsa_svm]}]

comparison:
  - &latent
    name: latent
    tasks: [CR, MR, TREC, MPQA, SUBJ, REUTERS, 20NEWS]
    methods: [bow_tfidf, lsa_tfidf, elsa_tfidf, sprinkling, bow_formula, lsa_formula]
    folds: 10
  # The dear methods run on fewer tasks.
  - <<: *latent
    tasks: [CR, TREC, REUTERS]
    methods: [supervised_lsi, elsa_minibatch, elsa_tamed, lsa_quarter, lsa_unlabelled]
  - <<: *latent
    tasks: [CR, REUTERS]
    methods: [elsa_exact, elsa_quarter, elsa_unlabelled]
  - <<: *latent
    tasks: [CR, MR, TREC]
    methods: [lda, skipgram, lsa_svm, elsa_network]
