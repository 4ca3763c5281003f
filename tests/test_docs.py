import re
import runpy
from importlib.metadata import version

import pytest

from termwise.core.workflow_files import workflow_root

PAGES = [workflow_root() / "README.md", *sorted(workflow_root().glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w ]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_figures_in_the_docs_are_those_of_the_reference_runs(redrawn):
    generated = runpy.run_path(workflow_root() / "docs" / "generate.py")["generated"]
    for path, text in generated(redrawn).items():
        stored = path.read_text(encoding="utf-8")
        # Another version draws the same picture in other bytes.
        if path.suffix == ".md" or f"Matplotlib v{version('matplotlib')}," in stored:
            assert stored == text, f"{path.name} is out of date: run `make docs`"


def test_a_table_name_that_two_studies_share_shows_the_pages_own():
    page = (workflow_root() / "docs" / "classifier-study.md").read_text(encoding="utf-8")
    assert "| GOEMOTIONS |" in page and "| SCIFACT |" not in page
