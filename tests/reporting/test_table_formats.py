import shutil
import subprocess

import pandas as pd
import pytest

from termwise.reporting.section import Table
from termwise.reporting.table_formats import as_latex, as_markdown

WORDS = ["&", "50%", "a_b", "#{x}$", "\\input{x}", "[1]", "*", "~^<|>", "two\n\nlines", "é×词😀"]
TABLE = Table("R&D 100%", pd.DataFrame({"the_word": WORDS, "n": 1.5}), "A note with $ and _.")


def test_markdown_keeps_one_row_per_line_and_no_markup():
    rows = [line for line in as_markdown(TABLE).splitlines() if line.startswith("|")]
    assert len(rows) == 2 + len(WORDS)
    assert r"| \~^\<\|\> | 1.5 |" in rows


def test_latex_escapes_what_it_would_run():
    latex = as_latex(TABLE)
    for escaped in (r"R\&D 100\%", r"a\_b", r"\textbackslash{}input\{x\}", "{[}1]", "[U+8BCD]"):
        assert escaped in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    document = rf"\documentclass{{article}}\begin{{document}}{as_latex(TABLE)}\end{{document}}"
    (tmp_path / "table.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "table.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout.decode(errors="replace")
