# wordsum on data that it was not developed on: docs/classifier-study.md.
study: classifier
title: "wordsum with all labels, few and none, on held-out datasets"
reproduces: classifier
metric: macro_f1

vectors:
  minilm: minilm

labels:
  wordsum_vectors_taught: wordsum from class names

notes:
  - >-
    Every method goes through the steps of `termwise fit`, from raw text. Each peer tries eight
    settings on 15% of the training rows, and further ones while the best lies at an edge. It is then
    fitted on all of them. wordsum picks none, but mixes its parts on inner folds.
  - >-
    For macro F1, held-out rows shift every method's margins towards the small classes. Thresholds for
    several labels come from five folds.
  - >-
    HWU64 and ATIS have test parts of their own, and their validation parts count as training data.
    The other sets are cut into three folds, without exact duplicates. Of AG News and 10kGNAD, we use
    only the test files.
  - >-
    With no labels, the training texts are the unlabelled ones, and a class has only its name in the
    data. ATIS's names lose their prefix. A request with two of its intents is a class of its own, so
    ATIS has many tiny classes, and its macro F1 is noisy.
  - >-
    Random labels are a plain random sample of the training texts. Suggested ones come from four equal
    rounds of `termwise suggest`. Each is drawn three times, and the other texts go to the teacher.
  - >-
    MiniLM is all-MiniLM-L6-v2 (Sentence Transformers, Apache 2.0), not fine-tuned. It is an English
    model, so what uses it does not run on 10kGNAD.

sample: [{experiment: all-labels, task: [ATIS, NLUPP-hotels], method: [wordsum, nbsvm, tfidf_svm]}]

# The tables and claims find these experiments by name.
comparison:
  - &intents
    name: all-labels
    tasks: [HWU64, ATIS]
    own_test: true
    folds: 3
    methods: [wordsum, nbsvm, tfidf_svm, char_svm]
    widen: 4
    vectors: minilm
  - &folded
    <<: *intents
    tasks: [PHRASEBANK, AG-NEWS, NLUPP-banking, NLUPP-hotels, GNAD]
    own_test: false
    deduplicate: true
  # Each step beyond fastText's grid doubles its epochs.
  - {<<: *intents, methods: [fasttext], widen: 2}
  - {<<: *folded, methods: [fasttext], widen: 2}
  - {<<: *intents, methods: &pretrained [wordsum_vectors, minilm]}
  - {<<: *folded, methods: *pretrained, tasks: [PHRASEBANK, AG-NEWS, NLUPP-banking, NLUPP-hotels]}

  - &no-labels
    <<: *intents
    name: no-labels
    budget: 0
    class_names: true
    methods: [wordsum_vectors_taught, nearest_name]
  - {<<: *no-labels, tasks: [PHRASEBANK, AG-NEWS], own_test: false, deduplicate: true}

  - &random {<<: *intents, name: random-160, budget: 160, methods: [wordsum_taught]}
  - {<<: *random, name: random-320, budget: 320}
  - {<<: *random, name: random-640, budget: 640}
  - {<<: *random, name: random-1280, budget: 1280}
  - &suggested {<<: *random, name: suggested-160, suggest: {rounds: 4, teacher: minilm}}
  - {<<: *suggested, name: suggested-320, budget: 320}
  - {<<: *suggested, name: suggested-640, budget: 640}
