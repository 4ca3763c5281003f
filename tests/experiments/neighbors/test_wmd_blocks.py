import numpy as np
import pytest

from termwise.algorithms.similarity.wmd import wmd
from termwise.experiments import sampling
from termwise.experiments.cells import decode
from termwise.experiments.neighbors import wmd_blocks
from termwise.methods.similarities import WMD_COUNTS


def voted(task, folder, blocks, cap):
    settings = {"seed": 0, "depth": 1, "k": [1], "metric": "accuracy", "cap": cap, "blocks": blocks}
    paths = [folder / f"{block}.npz" for block in range(blocks)]
    for block, path in enumerate(paths):
        found = wmd_blocks.search_block(WMD_COUNTS, task, settings | {"block": block})
        wmd_blocks.save_block(path, found)
    results = wmd_blocks.vote_on_blocks(
        task, [wmd_blocks.load_block(path) for path in paths], settings
    )
    (stored,) = results.tables["predictions"]
    marks = np.array(stored["predicted"].split())
    return decode(" ".join(np.where(marks == ".", stored["label"].split(), marks)))


@pytest.fixture(scope="module")
def brute_force(task, vectors):
    distances = wmd(task.part(0, "test"), task.part(0, "train"), vectors[task.ids])
    return task.labels(0, "train")[distances.argmin(axis=1)]


@pytest.mark.parametrize("blocks", [1, 40])  # 40 leaves some without a validation query
def test_blocks_vote_as_brute_force_does(embedded, brute_force, tmp_path, blocks):
    np.testing.assert_array_equal(voted(embedded, tmp_path, blocks, cap=0), brute_force)


def test_a_cap_classifies_a_sample(embedded, brute_force, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "LEAST_QUERIES", {"valid": 5, "test": 8})
    predicted = voted(embedded, tmp_path, 2, cap=1e-12)
    sampled = np.isfinite(predicted)
    assert sampled.sum() == 8
    np.testing.assert_array_equal(predicted[sampled], brute_force[sampled])


def test_the_sample_is_the_caps_share_of_the_work(task, monkeypatch):
    def sizes(cap):
        counts = {part: task.part(0, part) for part in ("train", "valid", "test")}
        return [len(rows) for rows in sampling.sampled_queries(counts, 0, cap).values()]

    work = task.part(0, "train").nnz * (task.part(0, "valid").nnz + task.part(0, "test").nnz) / 1e9
    assert sizes(work / 2) == [34, 72], "small parts are never sampled"
    monkeypatch.setattr(sampling, "LEAST_QUERIES", {"valid": 1, "test": 1})
    assert sizes(work / 2) == [17, 36]
    assert sizes(work) == sizes(0) == [34, 72]
