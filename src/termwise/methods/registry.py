"""The built-in methods by name. A method's file is imported only when it is asked for."""

from termwise.core.errors import InputError, unknown_choice
from termwise.core.user_code import is_address
from termwise.methods.contract import Method, Retriever
from termwise.methods.former_names import refuse_former_name
from termwise.methods.knn import Knn
from termwise.methods.loading import load_method

# Each is `file:object` in this folder. Tables list methods in this order.
METHODS = {
    "wordsum": "wordsum:WORDSUM",
    "wordsum_vectors": "wordsum:WITH_VECTORS",
    "wordsum_taught": "taught:TAUGHT",
    "wordsum_vectors_taught": "taught:TAUGHT_WITH_VECTORS",
    "nbsvm": "nbsvm:Nbsvm",
    "tfidf_svm": "tfidf_svm:TfidfSvm",
    "char_svm": "char_svm:CharSvm",
    "fasttext": "fasttext:FastText",
    "mean_vectors": "mean_vectors:MeanVectors",
    "nb_plus_vectors": "added_margins:AddedMargins",
    "minilm": "minilm:MiniLM",
    "nearest_name": "nearest_name:NearestName",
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
    "soft_bm25_encoder": "soft_bm25:WITH_ENCODER",
    "soft_bm25": "soft_bm25:SOFT_BM25",
    "soft_bm25_no_feedback": "soft_bm25:NO_FEEDBACK",
    "bm25_stems": "stem_search:BM25",
    "bm25_rm3": "relevance_model:Rm3",
    "tfidf": "stem_search:TFIDF",
    "scm_stems": "stem_search:SOFT_COSINE",
    "scm_stems_dense": "dense_search:DenseSoftCosine",
    "wmd_stems": "dense_search:Wmd",
    "lsa_stems": "dense_search:LsaCosine",
    "mean_vector_cosine": "dense_search:MeanVector",
    "minilm_cosine": "encoder_search:EncoderCosine",
    "bm25_minilm": "encoder_search:Hybrid",
}


def address_of(name: str) -> str:
    """Return the address from which the method of this name is loaded."""
    if is_address(name):
        return name
    if name not in METHODS:
        refuse_former_name(name)
        hint = "Your own is file.py:object or package.module:object."
        raise InputError(f"{unknown_choice('method', name, METHODS)} {hint}")
    return f"termwise.methods.{METHODS[name]}"


def resolve(name: str, folder: str = ".") -> Method:
    """Return a built-in method by its name, or the user's by its address."""
    return load_method(address_of(name), folder)


def retriever_named(name: str, folder: str = ".") -> Retriever:
    """Return the retriever of this name or address, for a search."""
    refuse_former_name(name, "search")
    method = resolve(name, folder)
    if not isinstance(method, Knn):
        raise InputError(f"{name} is a classifier, and cannot search")
    return method.retriever
