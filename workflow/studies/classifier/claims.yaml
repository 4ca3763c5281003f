# Our own goals for wordsum, which no one has published. docs/verdicts.md explains the keys.
- id: C1
  text: With all rows and no pretraining, wordsum is at least 1 point above every such peer.
  quantity: Lead in macro F1, as the mean over irony, offensive, AMAZON, TWITTER, OHSUMED, UMSAB, waimai
  <<: &goal
    source: termwise's own goal
    metric: macro_f1
    experiment: all-labels
    evidence: [all_labels, leads]
  of: wordsum
  over: [char_svm, nbsvm, fasttext]
  at_least: 1
  tasks:
    <<: &english {irony: IRONY, offensive: OFFENSIVE, AMAZON: AMAZON, TWITTER: TWITTER, OHSUMED: OHSUMED-all}
    UMSAB: [UMSAB-english, UMSAB-french, UMSAB-hindi, UMSAB-italian, UMSAB-portuguese, UMSAB-spanish]
    waimai: WAIMAI

- id: C2
  text: With a teacher and few labels, it is at most 1 point below MiniLM + LR on English text.
  <<: *goal
  experiment: few-labels
  evidence: [few_labels, leads]
  of: wordsum_taught
  over: minilm
  at_least: -1
  tasks: *english

- id: C3
  text: With several labels a text, it leads a one-against-rest SVM with tuned thresholds.
  <<: *goal
  of: wordsum
  over: char_svm
  tasks: {OHSUMED: OHSUMED-all}
