import io

import pandas as pd

METHOD = """\
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

model = make_pipeline(CountVectorizer(), MultinomialNB())
"""
STUDY = """\
study: tiny
datasets: [{name: own, path: my data.csv}]
comparison:
  - {tasks: [own], methods: [constant, "mine.py:model"], folds: 3}
labels: {"mine.py:model": Mine}
published: paper.csv
claims: claims.yaml
"""
CLAIMS = "- {id: M1, text: It leads., of: 'mine.py:model', over: constant, at_least: 10}\n"
PUBLISHED = "task,method,metric,value\nown,constant,accuracy,0.123\n"


def test_a_claim_gets_its_verdict_and_an_edit_fits_nothing_again(project):
    files = {"mine.py": METHOD, "study.yaml": STUDY, "claims.yaml": CLAIMS, "paper.csv": PUBLISHED}
    for name, content in files.items():
        (project.folder / name).write_text(content)
    assert "holds" in project.run()
    assert "50.0 (12.3)" in project.read("tables/published_scores.tex")

    edits = {
        "claims.yaml": ("10", "90"),
        "paper.csv": ("123", "456"),
        "study.yaml": ("Mine", "Ours"),
    }
    for name, (old, new) in edits.items():
        (project.folder / name).write_text(files[name].replace(old, new))
    assert set(project.pending()) <= {"slice", "scores", "report", "all", "total"}
    project.run()
    assert pd.read_csv(io.StringIO(project.read("claims.csv")))["verdict"].tolist() == ["fails"]
    table = project.read("tables/published_scores.tex")
    assert "(45.6)" in table and "Ours" in table
    # The study that ran here before had linear experiments, and so further tables and figures.
    drawn = {file.name.partition(".")[0] for file in project.folder.glob("results/tiny/[tf]*/*")}
    assert drawn and all(f'id="{name}"' in project.read("report.html") for name in drawn)
    assert "macro_f1" not in drawn
    assert project.read("report.html").count('id="verdicts"') == 1


CHECK = """\
def is_above_the_bar(results):
    with open("bar" + ".txt") as file:
        return results.rows("scores", split="test")["value"].mean() > float(file.read())
"""


def test_a_claim_is_decided_anew_when_a_file_that_its_function_reads_changes(project):
    claims = "claims: [{id: M1, text: It is good., test: 'checks.py:is_above_the_bar'}]\n"
    with (project.folder / "study.yaml").open("a") as study:
        study.write(claims)
    (project.folder / "checks.py").write_text(CHECK)
    (project.folder / "bar.txt").write_text("0")
    project.run("results/tiny/tables/verdicts.md")
    assert "| holds |" in project.read("tables/verdicts.md")
    assert not project.pending("results/tiny/tables/verdicts.md")

    (project.folder / "bar.txt").write_text("1")
    project.run("results/tiny/tables/verdicts.md")
    assert "| fails |" in project.read("tables/verdicts.md")
