"""The names by which the tables find the datasets, methods and experiments of classifier.yaml."""

# Each dataset, with its tasks. NLU++'s two domains count as one dataset.
INTENTS = {"HWU64": ["HWU64"], "ATIS": ["ATIS"]}
ENGLISH_ONE_LABEL = INTENTS | {"PhraseBank": ["PHRASEBANK"], "AG News": ["AG-NEWS"]}
ENGLISH = ENGLISH_ONE_LABEL | {"NLU++": ["NLUPP-banking", "NLUPP-hotels"]}
ALL_SIX = ENGLISH | {"10kGNAD": ["GNAD"]}

METRIC = "macro_f1"
ALL_LABELS, NO_LABELS = "all-labels", "no-labels"
PEERS = ("nbsvm", "tfidf_svm", "char_svm", "fasttext")  # those without pretraining
FROM_NAMES = "wordsum_vectors_taught"  # what `fit --classes` trains
ON_THE_CURVE = "wordsum_taught"
# The experiment suggested-160 has so many labels, and stands against random-320.
SUGGESTED_BUDGETS = (160, 320, 640)
