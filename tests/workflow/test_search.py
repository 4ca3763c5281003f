import csv
import json
from pathlib import Path

import ir_measures
import pytest
import yaml

from termwise.experiments.planning import plan_or_exit

MINE = """
import numpy as np
import termwise

class Backwards(termwise.Retriever):
    def prepare(self, documents, context):
        self.size = len(documents)
        return lambda setting: self

    def search(self, queries, k):
        rows = np.tile(np.arange(self.size)[::-1][:k], (len(queries), 1))
        return rows + 1.0, rows
"""


def test_a_users_collection_and_retriever_run_through_the_study(empty):
    (beir := empty.folder / "beir" / "qrels").mkdir(parents=True)
    animals = ["cat", "dog", "horse", "goat", "sheep", "mouse"]
    files = {
        "corpus": [
            {"_id": f"d{n}", "title": a, "text": "lives on a farm"} for n, a in enumerate(animals)
        ],
        "queries": [{"_id": f"q{n}", "text": f"{a}s"} for n, a in enumerate([*animals[:3], "emu"])],
    }
    for name, rows in files.items():
        (beir.parent / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    qrels = {f"q{n}": {f"d{n}": 1} for n in range(4)}
    (beir / "test.tsv").write_text(
        "query-id\tcorpus-id\tscore\n" + "".join(f"q{n}\td{n}\t1\n" for n in range(4))
    )
    (empty.folder / "mine.py").write_text(MINE)
    experiment = {
        "tasks": ["farm"],
        "methods": ["bm25_stems", "mine.py:Backwards"],
        "tune_on": ["farm"],
    }
    study = {
        "study": "tiny",
        "collections": [{"name": "farm", "path": "beir"}],
        "search": [experiment],
    }
    (empty.folder / "study.yaml").write_text(yaml.safe_dump(study))
    assert "would choose the settings that it then tests" in empty.run(fails=True)

    experiment["development"] = True
    (empty.folder / "study.yaml").write_text(yaml.safe_dump(study))
    assert "nDCG@10" in empty.run()
    table = {
        row["method"]: float(row["farm"])
        for row in csv.DictReader(empty.read("tables/map.csv").splitlines())
    }
    # The query without a hit counts as 0.
    assert table == pytest.approx(
        {"bm25_stems": 75, "mine.py:Backwards": 25 * (1 / 6 + 1 / 5 + 1 / 4 + 1 / 3)}, abs=1e-3
    )
    run = ir_measures.read_trec_run(empty.read("runs/farm/bm25_stems.trec"))
    assert ir_measures.calc_aggregate([ir_measures.AP], qrels, run)[ir_measures.AP] == 0.75


def test_a_task_without_a_source_is_left_out_unless_it_is_asked_for(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TERMWISE_MIRROR", raising=False)
    Path("study.yaml").write_text("study: tiny")
    study = {"study": "tiny", "search": [{"tasks": ["MED", "SEMEVAL-2017"], "methods": ["tfidf"]}]}

    def slices(**more):
        return list(plan_or_exit(study | more, ["study.yaml"], False).slices)

    assert slices() == ["MED"] and "SEMEVAL-2017 is left out" in capsys.readouterr().err
    assert slices(only=["SEMEVAL-2017"]) == ["SEMEVAL-2017"]
    Path("semeval_cqa").mkdir()
    Path("semeval_cqa/test2017.jsonl").touch()
    assert slices(mirror=".") == ["MED", "SEMEVAL-2017"]
