import csv
import io
import json

import numpy as np
import pandas as pd
import yaml


def test_folds_run_beside_other_experiments_and_leaves_their_tables_alone(project, finished):
    study = yaml.safe_load((project.folder / "study.yaml").read_bytes())
    (project.folder / "vectors.txt").write_text(
        "".join(f"word{n} {n / 10} {n % 3}\n" for n in range(28))
    )
    methods = ["wordsum", "nbsvm", "mean_vectors", "lsa_tfidf"]
    study["vectors"] = {"tiny": "vectors.txt"}
    study["comparison"] = [{"tasks": ["own"], "methods": methods, "folds": 3, "vectors": "tiny"}]
    (project.folder / "study.yaml").write_text(yaml.safe_dump(study))
    project.run()

    def rows(name):
        return list(csv.DictReader(io.StringIO(project.read(name))))

    marks = {method: [] for method in methods}
    for row in rows("summary/predictions.csv"):
        if row["experiment"] == "comparison":
            marks[row["method"]] += row["predicted"].split()
    for row in rows("tables/comparison.csv"):
        own = marks.pop(row["method"])
        assert len(own) == 120
        assert abs(float(row["value"]) - own.count(".") / 1.2) < 1e-3
        assert float(row["value"]) > 80
    assert not marks
    assert "no results" not in project.read("report.html")
    for name in ("accuracy", "elsa_minus_lsa"):
        assert project.read(f"tables/{name}.md") == finished.read(f"tables/{name}.md")


def test_a_comparison_of_several_labels_with_all_rows_and_with_few(empty):
    random = np.random.default_rng(0)
    for name in ("train", "test"):
        sets = [[n for n in "abc" if random.random() < 0.4] for _ in range(150)]
        texts = [
            " ".join([*(n * 3 for n in own), *map(str, random.integers(99, size=4))])
            for own in sets
        ]
        lines = (json.dumps({"text": t, "labels": own}) for t, own in zip(texts, sets, strict=True))
        (empty.folder / f"{name}.jsonl").write_text("\n".join(lines))
    data = {
        "name": "own",
        "path": "train.jsonl",
        "test": "test.jsonl",
        "text": "text",
        "multi_label": True,
    }
    experiment = {"tasks": ["own"], "methods": ["wordsum", "char_svm"], "splits": 2}
    study = {"study": "tiny", "metric": "macro_f1", "datasets": [data]}
    study["comparison"] = [experiment, experiment | {"name": "few", "per_class": 8}]
    for budget in (30, 60):
        picked = {"name": f"picked-{budget}", "budget": budget, "suggest": {"rounds": 2}}
        study["comparison"].append(experiment | picked | {"methods": ["wordsum"]})
    (empty.folder / "study.yaml").write_text(yaml.safe_dump(study))
    empty.run()
    fits, compared, few = (
        pd.read_csv(io.StringIO(empty.read(f"{name}.csv")))
        for name in ("summary/contest_fits", "tables/comparison", "tables/few_labels")
    )
    sizes = {"comparison": 2, "few": 4, "picked-30": 2, "picked-60": 2}
    assert fits.groupby("experiment").size().to_dict() == sizes
    assert set(fits.query("experiment == 'picked-30'")["train_size"]) == {30}
    assert list(few["experiment"]) == ["few", "few", "picked-30", "picked-60"]
    assert 'id="label_curve"' in empty.read("report.html")
    assert fits.query("experiment == 'few'")["train_size"].between(8, 24).all()
    assert (compared["macro_f1"] > 95).all() and (few["own"] > 70).all()
    assert "no results" not in empty.read("report.html")
