import importlib
import json

import pytest

from termwise.core.errors import InputError
from termwise.core.workflow_files import workflow_root

RUN = {
    "commit": "abc",
    "python": "3.12.0",
    "packages": {"numpy": "2.0"},
    "processor": "Abacus",
    "blas": ["openblas Beads"],
    "quick": False,
    "seconds": 12.3,
    "busy_cores": 0.0,
    "cores": 2,
    "memory_gb": 8.0,
}
MADE_UP = """
from section import Result, Section, table

def describe(data):
    results = [
        Result("quick", "p", data["ratio"]),
        Result("sloppy", "p", 1234.5, equal_quality=False),
        Result("alone", "", 9.0, unit=" GB"),
    ]
    rows = [{"a": 1, "b": 2}, {"b": 4, "a": 3}]
    return Section("Made up", ["some\\n    words " * 30, table(rows)], results)
"""


@pytest.fixture
def write_page(monkeypatch, tmp_path):
    (tmp_path / "made_up.py").write_text(MADE_UP)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(workflow_root() / "benchmarks")
    record = {"format": "benchmark", "version": 1, "run": RUN, "data": {"ratio": 5.0}}
    (tmp_path / "made_up.json").write_text(json.dumps(record))
    run = importlib.import_module("run")
    return lambda *names: run.write_page(list(names), tmp_path, tmp_path / "page.md")


def test_the_page_opens_with_the_results_and_marks_lower_quality(write_page, tmp_path):
    assert write_page("made_up") == []
    page = (tmp_path / "page.md").read_text(encoding="utf-8")
    assert page.splitlines()[4:7] == [
        "| quick | p | 5.00× its speed |",
        "| sloppy | p | 1,234× its speed, **at lower quality** |",
        "| alone |  | 9.00 GB |",
    ]
    assert "## Made up\n\nsome words some" in page
    assert "| 1 | 2 |\n| 3 | 4 |" in page
    assert "Abacus, 2 cores, 8 GB" in page
    assert max(map(len, page.splitlines())) <= 100


def test_a_damaged_or_absent_benchmark_costs_only_its_own_section(write_page, tmp_path):
    (tmp_path / "damaged.json").write_text("{")
    assert write_page("damaged", "made_up", "absent") == ["damaged"]
    page = (tmp_path / "page.md").read_text(encoding="utf-8")
    assert "Not measured: `damaged`, `absent`." in page
    assert "## Made up" in page


def test_without_any_figures_the_old_page_stays(write_page, tmp_path):
    (tmp_path / "page.md").write_text("old")
    with pytest.raises(InputError, match="no figures"):
        write_page("absent")
    assert (tmp_path / "page.md").read_text() == "old"
