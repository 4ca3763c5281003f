"""eLSA: latent semantic analysis (LSA) with a learned weight for every word.

These modules share their symbols:

- M is the weighted documents × terms matrix, and w' holds the learned weight of each term.
- Z = M diag(w') is what the SVD decomposes.
- U holds Z's top right singular vectors, as terms × components. Z U are the features.
- theta holds the classifier's coefficients, as components × outputs.
- The direction U theta is the same classifier on Z's columns, as terms × outputs.
- p holds the classifier's probabilities. The error is E = sum((p - targets)^2) / 2.
"""
