# The tables that `reproduces: classifier` adds. docs/extending.md explains the keys.
replaces: [few_labels, comparison, differences]
opening: termwise.studies.classifier_benchmark.opening:OPENING
sections:
  - title: With all labels
    headline: all_labels
    tables:
      all_labels: &all
        draw: termwise.studies.classifier_benchmark.tables:all_labels
        reads: [{experiment: all-labels}]
      best_peers:
        draw: termwise.studies.classifier_benchmark.tables:best_peers
        reads: [{experiment: all-labels, method: [wordsum, nbsvm, tfidf_svm, char_svm, fasttext]}]
      leads: {<<: *all, draw: "termwise.studies.classifier_benchmark.tables:leads"}
      settings_at_edges: {<<: *all, draw: "termwise.studies.classifier_benchmark.tables:settings_at_edges"}

  - title: With no labels
    headline: no_labels
    tables:
      no_labels: &none
        draw: termwise.studies.classifier_benchmark.tables:no_labels
        reads: [{experiment: no-labels}]
      no_label_leads: {<<: *none, draw: "termwise.studies.classifier_benchmark.tables:no_label_leads"}

  - title: With suggested labels
    headline: suggested_labels
    tables:
      suggested_labels: &curve
        draw: termwise.studies.classifier_benchmark.tables:suggested_labels
        reads:
          - experiment: [random-160, random-320, random-640, random-1280,
                         suggested-160, suggested-320, suggested-640]
      suggested_leads: {<<: *curve, draw: "termwise.studies.classifier_benchmark.tables:suggested_leads"}
      beside_published:
        draw: termwise.studies.classifier_benchmark.tables:beside_published
        reads: [{task: HWU64, experiment: [random-320, random-640, suggested-320, suggested-640]}]
    figures:
      label_curve: {<<: *curve, draw: "termwise.reporting.few_labels:label_curve"}
