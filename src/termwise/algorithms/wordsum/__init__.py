"""wordsum: several linear classifiers, mixed into one table of weights per word and word pair."""
