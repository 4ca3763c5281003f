"""Put the reference results into the README and the manual: `make docs`.

A page marks each place with `<!-- NAME -->` and `<!-- end -->`. No figure is copied by hand.
"""

import inspect
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import termwise
from termwise.reporting.claims import MAIN, OURS, REMARK, judge
from termwise.reporting.outline import sections_of
from termwise.reporting.page import findings_of, tally
from termwise.reporting.summary import Summary
from termwise.reporting.table_formats import text_rows
from termwise.reporting.verdicts import figures_of

ROOT = Path(__file__).resolve().parents[1]
STUDIES = ("thesis", "soft-cosine", "classifier", "search")
PICTURES = {
    "thesis_claims.svg": "thesis/figures/main_claims.svg",
    "soft_cosine_claims.svg": "soft-cosine/figures/main_claims.svg",
}
_KINDS = {MAIN: "main", REMARK: "remark", OURS: "our question"}
_TABLES = ("ndcg_10", "abstracts", "question_map", "all_labels", "few_labels", "beside_published")
# How the main rows of the benchmarks' table start.
_SPEEDS = (
    *("wordsum's predictions", "one text at a time", "memory of `fit`", "one fit"),
    *("BM25 search", "soft BM25 search", "soft cosine search", "memory to index"),
    "indexing again",
    *("eLSA fits at k = 200", "exact WMD kNN, 20NEWS with stop words | gensim"),
    *("one term similarity matrix from floats", "sparse SCM kNN", "CBOW at"),
)
# Users do not construct these.
_GIVEN = ("SearchIndex", "Method", "Retriever", "Context", "Texts", "Corpus", "Skip")
_METHODS = {
    "TextClassifier": (
        "fit",
        "predict",
        "predict_proba",
        "decision_function",
        "explain",
        "word_scores",
        "save",
    ),
    "SearchIndex": ("build", "search", "hits", "explain", "unknown_words", "typos", "save"),
    "Method": ("prepare",),
    "Retriever": ("prepare",),
}
_PLACE = re.compile(r"(<!-- (?!end)(.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(rows: Sequence[Sequence[str]]) -> str:
    header, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])


def study_blocks(name: str, summary: Summary) -> dict[str, str]:
    sections = sections_of(summary.study)
    judged = [judge(claim, summary) for claim in sections[0].claims]
    judged.sort(key=lambda own: list(_KINDS).index(own.claim.kind))
    rows = [
        {
            "Id": own.claim.id,
            "Kind": _KINDS[own.claim.kind],
            "Claim": own.claim.claim,
            "Fair test": f"{figures_of(own)['fair test']} {own.claim.unit}",
            "Verdict": f"**{own.verdict}**"
            + "".join(f" ({n})" for n in (own.caveat, own.reach) if n),
        }
        for own in judged
    ]
    verdicts = pd.DataFrame(rows)
    if name in ("classifier", "search"):
        verdicts = verdicts.replace({"Kind": {"main": "our goal"}})
    sentences = findings_of(sections[0].opening, summary)
    tables = {key: build for section in sections for key, build in section.tables.items()}
    return {
        "findings": "\n".join(f"- {sentence}" for sentence in sentences),
        "first findings": "\n".join(f"- {sentence}" for sentence in sentences[:3]),
        "tally": "\n".join(
            f"- {title}: {tally(own)}."
            for kind, title in zip(_KINDS, ("Main claims", "Remarks", "Our questions"), strict=True)
            if (own := [one for one in judged if one.claim.kind == kind])
        ),
        "verdicts": table(text_rows(verdicts)),
        **{
            f"{one.claim.id} parts": table(
                text_rows(pd.DataFrame(one.parts).rename(columns=str.title))
            )
            for one in judged
            if one.parts
        },
    } | {key: table(text_rows(tables[key](summary).cells)) for key in _TABLES if key in tables}


def costs(summaries: dict[str, Summary]) -> str:
    rows = [["Study", "Jobs", "CPU minutes", "Largest job, GB", "Processor"]]
    for name, summary in summaries.items():
        rules, slices = (summary.provenance[key].values() for key in ("rules", "slices"))
        jobs, peak = sum(own["jobs"] for own in rules), max(own["peak_mb"] for own in rules)
        minutes = summary.provenance["cpu_seconds"] / 60
        machines = "; ".join(sorted({own["processor"] for own in slices}))
        rows.append([f"`{name}`", str(jobs), f"{minutes:.0f}", f"{peak / 1024:.1f}", machines])
    return table(rows)


def speeds() -> str:
    page = (ROOT / "benchmarks" / "README.md").read_text(encoding="utf-8")
    header, rule, *goals = page.split("\n\n")[1].splitlines()
    main = [row for row in goals if row.removeprefix("| ").startswith(_SPEEDS)]
    missed = sum("**missed" in row for row in goals)
    count = f"These are the main ones of {len(goals)} goals, of which {missed} are missed."
    return "\n".join([header, rule, *main, "", count])


def _entry(name: str, thing: Any) -> str:
    parameters = [] if name in _GIVEN else inspect.signature(thing).parameters.values()
    bare = [own.replace(annotation=own.empty) for own in parameters if own.name != "self"]
    call = name if name in _GIVEN else f"{name}{inspect.Signature(bare)}"
    summary = " ".join(inspect.getdoc(thing).split("\n\n")[0].split())
    return f"- `{call}`<br>{summary}"


def signatures() -> str:
    lines = []
    for name in termwise.__all__:
        thing = getattr(termwise, name)
        lines.append(_entry(name, thing))
        lines += [f"  {_entry(f'.{own}', getattr(thing, own))}" for own in _METHODS.get(name, ())]
    return "\n".join(lines)


def with_numbered_clips(svg: str) -> str:
    """Matplotlib names a clip by a hash of unrounded floats, which differ between processors."""
    for number, name in enumerate(re.findall(r'<clipPath id="(\w+)"', svg)):
        svg = svg.replace(f'"{name}"', f'"clip{number}"').replace(f"#{name})", f"#clip{number})")
    return svg


def generated(redrawn: Path) -> dict[Path, str]:
    """What each page and picture should hold."""
    summaries = {name: Summary(redrawn / name) for name in STUDIES}
    blocks = {"costs": costs(summaries), "speeds": speeds(), "signatures": signatures()}
    for name, summary in summaries.items():
        blocks |= {f"{name} {key}": text for key, text in study_blocks(name, summary).items()}
    pages = {
        page: _PLACE.sub(lambda m: f"{m[1]}{blocks[m[2]]}\n{m[3]}", page.read_text("utf-8"))
        for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
    }
    return pages | {
        ROOT / "docs" / name: with_numbered_clips((redrawn / source).read_text("utf-8"))
        for name, source in PICTURES.items()
    }


if __name__ == "__main__":
    for path, text in generated(ROOT / "results" / "redrawn").items():
        path.write_text(text, encoding="utf-8")
