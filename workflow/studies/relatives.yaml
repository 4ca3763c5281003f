# Four more relatives that the thesis describes or suggests, beside LSA and eLSA.
# See docs/methods-latent.md.
study: relatives
title: LDA, skip-gram, an SVM on LSA, and eLSA through a network
notes:
  - Each method has 200 dimensions and tries three penalties. Its other constants were not tuned.
comparison:
  - name: relatives
    tasks: [CR, MR, TREC]
    methods: [lsa, elsa, lda, skipgram, lsa_svm, elsa_network]
    folds: 3
