"""Put the reference results into the README and the manual: `make docs`.

A page marks each place with `<!-- NAME -->` and `<!-- end -->`. No figure is copied by hand.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from termwise.reporting.claims import MAIN, OURS, REMARK, judge
from termwise.reporting.page import findings_of, tally
from termwise.reporting.summary import Summary
from termwise.reporting.table_formats import text_rows
from termwise.reporting.verdicts import figures_of
from termwise.studies.outline import sections_of

ROOT = Path(__file__).resolve().parents[1]
STUDIES = ("thesis", "soft-cosine", "beyond", "search")
PICTURES = {
    "thesis_claims.svg": "thesis/figures/main_claims.svg",
    "soft_cosine_claims.svg": "soft-cosine/figures/main_claims.svg",
    "accuracy_against_time.svg": "beyond/figures/accuracy_against_time.svg",
}
_KINDS = {MAIN: "main", REMARK: "remark", OURS: "our question"}
_TABLES = ("contest_accuracy", "ablations", "latent_gains", "ndcg_10", "question_map")
# The README's name for a job, and the start of its row on the performance page.
_SPEEDS = {
    "an eLSA fit with 200 dimensions": "eLSA fits at k = 200",
    "the same with 400": "eLSA fits at k = 400",
    "exact WMD nearest neighbours": "exact WMD kNN, 20NEWS",
    "a term similarity matrix": "one term similarity matrix from floats",
    "soft cosine nearest neighbours": "sparse SCM kNN",
    "CBOW training at 32 bits": "CBOW at 32 bits",
}
_PLACE = re.compile(r"(<!-- (?!end)(.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])


def study_blocks(name: str, summary: Summary) -> dict[str, str]:
    sections = sections_of(summary.config)
    judged = [judge(claim, summary) for claim in sections[0].claims]
    judged.sort(key=lambda own: list(_KINDS).index(own.claim.kind))
    rows = [
        {
            "Id": own.claim.id,
            "Kind": _KINDS[own.claim.kind],
            "Claim": own.claim.claim,
            "Fair test": f"{figures_of(own)['fair test']} {own.claim.unit}",
            "Verdict": f"**{own.verdict}**" + f" ({own.caveat})" * bool(own.flips),
        }
        for own in judged
    ]
    verdicts = pd.DataFrame(rows)
    if name == "search":
        verdicts = verdicts.replace({"Kind": {"main": "our goal"}})
    if name == "beyond":
        verdicts = verdicts.drop(columns="Kind").rename(columns={"Fair test": "Lead"})
    sentences = findings_of(sections[0].opening, summary)
    tables = {key: build for section in sections for key, build in section.tables.items()}
    return {
        f"{name} findings": "\n".join(f"- {sentence}" for sentence in sentences),
        f"{name} tally": "\n".join(
            f"- {title}: {tally(own)}."
            for kind, title in zip(_KINDS, ("Main claims", "Remarks", "Our questions"), strict=True)
            if (own := [one for one in judged if one.claim.kind == kind])
        ),
        f"{name} verdicts": table(text_rows(verdicts)),
    } | {
        key: table(text_rows(tables[key](summary).cells))
        for key in _TABLES
        if key in tables
    }


def costs(summaries: dict[str, Summary]) -> str:
    rows = [["Study", "Jobs", "CPU minutes", "Largest job, GB", "Processor"]]
    for name, summary in summaries.items():
        rules, slices = (summary.provenance[key].values() for key in ("rules", "slices"))
        jobs, peak = sum(own["jobs"] for own in rules), max(own["peak_mb"] for own in rules)
        minutes = summary.provenance["cpu_seconds"] / 60
        machines = " and ".join(sorted({own["processor"] for own in slices}))
        rows.append([f"`{name}`", str(jobs), f"{minutes:.0f}", f"{peak / 1024:.1f}", machines])
    return table(rows)


def speeds() -> str:
    page = (ROOT / "docs" / "performance.md").read_text(encoding="utf-8")
    measured = [line.strip("| ").split(" | ") for line in page.splitlines() if "gensim" in line]
    rows = [
        [job, next(row[3] for row in measured if row[0].startswith(start))]
        for job, start in _SPEEDS.items()
    ]
    return table([["On one thread, at equal quality", "Against gensim"], *rows])


def generated(redrawn: Path) -> dict[Path, str]:
    """What each page and picture should hold."""
    summaries = {name: Summary(redrawn / name) for name in STUDIES}
    blocks = {"costs": costs(summaries), "speeds": speeds()}
    for name, summary in summaries.items():
        blocks |= study_blocks(name, summary)
    pages = {
        page: _PLACE.sub(lambda m: f"{m[1]}{blocks[m[2]]}\n{m[3]}", page.read_text("utf-8"))
        for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
    }
    return pages | {
        ROOT / "docs" / name: (redrawn / source).read_text("utf-8")
        for name, source in PICTURES.items()
    }


if __name__ == "__main__":
    for path, text in generated(ROOT / "results" / "redrawn").items():
        path.write_text(text, encoding="utf-8")
