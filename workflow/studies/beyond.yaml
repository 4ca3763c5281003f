# wordsum against established methods, and the thesis's relatives and future work.
# See docs/beyond-study.md.
study: beyond
title: "Beyond the thesis: learned word weights against NBSVM"
reproduces: beyond

vectors:
  pretrained: en_core_web_lg

notes:
  - >-
    CR, MPQA, MR and SUBJ have ten stratified folds. TREC, REUTERS and 20NEWS have their standard
    test sets, so their intervals cover the draw of the test documents but not of the training ones.
  - >-
    Each peer tries eight settings per fold; wordsum tries none, but mixes its parts by
    cross-validation inside the training rows. The peers' grids were checked on the development
    datasets and, for long documents, on BBCSPORT. wordsum's constants come from the former alone.
  - >-
    BOW, LSA, eLSA and their relatives try three settings each, on unit rows of tf-idf. They are
    there to be compared with each other.
  - >-
    The folds keep repeated texts, as Wang and Manning's do, and MPQA has many.
  - >-
    NBSVM's interpolation also shrinks its intercept. Wang and Manning's formula leaves the
    intercept whole, which did worse on validation data of CR and TREC, and their code has none.
  - >-
    All methods read the same tokens. The pretrained vectors are those of spaCy's en_core_web_lg 3.8
    (Explosion, MIT licence), looked up by these tokens. Of the methods without vectors, only wordsum
    looks inside words; the ablation without word pieces is the like-for-like comparison.
  - >-
    MiniLM is all-MiniLM-L6-v2 (Sentence Transformers, Apache 2.0), not fine-tuned. It reads the
    tokens joined by spaces and stops after 128 word pieces, which cuts most posts of 20NEWS and
    many articles of REUTERS. So it is no ceiling on those.
  - >-
    CPU times are taken once, while other jobs run. Differences of under a third mean nothing.

comparison:
  - &peers
    name: peers
    tasks: &all [CR, MR, TREC, MPQA, SUBJ, REUTERS, 20NEWS]
    methods: [nbsvm, tfidf_svm, mean_vectors, nb_plus_vectors]
    vectors: pretrained
    folds: 10
  # These two need packages outside the default install, and are left out without them.
  - {<<: *peers, name: extras, methods: [fasttext, minilm], optional: true}

  - {<<: *peers, name: ours, methods: [wordsum, wordsum_vectors]}
  - <<: *peers
    name: ablation
    methods:
      - wordsum_no_pairs
      - wordsum_no_pieces
      - wordsum_no_bayes
      - wordsum_no_svm
      - wordsum_no_ratios
      - wordsum_no_mix
      - wordsum_with_tfidf
      - wordsum_with_lsa
      - wordsum_vectors_with_soft_cosine

  # The thesis's relatives and future work (docs/methods-latent.md); the dear ones on fewer tasks.
  - <<: *peers
    name: latent
    methods: [bow, lsa, elsa, sprinkling, bow_formula, lsa_formula]
  - <<: *peers
    name: latent_dear
    tasks: [CR, TREC, REUTERS]
    methods: [supervised_lsi, elsa_minibatch, elsa_tamed, lsa_quarter, lsa_unlabelled]
  - <<: *peers
    name: latent_dearest
    tasks: [CR, REUTERS]
    methods: [elsa_exact, elsa_quarter, elsa_unlabelled]
