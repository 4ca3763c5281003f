"""The built-in methods by name. A method's file is imported only when it is asked for."""

from termwise.core.errors import InputError, unknown_choice
from termwise.core.user_code import is_address
from termwise.methods.contract import Method, Retriever
from termwise.methods.knn import Knn
from termwise.methods.loading import load_method

# Each is `file:object` in this folder. Tables list methods in this order.
METHODS = {
    "wordsum": "wordsum:WORDSUM",
    "wordsum_vectors": "wordsum:WITH_VECTORS",
    "wordsum_taught": "taught:TAUGHT",
    "wordsum_vectors_taught": "taught:TAUGHT_WITH_VECTORS",
    "wordsum_first": "wordsum:FIRST",
    "wordsum_first_vectors": "wordsum:FIRST_WITH_VECTORS",
    "wordsum_no_pairs": "wordsum_ablations:NO_PAIRS",
    "wordsum_no_pieces": "wordsum_ablations:NO_PIECES",
    "wordsum_no_bayes": "wordsum_ablations:NO_BAYES",
    "wordsum_no_svm": "wordsum_ablations:NO_SVM",
    "wordsum_no_ratios": "wordsum_ablations:NO_RATIOS",
    "wordsum_no_mix": "wordsum_ablations:NO_MIX",
    "wordsum_with_tfidf": "wordsum_ablations:WITH_TFIDF",
    "wordsum_with_lsa": "wordsum_ablations:WITH_LSA",
    "wordsum_vectors_with_soft_cosine": "wordsum_ablations:WITH_SOFT_COSINE",
    "nbsvm": "nbsvm:Nbsvm",
    "tfidf_svm": "tfidf_svm:TfidfSvm",
    "char_svm": "char_svm:CharSvm",
    "fasttext": "fasttext:FastText",
    "mean_vectors": "mean_vectors:MeanVectors",
    "nb_plus_vectors": "added_margins:AddedMargins",
    "minilm": "minilm:MiniLM",
    "constant": "constant:Constant",
    "bow": "bow:BOW",
    "lsa": "lsa:LSA",
    "elsa": "elsa:ELSA",
    "bow_tfidf": "bow:ON_TFIDF",
    "lsa_tfidf": "lsa:ON_TFIDF",
    "elsa_tfidf": "elsa:ON_TFIDF",
    "sprinkling": "supervised_lsa:SPRINKLING",
    "supervised_lsi": "supervised_lsa:SUPERVISED_LSI",
    "elsa_exact": "elsa_variants:Exact",
    "elsa_minibatch": "elsa_variants:Minibatch",
    "elsa_tamed": "elsa_variants:Regularized",
    "lsa_quarter": "few_labels:LSA_ALONE",
    "lsa_unlabelled": "few_labels:LSA_WITH_TEXT",
    "elsa_quarter": "few_labels:ELSA_ALONE",
    "elsa_unlabelled": "few_labels:ELSA_WITH_TEXT",
    "bow_formula": "formula:BOW",
    "lsa_formula": "formula:LSA",
    "lsa_scaled": "elsa:SCALED",
    "elsa_stochastic": "elsa:STOCHASTIC",
    "lda": "lda:Lda",
    "skipgram": "skipgram:SkipGram",
    "lsa_svm": "lsa_svm:LsaSvm",
    "elsa_network": "elsa_network:ElsaNetwork",
    "word2vec": "summed_vectors:Word2Vec",
    "pretrained": "summed_vectors:Pretrained",
    "scm": "soft_neighbors:SCM",
    "wmd": "soft_neighbors:WMD",
    "identity": "similarities:IDENTITY",
    "bm25": "similarities:BM25",
    "cosine_counts": "similarities:COUNTS",
    "wmd_counts": "similarities:WMD_COUNTS",
    "wmd_quant": "similarities:WMD_QUANT",
    "wmd_tfidf": "similarities:WMD_TFIDF",
    "wmd_quant_tfidf": "similarities:WMD_QUANT_TFIDF",
    "scm_dense": "similarities:DENSE",
    "scm_quant": "similarities:DENSE_QUANT",
    "scm_signs": "similarities:DENSE_SIGNS",
    "scm_powered": "powered:Powered",
    "scm_ortho": "orthogonalized:PLAIN",
    "scm_quant_ortho": "orthogonalized:QUANT",
    "scm_signs_ortho": "orthogonalized:SIGNS",
    "scm_shuffled": "orthogonalized:SHUFFLED",
    "soft_bm25": "stem_search:SOFT_BM25",
    "soft_bm25_no_feedback": "stem_search:NO_FEEDBACK",
    "bm25_stems": "stem_search:BM25",
    "bm25_rm3": "relevance_model:Rm3",
    "tfidf_stems": "stem_search:TFIDF",
    "scm_stems": "stem_search:SOFT_COSINE",
    "scm_stems_dense": "dense_search:DenseSoftCosine",
    "wmd_stems": "dense_search:Wmd",
    "lsa_stems": "dense_search:Lsa",
    "mean_vector_cosine": "dense_search:MeanVector",
    "minilm_cosine": "dense_search:EncoderCosine",
}

# Under these keys of a study file, a few names mean what they do in that study's source.
_AS_STUDIED = {"bow": "bow_tfidf", "lsa": "lsa_tfidf", "elsa": "elsa_tfidf"}
_AS_STUDIED |= {"wordsum": "wordsum_first", "wordsum_vectors": "wordsum_first_vectors"}
_LOCAL_NAMES = {
    "linear": _AS_STUDIED,
    "contest": _AS_STUDIED,
    "knn": {"bow": "cosine_counts", "scm": "scm_dense", "wmd": "wmd_counts"},
    "search": {name: f"{name}_stems" for name in ("bm25", "tfidf", "scm", "lsa", "wmd")}
    | {"scm_dense": "scm_stems_dense", "minilm": "minilm_cosine"},
}
# So that the methods which they hide have a name there too.
_SECOND_NAMES = {f"fit_{name}": name for name in (*_AS_STUDIED, "scm", "wmd")}
NAMES = (*METHODS, *_SECOND_NAMES)


def registered_name(name: str, place: str = "") -> str:
    """The key of `METHODS` that `name` stands for under this key of a study file."""
    return {**_SECOND_NAMES, **_LOCAL_NAMES.get(place, {})}.get(name, name)


def address_of(name: str, place: str = "") -> str:
    if is_address(name):
        return name
    if registered_name(name, place) not in METHODS:
        own = "Your own is file.py:object or package.module:object."
        raise InputError(f"{unknown_choice('method', name, METHODS)} {own}")
    return f"termwise.methods.{METHODS[registered_name(name, place)]}"


def resolve(name: str, place: str = "", folder: str = ".") -> Method:
    """A built-in method by its name, or the user's by its address."""
    return load_method(address_of(name, place), folder)


def retriever_named(name: str, folder: str = ".") -> Retriever:
    method = resolve(name, "search", folder)
    if not isinstance(method, Knn):
        raise InputError(f"{name} is a classifier, and cannot search")
    return method.retriever
