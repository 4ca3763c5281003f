"""The numbers by which spaCy's files refer to strings."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

# spaCy keys a string by its hash, unless it names one of its built-in symbols. Those have small
# fixed keys, are missing from strings.json, and include ordinary words such as "number".
_SYMBOL_RUNS = {
    64: """ID ORTH LOWER NORM SHAPE PREFIX SUFFIX LENGTH CLUSTER LEMMA POS TAG DEP ENT_IOB ENT_TYPE
        HEAD SENT_START SPACY PROB LANG ADJ ADP ADV AUX CONJ CCONJ DET INTJ NOUN NUM PART PRON
        PROPN PUNCT SCONJ SYM VERB X EOL SPACE""",
    380: """PERSON NORP FACILITY ORG GPE LOC PRODUCT EVENT WORK_OF_ART LANGUAGE LAW DATE TIME
        PERCENT MONEY QUANTITY ORDINAL CARDINAL acomp advcl advmod agent amod appos attr aux
        auxpass cc ccomp complm conj cop csubj csubjpass dep det dobj expl hmod hyph infmod intj
        iobj mark meta neg nmod nn npadvmod nsubj nsubjpass num number oprd obj obl parataxis
        partmod pcomp pobj poss possessive preconj prep prt punct quantmod relcl rcmod root xcomp
        acl ENT_KB_ID MORPH ENT_ID IDX _""",
}
SYMBOL_OF_KEY = {
    key: symbol
    for first, run in _SYMBOL_RUNS.items()
    for key, symbol in enumerate(run.split(), first)
}
_MULTIPLIER = np.uint64(0xC6A4A7935BD1E995)
_SHIFT = np.uint64(47)
_SEED = np.uint64(1)


def words_by_key(words: Iterable[str]) -> dict[int, str]:
    """Return the words by the hashes that spaCy gives them."""
    by_length = defaultdict(list)
    for word in words:
        by_length[len(str.encode(word))].append(word)
    word_of_key: dict[int, str] = {}
    for length, group in by_length.items():
        encoded = np.frombuffer("".join(group).encode(), np.uint8).reshape(len(group), length)
        word_of_key.update(zip(_murmur_hash_64a(encoded).tolist(), group, strict=True))
    return word_of_key


def _murmur_hash_64a(encoded: np.ndarray) -> np.ndarray:
    """Hash each row of a byte array. spaCy's `murmurhash` offers this variant to Cython only."""
    count, length = encoded.shape
    blocks = np.pad(encoded, ((0, 0), (0, -length % 8))).view("<u8").T
    state = _SEED ^ (np.full(count, length, np.uint64) * _MULTIPLIER)
    for block in blocks[: length // 8]:
        mixed = block * _MULTIPLIER
        state = (state ^ ((mixed ^ (mixed >> _SHIFT)) * _MULTIPLIER)) * _MULTIPLIER
    if length % 8:
        state = (state ^ blocks[-1]) * _MULTIPLIER
    state = (state ^ (state >> _SHIFT)) * _MULTIPLIER
    return state ^ (state >> _SHIFT)
