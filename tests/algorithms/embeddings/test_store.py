import numpy as np
import pytest

from termwise.algorithms.embeddings.store import Embedding, load_embedding, quantize, save_embedding
from termwise.core.errors import InputError
from termwise.core.files import save_arrays


@pytest.mark.parametrize("bits", [1, 32])
@pytest.mark.parametrize("counts", [None, [9, 4, 2]])
def test_round_trip(tmp_path, bits, counts):
    values = np.random.default_rng(0).standard_normal((3, 8003), np.float32)
    vectors = quantize(values) if bits == 1 else values
    words = ["a", "žluť", "two\nlines"]
    save_embedding(tmp_path / "e", Embedding(words, vectors, bits, counts and np.array(counts)))
    loaded = load_embedding(tmp_path / "e")
    assert (loaded.words, loaded.bits) == (words, bits)
    np.testing.assert_array_equal(loaded.vectors, vectors, strict=True)
    np.testing.assert_array_equal(loaded.counts, counts)
    assert (tmp_path / "e").stat().st_size < vectors.size * bits / 8 + 1000


def test_zero_quantizes_upwards():
    assert (quantize(np.array([-1e-9, 0, 5])) * 3).tolist() == [-1, 1, 1]


def test_unquantized_values_are_not_packed(tmp_path):
    with pytest.raises(ValueError, match="only"):
        save_embedding(tmp_path / "e", Embedding(["a"], np.ones((1, 2), np.float32), 1))


def test_nan_is_refused_on_loading(tmp_path):
    save_embedding(tmp_path / "e", Embedding(["a", "b"], np.float32([[1], [np.nan]])))
    with pytest.raises(InputError, match="'b' holds NaN"):
        load_embedding(tmp_path / "e")


@pytest.mark.parametrize(
    "fault",
    [{"words": "ab"}, {"words": [1, 2]}, *({"dimensions": n} for n in (9, -1, 10**12, None, 2.0))],
)
def test_a_header_must_fit_its_arrays(tmp_path, fault):
    header = {"bits": 1, "dimensions": 8, "words": ["a", "b"]} | fault
    save_arrays(tmp_path / "e", "embedding", 1, header, {"signs": np.ones((2, 1), np.uint8)})
    with pytest.raises(InputError, match="e: damaged"):
        load_embedding(tmp_path / "e")


def test_keyed_vectors_work_in_gensim():
    vectors = np.float32([[1, 0], [0, 1], [2, 0]])
    keyed = Embedding(list("abc"), vectors, counts=np.array([7, 5, 3])).to_keyed_vectors()
    assert keyed.most_similar("a") == [("c", 1), ("b", 0)]
    assert keyed.get_vecattr("b", "count") == 5
