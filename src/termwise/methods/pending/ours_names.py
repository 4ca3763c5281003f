"""What the report calls our method and its ablations."""

LABELS = {
    "wordsum": "wordsum",
    "wordsum_vectors": "wordsum with vectors",
    "wordsum_no_pairs": "without word pairs",
    "wordsum_no_pieces": "without word pieces",
    "wordsum_no_bayes": "without naive Bayes",
    "wordsum_no_svm": "without the SVM on words and pairs",
    "wordsum_no_ratios": "without class ratios in the SVMs' penalties",
    "wordsum_no_mix": "with equal weights for the learned mix",
    "wordsum_with_tfidf": "with a tf-idf SVM added",
    "wordsum_with_lsa": "with LSA features added",
    "wordsum_vectors_with_soft_cosine": "with weights smoothed over a soft cosine matrix added",
}
