# eLSA and its baselines on the thesis's ten tasks, at its favourite setting.
study: ten-tasks
title: eLSA on the thesis's ten tasks

linear:
  - &grid
    name: grid
    protocol: original
    tasks: [CR, MPQA, MR, SUBJ, TREC-ABBR, TREC-DESC, TREC-ENTY, TREC-HUM, TREC-LOC, TREC-NUM]
    methods: [constant, bow, lsa, elsa]
    schemes: [none, tfidf, tfchi2, tfig, tfgr, tfor, tfrf]
    dims: [200]
    learning_rates: [0.1]
    splits: 3
    record: []
  # The thesis averages its baselines over five splits.
  - {<<: *grid, name: baselines, methods: [bow, lsa], splits: 5}
  - {<<: *grid, name: best-cell, tasks: [MR], methods: [lsa, elsa], schemes: [tfidf], splits: 5, record: [curves, weights]}
