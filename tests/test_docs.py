import io
import re
import runpy
from importlib.metadata import version

import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure

from termwise.core.workflow_files import workflow_root

PAGES = ["README.md", "CHANGELOG.md", "benchmarks/README.md"]
PAGES += sorted(f"docs/{page.name}" for page in workflow_root().glob("docs/*.md"))


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    page = workflow_root() / name
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r'(?:\]\(|<img src=")([\w./-]*)#?([\w-]*)[)"]', text):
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


def test_a_picture_in_the_docs_does_not_depend_on_a_floats_last_digits():
    def drawn(left):
        figure = Figure()
        figure.add_axes((left, 0.1, 0.5, 0.5)).plot([0, 1])
        with rc_context({"svg.hashsalt": "fixed"}):
            figure.savefig(svg := io.StringIO(), format="svg", metadata={"Date": None})
        return svg.getvalue()

    numbered = runpy.run_path(workflow_root() / "docs" / "generate.py")["with_numbered_clips"]
    one, nudged, moved = (drawn(left) for left in (0.1, 0.1 + 1e-15, 0.11))
    assert one != nudged and numbered(one) == numbered(nudged) != numbered(moved)
    assert 'id="clip0"' in numbered(one) and "url(#clip0)" in numbered(one)


def test_a_table_name_that_two_studies_share_shows_the_pages_own():
    page = (workflow_root() / "docs" / "classifier-study.md").read_text(encoding="utf-8")
    assert "| HWU64 | 320 |" in page and "| SCIFACT |" not in page
