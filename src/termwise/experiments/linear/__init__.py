"""Experiments with linear classifiers: BOW, LSA, eLSA and summed word vectors."""
