# The default study: a few minutes on two cores. docs/configuration.md lists every key.

# Outputs go to results/<study>/.
study: quick
# The report's heading.
title: A quick study on Rotten Tomatoes snippets
# The first split's seed; further splits count up from it.
seed: 0

# Experiments with linear classifiers. Each runs every combination of its lists.
linear:
  - # The experiment's label in the scores.
    name: thesis
    # `original` scores eLSA as the thesis does, by the mean of its last ten epochs.
    protocol: original
    # Datasets, from workflow/datasets.yaml.
    tasks: [ROTTEN]
    # What to compare.
    methods: [constant, bow, lsa, elsa]
    # Term weighting schemes.
    schemes: [none, tfidf, tfig]
    # Dimensions that the SVD keeps.
    dims: [200]
    # eLSA's step size.
    learning_rates: [0.1]
    # Inverse penalty of the logistic regression. The thesis never tuned it.
    C: [1]
    # Random 80/10/10 splits, shared by all methods.
    splits: 3

  - name: tuned
    # `fair` scores one model, and validation data chooses among the values of C.
    protocol: fair
    tasks: [ROTTEN]
    methods: [bow, lsa, elsa]
    schemes: [tfidf]
    C: [0.01, 0.1, 1]
    # Keep no learning curves or word weights.
    record: []
