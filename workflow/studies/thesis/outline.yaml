# The tables and figures that `reproduces: thesis` adds. docs/extending.md explains the keys.
replaces: [linear]
opening: termwise.studies.elsa_thesis.opening:OPENING
sections:
  - title: Fair tests
    headline: main_question
    tables:
      main_question:
        draw: termwise.studies.elsa_thesis.fair_tables:main_question
        reads: [{experiment: tuned}]
        whole: true
      dimensions:
        draw: termwise.studies.elsa_thesis.fair_tables:dimensions
        reads: [{experiment: [tuned, wider]}]
        whole: true
      controls:
        draw: termwise.studies.elsa_thesis.fair_tables:controls
        reads: [{experiment: [tuned, scaled, deduplicated, half, half-and-unlabelled]}]
        whole: true
      rates:
        draw: termwise.studies.elsa_thesis.fair_tables:rates
        reads: [{experiment: rates}]
        whole: true
      steps:
        draw: termwise.studies.elsa_thesis.fair_tables:steps
        reads: [{experiment: more-steps}]
        whole: true
      stochastic:
        draw: termwise.studies.elsa_thesis.fair_tables:stochastic
        reads: [{experiment: stochastic}]
        whole: true
      schemes:
        draw: termwise.studies.elsa_thesis.fair_tables:schemes
        reads: [{experiment: [tuned, unit-rows], method: bow}]
        whole: true
      word_vectors:
        draw: termwise.studies.elsa_thesis.fair_tables:word_vectors
        reads:
          - {experiment: fair-vectors}
          - {experiment: tuned, method: lsa, task: [CR, MR, TREC-DESC]}
        whole: true
      stability:
        draw: termwise.studies.elsa_thesis.fair_tables:stability
        reads: [{experiment: [words, shuffled, words-unit-rows]}]
        whole: true
      stop_words:
        draw: termwise.studies.elsa_thesis.fair_tables:stop_words
        reads: [{experiment: words, task: CR}]
        whole: true
      spectrum:
        draw: termwise.studies.elsa_thesis.fair_tables:spectrum
        reads: [{experiment: spectrum}]
        whole: true
      stages:
        draw: termwise.studies.elsa_thesis.fair_tables:stages
        reads:
          - experiment: [cold-cost, grid, steps]
            task: [CR, TREC-DESC]
            method: elsa
            dim: 200
            learning_rate: 0.1
            steps: [1, 5]
        whole: true
    figures:
      gain_by_task:
        draw: termwise.studies.elsa_thesis.figures:gain_by_task
        reads: [{experiment: tuned}]
        whole: true
      unstopped:
        draw: termwise.studies.elsa_thesis.figures:unstopped
        reads: [{experiment: unstopped}]

  - title: The thesis's tables and figures
    introduction: >-
      Published figures are from V. Macko, Improving LSA word weights for document classification,
      master's thesis, Comenius University, 2018.
    tables: termwise.studies.elsa_thesis.tables:numbered_tables
    figures: termwise.studies.elsa_thesis.figures:numbered_figures
