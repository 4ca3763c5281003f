import pandas as pd

from termwise.reporting.latex import as_latex, as_tabular
from termwise.reporting.section import BOLD, PLAIN, Marked, Table
from termwise.reporting.table_formats import as_markdown, as_text

WORDS = ["&", "50%", "a_b", "#{x}$", "\\input{x}", "[1]", "*", "~^<|>", "two\n\nlines", "é×词😀"]
TABLE = Table("R&D 100%", pd.DataFrame({"the_word": WORDS, "n": 1.5}), "A note with $ and _.")


def test_markdown_keeps_one_row_per_line_and_no_markup():
    rows = [line for line in as_markdown(TABLE).splitlines() if line.startswith("|")]
    assert len(rows) == 2 + len(WORDS)
    assert r"| \~^\<\|\> | 1.5 |" in rows


def test_the_terminal_gets_labels_as_they_are_and_no_control_character():
    cells = pd.DataFrame({"label": ["1.10", "007", "1e3", "\x1b[31mred"], "n": [-0.0, 1, 2, 3]})
    lines = as_text(Table("Labels\x07", cells)).splitlines()
    expected = ["Labels", "label n", "1.10 0", "007 1", "1e3 2", "[31mred 3"]
    assert [" ".join(line.split()) for line in lines] == expected


def test_latex_escapes_what_it_would_run():
    latex = as_latex(TABLE, "x")
    for escaped in (r"R\&D 100\%", r"a\_b", r"\textbackslash{}input\{x\}", "{[}1]", "[U+8BCD]"):
        assert escaped in latex


def test_only_a_marked_cell_is_bold():
    text = f"{BOLD}-0.01{PLAIN} (0.00)"
    table = Table("Gains", pd.DataFrame({"ours": [Marked(text)], "a user's": [text]}))
    assert "| **-0.01** (0.00) |  -0.01 (0.00) |" in as_markdown(table)
    assert as_latex(table, "x").count(r"\textbf{$-$0.01} (0.00)") == 1
    assert as_text(table).split()[-4:] == ["-0.01", "(0.00)"] * 2


CELLS = [[f"-{row}.{column:02} (0.00)" for column in range(14)] for row in range(70)]
LARGE = pd.DataFrame(CELLS, columns=[f"a rather long heading {n}" for n in range(14)])
LARGE = Table("Large", LARGE.rename(index="row {}".format).reset_index())


def test_a_large_table_is_split_with_every_cell_once_and_one_label():
    latex = as_latex(LARGE, "my study:4.12")
    assert all(latex.count(f"$-${cell[1:]}") == 1 for row in CELLS for cell in row)
    assert latex.count("row 69 &") > 1
    assert latex.count(r"\caption") == latex.count(r"\label{tab:my-study:4.12}") == 1


def test_the_bare_table_is_one_tabular():
    bare = as_tabular(LARGE)
    assert bare.startswith(r"\begin{tabular}") and bare.count(r"\begin") == 1


def test_latex_compiles_and_fits(latex_faults):
    wordy = Table("Wordy", pd.DataFrame({"a": ["MW" * 40, "词" * 30], "b": "some words " * 12}))
    tables = [as_latex(table, table.title) for table in (TABLE, LARGE, wordy)]
    assert latex_faults([*tables, as_tabular(TABLE)]) == []


def test_words_stand_left_and_figures_right():
    columns = {"id": [1, 2], "claim": ["1-bit wins", "20NEWS"], "lead": ["the baseline", "-1.5 *"]}
    assert r"\begin{tabular}{llr}" in as_tabular(Table("Verdicts", pd.DataFrame(columns)))
