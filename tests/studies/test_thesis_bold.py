from termwise.studies.elsa_thesis.tables import bold_as_in_thesis
from termwise.studies.published import published


def test_our_rule_for_bold_gives_the_thesis_its_own():
    tables = published("thesis", "elsa_results").groupby("table")
    with_bold = {number: cells for number, cells in tables if cells["bold"].any()}
    assert "4.12" in with_bold
    for number, cells in with_bold.items():
        assert list(bold_as_in_thesis(cells, "value")) == list(cells["bold"] == 1), number
