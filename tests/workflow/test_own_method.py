"""The examples of docs/your-method.md, through the commands."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml

from termwise import TermWeighting, TextClassifier, load_model
from termwise.cli.main import main
from termwise.core.errors import InputError
from termwise.core.workflow_files import workflow_root
from termwise.experiments import code_hash
from termwise.experiments.own_code import state_of_code
from termwise.methods.registry import resolve

NOTES = Path(__file__).parents[1] / "models" / "fixtures" / "notes.csv"
PAGE = (workflow_root() / "docs" / "your-method.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"```python\n# (\w+\.py)\n(.*?)```", PAGE, re.DOTALL))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "nothing")  # restores the path afterwards
    shutil.copy(NOTES, "reviews.csv")
    for name, code in FILES.items():
        Path(name).write_text(code)


def test_the_examples_are_short():
    assert len(FILES) == 4
    assert all(len(code.splitlines()) <= 15 for code in FILES.values())


def test_the_pages_study_runs_and_an_edit_reruns_that_method_alone(empty):
    study = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[-1]
    Path("study.yaml").write_text(study)
    empty.run("results/mine/scores.csv")
    scores = pd.read_csv("results/mine/scores.csv").query(
        "split == 'test' and metric == 'macro_f1'"
    )
    config = yaml.safe_load(study)
    for kind in ("comparison", "linear", "knn"):
        (experiment,) = config[kind]
        own = scores[scores["method"].isin(experiment["methods"])]
        assert set(own["method"]) == set(experiment["methods"]) and own["value"].mean() > 0.5
    assert "rare.py:rare" in set(scores["scheme"])
    Path("centroid.py").write_text(FILES["centroid.py"] + "# edited\n")
    pending = empty.pending("results/mine/scores.csv")
    assert pending == {"comparison": 1, "slice": 1, "scores": 1, "total": 3}


def test_compare_scores_the_very_model_that_fit_saves(topics):
    """On a test file that is mostly noise, any other model would answer otherwise."""
    for name, corpus in ("train.csv", topics(150, 3)), ("test.csv", topics(200, 3, seed=1)):
        cut = slice(None, 9 if name == "test.csv" else None)
        texts = [" ".join(words[cut]).title() for words in corpus]
        labels = [corpus.classes[label] for label in corpus.labels]
        pd.DataFrame({"text": texts, "label": labels}).to_csv(name, index=False)
    methods = ["wordsum", "nbsvm", "tfidf_svm", "bow", "lsa", "elsa", "scm", "wmd", "bm25"]
    shared = ["--seed", "3", "--metric", "macro_f1"]
    listed = ",".join([*methods, "mine.py:model"])
    command = ["compare", "train.csv", "--test", "test.csv", "--methods", listed, "--out", "out"]
    assert main([*command, *shared]) == 0
    stored = pd.read_csv("out/results/compare/summary/predictions.csv").set_index("method")
    train, test = pd.read_csv("train.csv"), pd.read_csv("test.csv")
    for method in [*methods, "mine.py:model"]:
        if method in methods:
            assert main(["fit", "train.csv", "--method", method, "--out", "m.zip", *shared]) == 0
            model = load_model("m.zip")
        else:
            model = TextClassifier(method, random_state=3, metric="macro_f1")
            model.fit(train["text"], train["label"])
        answers = zip(model.predict(test["text"]), test["label"], strict=True)
        marks = ["." if label == truth else str("abc".index(label)) for label, truth in answers]
        assert stored.loc[method, "predicted"].split() == marks, method
        assert set(marks) > {"."}
    table = pd.read_csv("out/results/compare/tables/comparison.csv")
    assert (table["high"] - table["low"]).between(5, 20).all() and table["macro_f1"].notna().all()


def test_fit_refuses_a_method_that_cannot_be_saved_before_it_reads_the_data(capsys):
    assert main(["fit", "missing.csv", "--method", "mine.py:model", "--out", "m.zip"]) == 2
    assert "cannot be saved as a model file" in capsys.readouterr().err


def test_term_weighting_takes_the_users_scheme():
    weights = TermWeighting("rare.py:rare").fit_transform([[1, 3], [0, 1]])
    assert weights.toarray().tolist() == [[1 / 2, 1 / 3], [0, 1 / 3]]
    Path("typo.py").write_text(FILES["rare.py"].replace('"binary"', '"binery"'))
    with pytest.raises(ValueError, match=r"typo.py, line \d.*count function 'binery'"):
        TermWeighting("typo.py:rare").fit([[1]])


@pytest.mark.parametrize(
    ("code", "address", "message"),
    [
        ("", "missing.py:x", "no such file"),
        ("", "no_such_module:x", "no such module"),
        ("model = 1", "own.py:modle", "Did you mean 'model'"),
        ("model = 1", "own.py:model", "not a int"),
        ("\nimport no_such", "own.py:x", "own.py, line 2: ModuleNotFoundError"),
        ("def", "own.py:x", "SyntaxError"),
        (FILES["mine.py"].replace("linearsvc__C", "C"), "own.py:model", "Invalid parameter 'C'"),
    ],
)
def test_a_fault_in_the_users_file_is_named(code, address, message):
    Path("own.py").write_text(code)
    with pytest.raises(InputError, match=message):
        resolve(address)


@pytest.mark.parametrize(
    ("address", "line"),
    [
        ("a/own.py:x", "import helper"),
        ("b.own:x", "from . import helper"),
        ("c.own:x", "import c.helper"),
        ("d.own:x", "import beside"),
    ],
)
def test_a_module_that_the_users_method_imports_counts_as_its_code(address, line, tmp_path):
    package, hashes = tmp_path / address[0], []
    package.mkdir()
    for name in ("own.py", "helper.py", "unrelated.py"):
        (package / name).write_text(f"{line}\nx = 1")
    (tmp_path / "beside.py").touch()
    for changed in ("unrelated.py", "../beside.py" if "beside" in line else "helper.py", "own.py"):
        code_hash._digest.cache_clear()
        hashes.append(state_of_code(address, "."))
        (package / changed).write_text("x = 2")
    assert hashes[0] == hashes[1] != hashes[2]
