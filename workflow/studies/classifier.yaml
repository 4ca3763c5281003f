# Today's wordsum against its peers, on data that it was not developed on: docs/classifier-study.md.
study: classifier
title: "wordsum against its peers, on held-out datasets"
reproduces: classifier
metric: macro_f1

vectors:
  minilm: minilm

# wordsum with one part left out.
variants:
  without_pairs: {of: wordsum, settings: {pairs: false}}
  without_pieces: {of: wordsum, settings: {pieces: false}}
  without_bayes: {of: wordsum, settings: {bayes: false}}
  without_svm: {of: wordsum, settings: {svm: false}}
  without_ratios: {of: wordsum, settings: {class_ratios: false}}
labels:
  without_pairs: wordsum without word pairs
  without_pieces: wordsum without word pieces
  without_bayes: wordsum without naive Bayes
  without_svm: wordsum without the SVM on words and pairs
  without_ratios: wordsum without class ratios

notes:
  - >-
    Every method goes through the steps of `termwise fit`, from raw text. Each peer picks one of eight
    settings on 15% of the training rows, or by five-fold cross-validation where labels are few. It is
    then fitted on all of them. wordsum picks none, but mixes its parts on inner folds.
  - >-
    For macro F1, held-out rows shift every method's margins towards the small classes. Thresholds for
    several labels come from five folds.
  - >-
    Official validation parts count as training data. AMAZON, TWITTER and waimai have no test part, so
    they get five stratified splits without exact duplicates, each testing a tenth.
  - >-
    Few labels are 20 examples a class, drawn five times. With several labels a text, common labels
    get more. The other training texts are the teacher's unlabelled ones.
  - >-
    MiniLM is all-MiniLM-L6-v2 (Sentence Transformers, Apache 2.0), not fine-tuned. It is an English
    model, so what uses it runs on the English sets alone. It stops after 256 word pieces, its makers'
    limit, which cuts the longer abstracts and reviews.

comparison:
  - &all
    name: all-labels
    tasks: &fixed [IRONY, OFFENSIVE, OHSUMED-all, UMSAB-english, UMSAB-french, UMSAB-hindi,
                   UMSAB-italian, UMSAB-portuguese, UMSAB-spanish]
    own_test: true
    methods: [wordsum, char_svm, nbsvm, fasttext]
    vectors: minilm
  - &drawn {<<: *all, tasks: [AMAZON, TWITTER, WAIMAI], own_test: false, deduplicate: true}
  - &english
    <<: *all
    tasks: [IRONY, OFFENSIVE, OHSUMED-all]
    methods: &pretrained [wordsum_vectors, mean_vectors, minilm]
  - &english-drawn {<<: *drawn, tasks: [AMAZON, TWITTER], methods: *pretrained}

  - {<<: *all, name: few-labels, per_class: 20}
  - {<<: *drawn, name: few-labels, per_class: 20}
  - {<<: *english, name: few-labels, per_class: 20, methods: &taught [wordsum_vectors, wordsum_taught, mean_vectors, minilm]}
  - {<<: *english-drawn, name: few-labels, per_class: 20, methods: *taught}

  # Beside published figures. wordsum was developed on their other parts.
  - {<<: *all, tasks: [EMOTION, GOEMOTIONS, CLINC150], methods: [wordsum, wordsum_vectors]}

  # Further peers, and the ablations. The committed run has none of these, and no goal reads them.
  - <<: *all
    methods: &further [tfidf_svm, without_pairs, without_pieces, without_bayes, without_svm,
                       without_ratios]
  - {<<: *drawn, methods: *further}
  # It takes one label a text, so OHSUMED is missing.
  - {<<: *all, tasks: [IRONY, OFFENSIVE], methods: [nb_plus_vectors]}
  - {<<: *english-drawn, methods: [nb_plus_vectors]}
