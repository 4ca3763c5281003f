"""A run's scores and verdicts beside those of a reference run."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from termwise.experiments.config.study import Study
from termwise.experiments.provenance import FILE_NAME
from termwise.experiments.slices import merge_slices
from termwise.reporting.claims import NOT_TESTED, Claim, judge
from termwise.reporting.neighbors.tables import PARAMETER_LABELS
from termwise.reporting.summary import NoResults, Summary

EQUAL, WITHIN, BEYOND = "equal", "within tolerance", "beyond tolerance"
NEW, DIFFERS = "not in the reference", "differs"
SCORE, MEAN, VERDICT = "score", "mean", "verdict"

# In points, as docs/studies.md gives them. eLSA's training magnifies rounding; means even that out.
_TOLERANCE, _ONE_ELSA_FIT = 0.3, 1.5
_FEWEST_IN_A_MEAN = 9
# Scores are stored with seven digits.
_ROUNDING = 1e-5
# One document of a rare class moves these by more than any tolerance.
_BY_CLASS = {"balanced_accuracy", "macro_f1"}
# What validation chose is no key: a near tie may fall the other way on another machine.
_NOT_KEYS = {"split", "value", "status", *PARAMETER_LABELS}
_COLUMNS = ["kind", "outcome", "run", "reference", "difference", "tolerance"]


@dataclass(frozen=True)
class Verification:
    """How a run compares with the reference run.

    `rows` is verification.csv: a row for each test score, each mean of eLSA and each verdict.
    """

    rows: pd.DataFrame

    def _outcomes(self, kind: str) -> Counter[str]:
        return Counter(self.rows.loc[self.rows["kind"] == kind, "outcome"])

    @property
    def compared(self) -> int:
        """Return how many scores both runs have."""
        scores = self._outcomes(SCORE)
        return scores.total() - scores[NEW]

    @property
    def has_passed(self) -> bool:
        """Return whether any score was compared, and none is beyond its tolerance."""
        return self.compared > 0 and not (self.rows["outcome"] == BEYOND).any()

    def in_words(self) -> str:
        """Return how many scores agree, and which verdicts do not."""
        scores, means = self._outcomes(SCORE), self._outcomes(MEAN)
        sentences = [
            f"Test scores beside the reference run's: {scores[EQUAL]:,} equal, {scores[WITHIN]:,} "
            f"within tolerance, {scores[BEYOND]:,} beyond it."
        ]
        if scores[NEW]:
            sentences.append(f"The reference lacks {scores[NEW]:,} more.")
        if means[BEYOND]:
            sentences.append(f"Means of eLSA's fits beyond their tolerance: {means[BEYOND]}.")
        if verdicts := self._outcomes(VERDICT):
            differing = [
                f"{row.claim} is now “{row.run}” and was “{row.reference}”"
                for row in self.rows[self.rows["outcome"] == DIFFERS].itertuples()
            ]
            counts = f"Verdicts: {verdicts[EQUAL]} of {verdicts.total()} agree"
            sentences.append("; ".join([counts, *differing]) + ".")
        return " ".join(sentences)


def reference_slices(reference: Path, study: str) -> list[Path]:
    """Return the study's slices in a collection of them, or in another run's `results` folder."""
    patterns = (f"{study}/*/{FILE_NAME}", f"{study}/slices/*/{FILE_NAME}")
    return sorted(path.parent for pattern in patterns for path in reference.glob(pattern))


def verify(summary: Summary, claims: Sequence[Claim], slices: Collection[Path]) -> Verification:
    """Return the run's scores, and its verdicts on these claims, beside the reference `slices`."""
    shared = [folder for folder in slices if folder.name in summary.provenance["slices"]]
    if not shared:
        return Verification(pd.DataFrame(columns=_COLUMNS))
    with TemporaryDirectory() as merged:
        merge_slices(shared, Path(merged))
        reference = Summary(Path(merged), code_folder=summary.code_folder)
        scores = _compared_scores(summary, reference)
        verdicts = _compared_verdicts(claims, summary, reference)
    parts = [part for part in (scores, _elsa_means(scores), verdicts) if len(part)]
    rows = pd.concat(parts, ignore_index=True) if parts else scores
    keys = [name for name in rows if name not in _COLUMNS and rows[name].notna().any()]
    return Verification(rows[[*_COLUMNS, *keys]])


def _test_scores(summary: Summary, metric: str) -> pd.DataFrame:
    """Return the test scores of all training runs; those by class only if they are `metric`."""
    try:
        scores = summary.view(training_run=None).rows("scores", split="test")
    except NoResults:
        return pd.DataFrame(columns=["method", "metric", "value"])
    return scores[~scores["metric"].isin(_BY_CLASS - {metric})]


def _compared_scores(summary: Summary, reference: Summary) -> pd.DataFrame:
    """Return each of the run's test scores beside the reference's, in points, with the outcome."""
    run_rows = _test_scores(summary, summary.study.metric)
    reference_rows = _test_scores(reference, summary.study.metric)
    # As one table, both have the same columns and types, so equal settings get one `fit` number.
    joined = pd.concat({"run": run_rows.astype(object), "reference": reference_rows.astype(object)})
    keys = [name for name in joined if name not in _NOT_KEYS]
    joined = joined.assign(fit=joined.groupby(keys, dropna=False, sort=False).ngroup())
    run_fits = joined[: len(run_rows)].drop_duplicates("fit")
    recorded = joined[len(run_rows) :].drop_duplicates("fit").set_index("fit")["value"]
    scores = run_fits[keys].assign(
        kind=SCORE,
        run=100 * run_fits["value"].astype(float),
        reference=100 * run_fits["fit"].map(recorded).astype(float),
        tolerance=[_tolerance(summary.study, method) for method in run_fits["method"]],
    )
    scores = _with_outcomes(scores)
    scores.loc[~run_fits["fit"].isin(recorded.index), "outcome"] = NEW
    return scores.reset_index(drop=True)


def _tolerance(study: Study, method: str) -> float:
    """Return by how many points one score of this method may differ from the reference's."""
    built_in = study.variants[method].of if method in study.variants else method
    return _ONE_ELSA_FIT if built_in.partition("_")[0] == "elsa" else _TOLERANCE


def _with_outcomes(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with their `difference` and `outcome`.

    A fit that failed in both runs is equal, and one that failed in only one is beyond tolerance.
    """
    difference = (rows["run"] - rows["reference"]).round(5)
    is_equal = (difference.abs() <= _ROUNDING) | (rows["run"].isna() & rows["reference"].isna())
    is_within = difference.abs() <= rows["tolerance"]
    outcome = np.select([is_equal, is_within], [EQUAL, WITHIN], BEYOND).astype(object)
    return rows.assign(difference=difference, outcome=outcome)


def _elsa_means(scores: pd.DataFrame) -> pd.DataFrame:
    """Return eLSA's mean scores, which are held to the tighter tolerance of other methods."""
    fits = scores[(scores["tolerance"] == _ONE_ELSA_FIT) & scores["difference"].notna()]
    if fits.empty:
        return fits
    groups = fits.groupby(["experiment", "method", "metric"], sort=False)
    means = groups[["run", "reference"]].mean()[groups.size() >= _FEWEST_IN_A_MEAN]
    return _with_outcomes(means.reset_index().assign(kind=MEAN, tolerance=_TOLERANCE))


def _compared_verdicts(
    claims: Sequence[Claim], summary: Summary, reference: Summary
) -> pd.DataFrame:
    """Return the verdicts on the claims that both runs test."""
    rows = []
    for claim in claims:
        run_verdict = judge(claim, summary).verdict
        if run_verdict == NOT_TESTED:
            continue
        reference_verdict = judge(claim, reference).verdict
        if reference_verdict != NOT_TESTED:
            outcome = EQUAL if run_verdict == reference_verdict else DIFFERS
            verdicts = {"run": run_verdict, "reference": reference_verdict}
            rows.append({"kind": VERDICT, "outcome": outcome, "claim": claim.id, **verdicts})
    return pd.DataFrame(rows)
