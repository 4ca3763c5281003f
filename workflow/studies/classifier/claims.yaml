# Our own claims for wordsum, fixed before the run. docs/verdicts.md explains the keys.
- id: C1
  text: With no labels, wordsum is on average at least 5 points above the nearest class name.
  <<: &no-labels
    source: &ours our claim
    experiment: no-labels
    of: wordsum_vectors_taught
    over: nearest_name
    tasks: &one-label {HWU64: HWU64, ATIS: ATIS, PhraseBank: PHRASEBANK, AG News: AG-NEWS}
    evidence: [no_labels, no_label_leads]
  at_least: 5

- id: C2
  text: With no labels, it is below the nearest class name on none of the datasets.
  <<: *no-labels
  quantity: Least lead in macro F1
  rule: Intervals above 0 on all four support it, and any one below contradicts it.
  for_every: task

- id: C3
  text: On the intent sets, suggested labels reach the score of twice as many random ones.
  source: *ours
  quantity: Least lead in macro F1 at 160, 320 and 640 suggested labels, as the mean over HWU64 and ATIS
  rule: Intervals above 0 at all three budgets support it, and any one below contradicts it.
  evidence: [suggested_labels, suggested_leads, label_curve]
  tasks: [HWU64, ATIS]
  every:
    - of: {method: wordsum_taught, experiment: suggested-160}
      over: {method: wordsum_taught, experiment: random-320}
    - of: {method: wordsum_taught, experiment: suggested-320}
      over: {method: wordsum_taught, experiment: random-640}
    - of: {method: wordsum_taught, experiment: suggested-640}
      over: {method: wordsum_taught, experiment: random-1280}

- id: C4
  text: With all labels, wordsum is on average at least 1 point above each dataset's best peer without pretraining.
  source: *ours
  quantity: Lead in macro F1 over the peer with the best test score on each dataset, as the mean over the six
  rule: A 95% interval above 1 supports it, and one below 1 contradicts it.
  evidence: [all_labels, best_peers]
  test: termwise.studies.classifier_benchmark.leads:leads_each_best_peer
  reads: {experiment: all-labels, method: [wordsum, nbsvm, tfidf_svm, char_svm, fasttext]}
  at_least: 1
  tasks:
    <<: *one-label
    NLU++: &nlupp [NLUPP-banking, NLUPP-hotels]
    10kGNAD: GNAD

- id: C5
  text: With several labels a text, it leads a one-against-rest SVM with tuned thresholds.
  source: *ours
  evidence: [all_labels]
  experiment: all-labels
  of: wordsum
  over: char_svm
  tasks: {NLU++: *nlupp}
