import numpy as np
import pytest

from termwise.reporting.neighbors.runs import Run
from termwise.reporting.outline import sections_of
from termwise.reporting.style import plot_style
from termwise.studies.soft_cosine.document_figures import confusion_matrix


@pytest.fixture(scope="module")
def tables(summary):
    sections = sections_of(summary.study)[:4]
    return {name: build(summary) for one in sections for name, build in one.tables.items()}


def test_claims_come_in_order_and_their_evidence_exists(summary, tables):
    verdicts, section, *_ = sections_of(summary.study)
    assert [claim.id for claim in verdicts.claims] == [f"S{number}" for number in range(1, 12)]
    assert {name for claim in verdicts.claims for name in claim.evidence} <= {
        *tables,
        *section.figures,
    }


def test_the_error_table_shows_the_published_number_samples_and_stand_ins(tables):
    table = tables["paper_test_error"]
    cells = table.cells.set_index(["method", "source"])
    assert cells.loc[("SCM", "ours"), "BBCSPORT"] == "40.0 [37.0, 43.1]"
    assert cells.loc[("SCM", "published"), "BBCSPORT"] == "21.82"
    assert cells.loc[("WMD", "ours"), "20NEWS"] == "30.0 [26.1, 34.2] *"
    assert "20NEWS 500 of 1,000" in table.note
    assert "Stand-in data, which differs from the paper's: OHSUMED" in table.note


def test_word_similarity_shows_the_correlation_and_the_number_of_pairs(tables):
    cells = tables["paper_word_similarity"].cells.set_index("vectors")["SimLex-999"]
    assert (cells["full"], cells["quant"]) == ("0.30 (900)", "0.20 (900)")


def test_wmd_is_compared_on_its_own_queries(tables):
    documents = tables["paper_against_wmd"].data.groupby("task")["documents"].max()
    assert (documents["20NEWS"], documents["AMAZON"]) == (500, 1000)


def test_all_pairs_of_methods_are_tested(tables):
    data = tables["paper_significance"].data
    assert len(data) == 21 * 6
    assert (data["mcnemar_significant"] == (data["error_difference_pct"] != 0)).all()


def test_the_main_question_uses_repeated_splits_where_there_are_any(tables):
    data = tables["paper_main_question"].data.set_index("task")
    assert data.loc[["BBCSPORT", "REUTERS"], "splits"].tolist() == ["2", "1"]
    assert data["gain"].tolist() == pytest.approx([20] * 7)


def test_speeds_scale_a_sample_up_and_count_the_building(tables):
    speed = tables["paper_speed"].data.set_index("method")["ours"]
    assert speed["wmd_counts"] == pytest.approx(40)
    assert speed["scm_quant_ortho_with_building"] == pytest.approx(4e6 / 3)


def test_confusion_rows_are_true_classes():
    run = Run(["a", "b", "c"], np.array([0.0, 0, 1]), np.array([0.0, 2, 2]), np.ones(3), 9)
    assert confusion_matrix(run).tolist() == [[0.5, 0, 0.5], [0, 0, 1], [0, 0, 0]]


def test_every_figure_draws_and_the_scatter_has_a_point_per_published_error(summary):
    with plot_style():
        plots = {
            name: draw(summary)
            for section in sections_of(summary.study)[1:3]
            for name, draw in section.figures.items()
        }
    lines = plots["published"].figure.axes[0].lines
    points = [tuple(line.get_xydata()[0]) for line in lines if len(line.get_xydata()) == 1]
    assert len(points) == 42
    assert (21.82, 40) in points
