import pytest

from termwise.core.workflow_files import workflow_root
from termwise.experiments.cells import are_right, decode
from termwise.experiments.slices import read_slice

FIXTURES = workflow_root() / "tests" / "studies" / "fixtures"


@pytest.mark.parametrize(
    ("stored", "metric"),
    [("soft-cosine/TWITTER", "accuracy"), ("classifier/IRONY", "accuracy"), ("search/MED", "map")],
)
def test_the_predictions_of_version_1_give_its_scores(stored, metric):
    _, tables = read_slice(FIXTURES / stored)
    scores = [row for row in tables["scores"] if (row["split"], row["metric"]) == ("test", metric)]
    assert len(scores) == len(tables["predictions"]) > 1
    for score, row in zip(scores, tables["predictions"], strict=True):
        values = are_right(row["predicted"]) if metric == "accuracy" else decode(row[metric])
        assert score["method"] == row["method"]
        assert values.mean() == pytest.approx(float(score["value"]), abs=1e-5)
