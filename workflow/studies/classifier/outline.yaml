# The tables that `reproduces: classifier` adds. docs/extending.md explains the keys.
replaces: [few_labels, comparison, differences]
opening: termwise.studies.classifier_benchmark.opening:OPENING
sections:
  - title: Scores
    headline: all_labels
    tables:
      all_labels:
        draw: termwise.studies.classifier_benchmark.tables:scores
        arguments: {few: false}
        reads:
          - experiment: all-labels
            task: &seven [IRONY, OFFENSIVE, AMAZON, TWITTER, OHSUMED-all, WAIMAI, UMSAB-english,
                          UMSAB-french, UMSAB-hindi, UMSAB-italian, UMSAB-portuguese, UMSAB-spanish]
      few_labels:
        draw: termwise.studies.classifier_benchmark.tables:scores
        arguments: {few: true}
        reads: [{experiment: few-labels}]
      leads:
        draw: termwise.studies.classifier_benchmark.tables:leads
        reads: [{task: *seven}]
      languages:
        draw: termwise.studies.classifier_benchmark.tables:languages
        reads:
          - experiment: all-labels
            task: [UMSAB-english, UMSAB-french, UMSAB-hindi, UMSAB-italian, UMSAB-portuguese, UMSAB-spanish]
      beside_published:
        draw: termwise.studies.classifier_benchmark.tables:beside_published
        reads:
          - experiment: all-labels
            method: [wordsum, wordsum_vectors, char_svm]
            task: [IRONY, OFFENSIVE, EMOTION, GOEMOTIONS, CLINC150]
      settings_at_edges:
        draw: termwise.studies.classifier_benchmark.tables:settings_at_edges
