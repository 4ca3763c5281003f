"""Relatives of LSA and eLSA that the thesis describes or proposes.

The symbols are eLSA's. M is the weighted documents × terms matrix, w' the learned weight of each
word, and Z = M diag(w'). U holds Z's top right singular vectors (terms × components), so Z U are
the features. theta holds the classifier's coefficients on them, and p its probabilities.
"""
