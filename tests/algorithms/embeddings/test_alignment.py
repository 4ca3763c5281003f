import numpy as np
import pytest

from termwise import align_vectors
from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError

EMBEDDING = Embedding(["cat", "dog"], np.float32([[1, 2], [3, 4]]))


@pytest.mark.parametrize("source", [EMBEDDING, EMBEDDING.to_keyed_vectors()])
@pytest.mark.parametrize(
    "terms",
    [["dog", "Cat", "cat"], np.array(["dog", "Cat", "cat"]), {"cat": 2, "dog": 0, "Cat": 1}],
)
def test_rows_follow_the_terms(source, terms):
    expected = np.float32([[3, 4], [0, 0], [1, 2]])
    np.testing.assert_array_equal(align_vectors(source, terms), expected, strict=True)


@pytest.mark.parametrize("source", [EMBEDDING, EMBEDDING.to_keyed_vectors()])
def test_no_coverage_warns_and_gives_zeros(source):
    with pytest.warns(UserWarning, match="none of the 2 terms.*'Cat'") as caught:
        assert align_vectors(source, ["Cat", "Dog"]).tolist() == [[0, 0], [0, 0]]
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("error")
def test_the_quiet_way():
    assert EMBEDDING.aligned(["Cat"]).tolist() == [[0, 0]]
    assert EMBEDDING.aligned(["dog", "x", "cat"]).tolist() == [[3, 4], [0, 0], [1, 2]]


@pytest.mark.parametrize("bucket", [0, 50])
def test_fasttext_builds_vectors_for_unseen_words(bucket):
    from gensim.models import FastText

    keyed = FastText([["cat", "dog"]], vector_size=4, min_count=1, bucket=bucket, workers=1).wv
    unseen = keyed["cats"] if bucket else np.zeros(4)
    assert unseen.any() == bool(bucket)
    np.testing.assert_array_equal(align_vectors(keyed, ["cats", "dog"]), [unseen, keyed["dog"]])


@pytest.mark.filterwarnings("error")
def test_no_terms():
    assert align_vectors(EMBEDDING, []).shape == (0, 2)


@pytest.mark.parametrize("terms", ["cat", {"cat"}, {"cat": 1}, [0, 1]])
def test_bad_terms(terms):
    with pytest.raises(InputError, match="terms"):
        align_vectors(EMBEDDING, terms)


def test_a_path_is_not_vectors():
    with pytest.raises(InputError, match="load_vectors"):
        align_vectors("vectors.txt", ["cat"])
