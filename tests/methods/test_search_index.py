import io
import pickle
import resource
import shutil
import zipfile
from pathlib import Path

import bm25s
import numpy as np
import pandas as pd
import pytest
from gensim.similarities import SparseTermSimilarityMatrix
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from termwise import SearchIndex, load_index, soft_cosine
from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError
from termwise.methods.contract import Context
from termwise.methods.registry import retriever_named
from termwise.text.corpus import Texts

RELEASED = Path(__file__).with_name("index-1.zip")
PETS = ["Cats live for fifteen years.", "A dog needs daily walks.", "The engine broke down.", ""]
PET_VECTORS = Embedding(
    ["cat", "cats", "kitten", "dog", "engine", "tulip"],
    np.float32(
        [[1, 0, 0, 0], [1, 0, 0, 0], [0.9, 0.1, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    ),
)
WORDS = [f"{a}{b}x" for a in "bcdfghjk" for b in "mnpqrtvwz"]


def made_up(count, longest, seed, words=WORDS[:60]):
    random = np.random.default_rng(seed)
    shares = 1 / np.arange(3, 3 + len(words))
    lengths = random.integers(1, longest, count)
    return [" ".join(random.choice(words, n, p=shares / shares.sum())) for n in lengths]


DOCUMENTS, QUERIES = made_up(300, 30, 0), made_up(25, 6, 1, WORDS[::-1])
VECTORS = Embedding(WORDS, np.random.default_rng(2).normal(size=(len(WORDS), 8)).astype("float32"))


def all_scores(index, queries=QUERIES):
    scores, indices = index._search(queries, len(index))
    table = np.zeros((len(queries), len(index) + 1))
    np.put_along_axis(table, indices, scores, 1)
    return table[:, :-1]


def test_without_vectors_the_scores_are_those_of_bm25s():
    peer = bm25s.BM25()
    peer.index([text.split() for text in DOCUMENTS], show_progress=False)
    known = [[word for word in query.split() if word in WORDS[:60]] for query in QUERIES]
    expected = [peer.get_scores(words) if words else np.zeros(300) for words in known]
    for method in ("soft_bm25", "bm25_stems"):
        found = all_scores(SearchIndex.build(DOCUMENTS, method=method))
        np.testing.assert_allclose(found, expected, rtol=1e-5)


def weighted(inverted, texts):
    rows = inverted.weigh_raw(texts)
    return [dict(zip(*rows.row(row), strict=True)) for row in range(len(texts))]


def test_the_soft_cosine_is_gensims():
    index = SearchIndex.build(DOCUMENTS, method="scm_stems", vectors=VECTORS)
    own = index._inverted
    starts, columns, values = map(np.array, own.tables.matches)
    S = SparseTermSimilarityMatrix(sparse.csr_matrix((values, columns, starts)).tocsc())
    known = [" ".join(w for w in query.split() if w in WORDS[:60]) or WORDS[0] for query in QUERIES]
    held, asked = (
        [list(row.items()) for row in weighted(own, texts)] for texts in (DOCUMENTS, known)
    )
    expected = S.inner_product(asked, held, normalized=(True, True)).toarray()
    # gensim clips what a matrix without dominance lifts above 1.
    np.testing.assert_allclose(all_scores(index, known).clip(0, 1), expected, atol=1e-5)
    assert len(values) > 5 * len(WORDS)


def test_the_default_is_what_its_formula_says():
    counter = TfidfVectorizer(vocabulary=WORDS, use_idf=False, norm=None)
    X, Q = (counter.fit_transform(texts).toarray() for texts in (DOCUMENTS, QUERIES))
    found, lengths = (X > 0).sum(axis=0), X.sum(axis=1, keepdims=True)
    idf = np.log1p((300 - found + 0.5) / (found + 0.5))
    saturated = X / (X + 1.5 * (0.25 + 0.75 * lengths / lengths.mean()))
    units = VECTORS.vectors / np.linalg.norm(VECTORS.vectors, axis=1, keepdims=True)
    cosines = (units @ units.T - np.eye(len(WORDS))) * (found > 0)
    is_near = cosines >= np.sort(cosines)[:, [-16]]
    matches = np.eye(len(WORDS)) + is_near * (cosines - 0.3).clip(0) / 0.7
    expected = (Q * idf) @ (matches[:, None] * saturated).max(axis=2)
    plain = SearchIndex.build(DOCUMENTS, method="soft_bm25_no_feedback", vectors=VECTORS)
    np.testing.assert_allclose(all_scores(plain), expected, rtol=1e-4, atol=1e-6)

    rows = np.where(X > 0, 1 + np.log(X.clip(1)), 0) * idf
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    for scores, (order,) in zip(
        expected, (plain.search([q], 100)[1] for q in QUERIES), strict=True
    ):
        order = order[order >= 0]
        best, shares = scores[order[0]], np.exp(10 * scores[order[:10]] / scores[order[0]])
        scores[order] += 4 * best * rows[order] @ (shares @ rows[order[:10]]) / shares.sum()
    default = SearchIndex.build(DOCUMENTS, vectors=VECTORS)
    np.testing.assert_allclose(all_scores(default), expected, rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("method", ["soft_bm25", "bm25_stems", "tfidf", "scm_stems"])
def test_the_top_k_is_exact_and_its_explanations_add_up(method, tmp_path):
    vectors = VECTORS if method in ("soft_bm25", "scm_stems") else None
    built = SearchIndex.build(DOCUMENTS * 2, method=method, vectors=vectors)
    built.save(tmp_path / "index")
    index, queries = load_index(tmp_path / "index"), made_up(8, 6, 3)
    whole = built.search(queries, 700)
    assert whole[0].shape == (8, 700) and (whole[1][:, 600:] == -1).all()
    for k in (1, 7, 150):
        np.testing.assert_array_equal(index.search(queries, k), np.array(whole)[:, :, :k])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(index)).search(queries, 700), whole)
    for query, scores, rows in zip(queries, *whole, strict=True):
        assert (np.diff(scores) <= 0).all() and rows[0] < 300
        for rank in (0, 5, 120):
            matches = index.explain(query, rows[rank]) if rows[rank] >= 0 else []
            assert sum(match.score for match in matches) == pytest.approx(scores[rank], rel=1e-4)
            assert {own.document_word for own in matches} <= {*index.texts[rows[rank]].split()}
            assert {own.query_word for own in matches} <= {*query.split(), None}


@pytest.mark.parametrize("method", ["soft_bm25", "scm_stems"])
def test_a_word_that_the_texts_lack_matches_through_its_vector(method):
    index = SearchIndex.build(PETS, method=method, vectors=PET_VECTORS)
    assert index.search(["Kittens' lifespan"], 2)[1][0, 0] == 0
    assert index.explain("Kittens' lifespan", 0)[0][:2] == ("kittens", "cats")
    assert index.unknown_words("the kitten's lifespan, tulips, walking") == ["lifespan", "tulips"]
    with pytest.warns(UserWarning, match="no text matches 'lifespan'"):
        assert index.search(["lifespan"], 2)[1].tolist() == [[-1, -1]]


def test_stems_follow_the_language_and_long_numbers_stay_searchable():
    texts = [
        "Die Katzen schlafen",
        "order 12345678 of ann@example.org",
        "order 87654321",
        "东京的天气",
    ]
    index = SearchIndex.build(texts, language="german")
    found = index.search(["katze", "87654321", "ann@example.org", "天气"], 2)[1]
    assert found.tolist() == [[0, -1], [2, -1], [1, -1], [3, -1]]
    assert SearchIndex.build(texts, language="none").unknown_words("schlaf") == ["schlaf"]
    assert index.search([], 3)[0].shape == (0, 3)


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ("one text", {}, "list of texts"),
        (["a cat", None], {}, r"texts\[1\] is None"),
        ([], {}, "no text to index"),
        (["the", ""], {}, "no text holds a word"),
        (PETS, {"ids": [1]}, "need 4 values"),
        (PETS, {"method": "lsa_stems"}, "no index holds the method 'lsa_stems'"),
        ({"d1": "a cat"}, {}, "list of texts, not one dict"),
        (PETS, {"method": "scm_stems"}, "needs word vectors"),
        (PETS, {"method": "bm25_stems", "vectors": PET_VECTORS}, "takes no word vectors"),
        (PETS, {"method": "tfidf", "encoder": "minilm"}, "takes no encoder"),
        (PETS, {"encoder": "glove.txt"}, "no encoder"),
        (PETS, {"encoder": "minilm", "vectors": PET_VECTORS}, "give no other vectors"),
        (PETS, {"language": "englsh"}, "Did you mean 'english'"),
    ],
)
def test_bad_input_is_named(texts, options, message):
    with pytest.raises(InputError, match=message):
        SearchIndex.build(texts, **options)


def test_a_file_of_format_1_opens_even_zipped_anew(tmp_path):
    for path in RELEASED, rewritten(tmp_path / "again", {}):
        index = load_index(path)
        (scores,), (rows,) = index.search(["kitten walks"], 3)
        assert [index.ids[row] for row in rows[:2]] == ["cat", "dog"] and rows[2] == -1
        assert scores[0] > scores[1] > 0 and index.columns["owner"][1] == "Bo"


def rewritten(path, changes):
    with zipfile.ZipFile(RELEASED) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            content = old.read(name)
            if change := changes.get(name[:-4]):
                np.save(file := io.BytesIO(), change(np.load(io.BytesIO(content))))
                content = file.getvalue()
            new.writestr(name, content)
    return path


@pytest.mark.parametrize("name", [name[:-4] for name in zipfile.ZipFile(RELEASED).namelist()[1:]])
def test_arrays_that_do_not_fit_are_refused(name, tmp_path):
    changes = [lambda array: array[:-1], lambda array: array[None]]
    changes += [lambda array: array - 1000] * (not name.endswith("_data"))
    for change in changes:
        with pytest.raises(InputError, match="damaged"):
            load_index(rewritten(tmp_path / "index", {name: change}))


def test_a_changed_byte_is_refused_or_changes_nothing(tmp_path):
    content, expected = RELEASED.read_bytes(), load_index(RELEASED).search(["kitten walks"])
    for at in range(0, len(content), 23):
        (path := tmp_path / f"{at}").write_bytes(
            content[:at] + bytes([content[at] ^ 85]) + content[at + 1 :]
        )
        try:
            index = load_index(path)
        except InputError as error:
            assert str(path) in str(error)
        else:
            np.testing.assert_array_equal(index.search(["kitten walks"]), expected)


def test_ids_and_columns_come_from_a_data_frame_and_no_match_has_none():
    frame = pd.DataFrame({"text": PETS, "owner": ["Al", None, "Cy", "Di"]}, index=[7, 8, 9, 3])
    index = SearchIndex.build(frame["text"], ids=frame.index, columns=frame[["owner"]])
    (rows,) = index.search(["dog"], 2)[1]
    assert index.ids[rows] == ["8", None] and index.columns["owner"][:2] == ["Al", ""]


def test_a_stem_takes_the_vector_of_any_spelling():
    vectors = Embedding(["cat", "kitten", "dog"], np.float32([[1, 0], [0.9, 0.1], [0, 1]]))
    assert SearchIndex.build(PETS, vectors=vectors).explain("kitten", 0)[0][:2] == (
        "kitten",
        "cats",
    )


@pytest.mark.parametrize("exponent", [1, 3])
def test_the_dense_soft_cosine_is_its_formula_and_matches_numbers_exactly(exponent):
    terms = [*WORDS, "p53"]
    documents, queries = [f"{DOCUMENTS[0]} p53", *DOCUMENTS[1:]], [*QUERIES * 3, "p53"]
    counter = TfidfVectorizer(vocabulary=terms, use_idf=False, norm=None, sublinear_tf=True)
    Y, X = (counter.fit_transform(texts).toarray() for texts in (documents, queries))
    idf = np.log1p((300.5 - (Y > 0).sum(axis=0)) / ((Y > 0).sum(axis=0) + 0.5))
    units, S = VECTORS.vectors / np.linalg.norm(VECTORS.vectors, axis=1, keepdims=True), np.eye(73)
    S[:72, :72] = (units @ units.T).clip(0) ** exponent
    held, asked = (Texts.of([text.split() for text in texts]) for texts in (documents, queries))
    index = retriever_named("scm_stems_dense").prepare(held, Context(vectors=VECTORS))(
        {"exponent": exponent}
    )
    scores, rows = index.search(asked, 300)
    np.testing.assert_allclose(
        scores, np.take_along_axis(soft_cosine(X * idf, Y * idf, S), rows, 1), atol=1e-5
    )
    assert rows[-1, 0] == 0


def test_copying_over_an_open_index_changes_no_answer(tmp_path):
    SearchIndex.build(DOCUMENTS).save(tmp_path / "index")
    index = load_index(tmp_path / "index")
    before = index.search(DOCUMENTS[:5])
    shutil.copyfile(RELEASED, tmp_path / "index")
    np.testing.assert_array_equal(index.search(DOCUMENTS[:5]), before)
    assert list(index.texts) == DOCUMENTS


def test_an_index_may_have_more_columns_than_a_process_may_open_files(tmp_path):
    columns = {f"c{number}": [number, "", "", ""] for number in range(300)}
    SearchIndex.build(PETS, columns=columns).save(tmp_path / "index")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    try:
        assert load_index(tmp_path / "index").columns["c299"][0] == "299"
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)


@pytest.mark.parametrize("language", ["english", "turkish"])
def test_turkish_capitals_match_without_a_hint_of_the_language(language):
    small, capitals = "kitaplar\u0131", "KITAPLARI"
    for texts in [small], [capitals], [small, capitals]:
        indices = SearchIndex.build(texts, language=language).search([small, capitals], 2)[1]
        assert (indices >= 0).sum(axis=1).tolist() == [len(texts)] * 2
