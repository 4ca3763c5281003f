import csv
import io

import yaml


def test_a_contest_runs_beside_other_experiments_and_leaves_their_tables_alone(project, finished):
    study = yaml.safe_load((project.folder / "study.yaml").read_bytes())
    (project.folder / "vectors.txt").write_text(
        "".join(f"word{n} {n / 10} {n % 3}\n" for n in range(28))
    )
    methods = ["wordsum", "nbsvm", "mean_vectors", "lsa"]
    study["vectors"] = {"tiny": "vectors.txt"}
    study["contest"] = [{"tasks": ["own"], "methods": methods, "folds": 3, "vectors": "tiny"}]
    (project.folder / "study.yaml").write_text(yaml.safe_dump(study))
    assert "Test accuracy in the contest" in project.run()

    def rows(name):
        return list(csv.DictReader(io.StringIO(project.read(name))))

    marks = {method: [] for method in methods}
    for row in rows("summary/contest_predictions.csv"):
        marks[row["method"]] += row["predicted"].split()
    for row in rows("tables/contest_accuracy.csv"):
        own = marks.pop(row["method"])
        assert len(own) == 120
        assert abs(float(row["accuracy"]) - own.count(".") / 1.2) < 1e-3
        assert float(row["accuracy"]) > 80
    assert not marks
    assert [row["minus"] for row in rows("tables/against_peers.csv")] == ["nbsvm", "mean_vectors"]
    assert "no results" not in project.read("report.html")
    for name in ("accuracy", "elsa_minus_lsa"):
        assert project.read(f"tables/{name}.md") == finished.read(f"tables/{name}.md")
