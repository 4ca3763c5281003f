"""The latent contenders' names and labels. No imports: the config check reads this file."""

LABELS: dict[str, str] = {
    "bow": "Bag of words",
    "lsa": "LSA",
    "elsa": "eLSA",
    "sprinkling": "Sprinkled LSA",
    "supervised_lsi": "Supervised LSI",
    "elsa_exact": "eLSA, gradient through the SVD",
    "elsa_minibatch": "eLSA, stable stochastic",
    "elsa_tamed": "eLSA, tamed",
    "lsa_quarter": "LSA, a quarter of the labels",
    "lsa_unlabelled": "LSA, a quarter of the labels + unlabelled text",
    "elsa_quarter": "eLSA, a quarter of the labels",
    "elsa_unlabelled": "eLSA, a quarter of the labels + unlabelled text",
    "bow_formula": "Bag of words, formula weights",
    "lsa_formula": "LSA, formula weights",
}
