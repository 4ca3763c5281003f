import json

import pandas as pd
import pytest

from termwise.core.errors import InputError
from termwise.experiments.csv_rows import write_rows
from termwise.experiments.frames import read_frame, write_frame
from termwise.experiments.results import CACHE, Results
from termwise.experiments.slices import SCORE_COLUMNS, find_slices, merge_slices, write_slice
from termwise.experiments.usage import note_usage
from termwise.reporting.data_section import left_out
from termwise.reporting.summary import NoResults, Summary


@pytest.fixture
def slices(tmp_path):
    results = Results()
    for protocol, value in (("original", 0.5), ("fair", 0.75)):
        results.add("scores", protocol=protocol, split="test", metric="accuracy", value=value)
    results.save(tmp_path / "job.json.gz")
    for task in ("CR", "MR"):
        files = [(str(tmp_path / "job.json.gz"), {"task": task, "protocol": "fair"})]
        write_slice(tmp_path / "slices" / task, files, {"config": {"seed": 0}, "data": {}})
    return find_slices(tmp_path / "slices")


def amend(folder, **fields):
    path = folder / "provenance.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_slices_merge_into_one_table_and_count_a_shared_job_once(slices, tmp_path):
    job = {"rule": "embed", "cpu_seconds": 7, "peak_mb": 1}
    for folder in slices:
        amend(folder, config={"notes": [folder.name]}, jobs={"shared": job, folder.name: job})
    merge_slices(slices, tmp_path / "study")
    summary = Summary(tmp_path / "study")
    assert tuple(summary.scores().columns) == SCORE_COLUMNS
    assert summary.scores()[["task", "value"]].to_numpy().tolist() == [["CR", 0.75], ["MR", 0.75]]
    assert summary.provenance["cpu_seconds"] == 21
    # These jobs did not record what they waited for.
    assert summary.provenance["critical_path"] == []
    with pytest.raises(NoResults):
        summary.scores(task="SUBJ")


def test_the_critical_path_is_the_longest_chain_and_not_the_longest_job(tmp_path):
    def job(name, seconds, *inputs):
        Results().save(path := tmp_path / CACHE / f"{name}.json.gz")
        note_usage(name, inputs, [str(path)], seconds)
        return str(path)

    read = job("read", 1)
    vote = job("vote", 4, job("embed", 5, read), job("split", 2, read))
    results = [(vote, {}), (job("alone", 9), {})]
    write_slice(tmp_path / "slices" / "CR", results, {"config": {}, "data": {}})
    merge_slices(find_slices(tmp_path / "slices"), tmp_path / "study")
    path = Summary(tmp_path / "study").provenance["critical_path"]
    assert [step["rule"] for step in path] == ["read", "embed", "vote"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"config": {"seed": 1}}, "the setting 'seed' differs"),
        ({"inputs": {"embeddings/full.npz": "b"}}, "the input 'embeddings/full.npz' differs"),
        ({"slice": "CR"}, "there twice"),
        ({"version": 99}, "newer"),
    ],
)
def test_slices_that_disagree_are_refused(slices, tmp_path, fields, message):
    amend(slices[0], inputs={"embeddings/full.npz": "a"})
    amend(slices[1], **fields)
    with pytest.raises(InputError, match=message):
        merge_slices(slices, tmp_path / "study")
    assert not (tmp_path / "study").exists()


@pytest.mark.parametrize(
    "words", [["NA", "null", "nan"], ["007", "1.0"], ["=x", "-", "'", "a,\nb"]]
)
def test_words_stay_text(tmp_path, words):
    write_frame(tmp_path / "words.csv", pd.DataFrame({"word": words, "weight": -1.5}))
    assert list(read_frame(tmp_path / "words.csv")["word"]) == words
    assert "\n=" not in (tmp_path / "words.csv").read_text()


def test_a_method_that_skipped_a_split_has_no_mean_and_the_report_says_why(tmp_path):
    results = Results()
    for method in ("picky", "other"):
        results.add("scores", method=method, seed=0, split="test", metric="accuracy", value=0.9)
    results.add("skipped", method="picky", seed=1, reason="too hard")
    results.save(tmp_path / "job.json.gz")
    files = [(str(tmp_path / "job.json.gz"), {"task": "CR", "experiment": "main"})]
    write_slice(tmp_path / "CR", files, {"config": {}, "data": {}})
    merge_slices([tmp_path / "CR"], tmp_path / "study")
    summary = Summary(tmp_path / "study")
    assert summary.scores()["value"].isna().tolist() == [True, False]
    assert left_out(summary) == ["picky skipped CR (seeds 1): too hard"]


def test_an_experiment_with_its_own_slice_may_join_a_finished_study(slices, tmp_path):
    old, new = {"name": "old"}, {"name": "new", "slice": "MR"}
    amend(slices[0], config={"linear": [old], "notes": ["before"]})
    amend(slices[1], config={"linear": [old, new], "notes": ["after"]})
    merge_slices(slices, tmp_path / "study")
    assert Summary(tmp_path / "study").provenance["config"] == {
        "linear": [old, new],
        "notes": ["after"],
    }
    amend(slices[1], config={"linear": [old | {"C": [2]}, new]})
    with pytest.raises(InputError, match="the setting 'linear' differs"):
        merge_slices(slices, tmp_path / "other")


def test_a_carriage_return_stays_in_its_cell(tmp_path):
    rows = [{"label": "a\r=1+1", "value": 0.5}, {"label": "b", "value": 1.0}]
    write_rows(tmp_path / "rows.csv", rows)
    write_frame(tmp_path / "frame.csv", pd.DataFrame(rows))
    for name in ("rows.csv", "frame.csv"):
        assert read_frame(tmp_path / name).to_dict("records") == rows
