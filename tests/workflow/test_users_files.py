"""A user's file counts by its content, and what is made from it is as private as it is."""

import os
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml

from termwise.core.errors import InputError
from termwise.datasets.user_files.dataset import read_own_corpus
from termwise.experiments.fingerprints import check_unchanged, fingerprint
from termwise.experiments.own_code import state_of_code
from termwise.experiments.planning import plan_study
from termwise.methods.registry import resolve
from termwise.text.tokenizers import TOKENIZERS

SCORES = "results/tiny/scores.csv"
# It opens its list only as it fits, and by a name that its code does not spell out.
WITH_STOP_LIST = """
from pathlib import Path
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

def words(text, language="en"):
    stop_words = (Path(__file__).parent / f"stop-{language}.txt").read_text().split()
    return ["any", *(word for word in text.split() if word not in stop_words)]

model = make_pipeline(CountVectorizer(analyzer=words), MultinomialNB())
"""


def replace_by_older(path, content):
    path.write_text(content)
    os.utime(path, (0, 0))


def paths_planned(**config):
    study = {"linear": [{"tasks": ["own"], "methods": ["bow", "wordsum_vectors"], "vectors": "v"}]}
    study |= {"datasets": [{"name": "own", "path": "texts"}], "vectors": {"v": "vectors.txt"}}
    return [path for path, _ in plan_study(study | config).slices["own"]]


def test_an_older_file_in_its_place_reruns_all_and_a_touch_nothing(project):
    data = project.folder / "my data.csv"
    content = data.read_text()
    data.touch()
    assert not project.pending(SCORES)
    replace_by_older(data, content.replace("word1", "word2"))
    assert {"tokenize_table", "split", "linear", "elsa", "scores"} <= set(project.pending(SCORES))


def test_folders_and_vectors_count_by_content_and_not_by_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts/good").mkdir(parents=True)
    replace_by_older(Path("texts/good/1.txt"), "one")
    replace_by_older(Path("vectors.txt"), "one 1 2")
    bow, wordsum = paths_planned()
    shutil.copytree("texts", "copy")
    assert paths_planned(datasets=[{"name": "own", "path": "copy"}]) == [bow, wordsum]
    replace_by_older(Path("vectors.txt"), "one 1 3")
    assert [path in (bow, wordsum) for path in paths_planned()] == [True, False]
    replace_by_older(Path("texts/good/1.txt"), "two")
    assert bow not in paths_planned()


def test_a_file_that_changes_during_the_run_is_refused(tmp_path):
    (data := tmp_path / "data.csv").write_text("before")
    planned = fingerprint([data])
    data.write_text("after")
    with pytest.raises(InputError, match="changed during the run"):
        check_unchanged([str(data)], planned)


def test_a_stop_list_that_the_users_method_reads_counts(project):
    (project.folder / "mine.py").write_text(WITH_STOP_LIST)
    project.write_study(methods=["mine.py:model"])

    def accuracy(stop_words):
        replace_by_older(project.folder / "stop-en.txt", " ".join(stop_words))
        project.run(SCORES)
        scores = pd.read_csv(project.folder / SCORES).query("split == 'test'")
        return scores.query("metric == 'accuracy'")["value"].mean()

    assert accuracy([]) > 0.8
    assert not project.pending(SCORES)
    assert accuracy(f"word{n}" for n in range(28)) == 0.5


def test_a_file_that_the_code_names_counts_though_python_never_opens_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text("model = compiled_library.load('pieces.model')")
    states = set()
    for content in ("one", "two", "one"):
        replace_by_older(Path("pieces.model"), content)
        states.add(state_of_code("mine.py:model", "."))
    assert len(states) == 2


def test_every_study_tokenizes_a_users_file_as_fit_does(tmp_path):
    text = "Didn&#39;t like the CAFÉ, see https://example.org!"
    (data := tmp_path / "data.csv").write_text(f'text,label\n"{text}",a\nfine,b\nok,a\nno,b\n')
    study = {"datasets": [{"name": "own", "path": str(data)}]}
    plan = plan_study(study | {"linear": [{"tasks": ["own"], "methods": ["nbsvm"]}]})
    corpus = read_own_corpus(plan.datasets["own"], [data])
    assert next(iter(corpus)) == TOKENIZERS[resolve("bow").tokenizer](text)
    ((path, _),) = plan.slices["own"]
    settings = plan[Path(path).name.removesuffix(".json.gz")]
    assert settings["tokenizer"] == resolve("nbsvm").tokenizer


def test_results_of_a_private_file_are_private(finished, empty):
    shutil.copy(finished.folder / "my data.csv", empty.folder)
    (empty.folder / "my data.csv").chmod(0o600)
    empty.write_study(methods=["constant"])
    empty.run(SCORES)
    made = [*empty.folder.glob("results/**/*"), *empty.folder.glob("logs/**/*")]
    assert len(made) > 10 and not [path for path in made if path.stat().st_mode & 0o077]


def test_the_workflow_runs_as_a_module_under_a_prefix(finished, empty):
    shutil.copy(finished.folder / "my data.csv", empty.folder)
    study = yaml.safe_load((finished.folder / "study.yaml").read_text())
    (empty.folder / "Snakefile").write_text(
        f"""
module termwise:
    snakefile: {str(finished.root / "Snakefile")!r}
    config: {study!r}
    prefix: "text"

use rule * from termwise as termwise_*

rule paper:
    default_target: True
    input: rules.termwise_all.input
"""
    )
    empty.root, empty.library = empty.folder, finished.root
    empty.run(study=None)
    assert (empty.folder / "text" / SCORES).read_text() == finished.read("scores.csv")
    assert (empty.folder / "text/results/tiny/report.html").exists()
    assert not (empty.folder / "results").exists()
    assert not (empty.folder / "text/logs/draw").exists()
    empty.run("--report", "snakemake.html", study=None)
    assert "Epoch 0 is LSA." in (empty.folder / "snakemake.html").read_text(encoding="utf-8")
