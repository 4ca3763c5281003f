"""R4: whether methods stand in the same order in classification and in search."""

from math import nan, tanh

import numpy as np
import pandas as pd

from termwise.reporting.claims import Finding
from termwise.reporting.search import by_query
from termwise.reporting.summary import NoResults, Summary
from termwise.statistics.intervals import Estimate, Mean
from termwise.statistics.verdicts import above

FRESH = ("NPL", "TIME", "CYSTIC-FIBROSIS", "ACORD", "NQ-UTD", "WIKIQA", "COVID-QA", "PROOFWIKI")
AD_HOC = (*FRESH, "SCIFACT", "NFCORPUS", "MED")
_FEWEST_METHODS = 5


def both_orders(summary: Summary) -> pd.DataFrame:
    """Each method's mean accuracy in kNN, and its mean nDCG@10."""
    voted = summary.scores(experiment=[entry.name for entry in summary.study.comparison])
    accuracy = (
        100 * voted.pivot_table("value", "method", "task").mean(axis=1, skipna=False).dropna()
    )
    searched = dict.fromkeys(summary.rows("searches", task=AD_HOC)["method"])
    rows = {
        name: (
            accuracy[name],
            np.mean([by_query(summary, name, t, "ndcg_10").mean() for t in AD_HOC]),
        )
        for name in searched
        if name in accuracy
    }
    if len(rows) < _FEWEST_METHODS:
        raise NoResults("too few methods")
    return pd.DataFrame.from_dict(rows, "index", columns=["accuracy", "ndcg_10"])


def orders_agree(summary: Summary) -> Finding:
    both = both_orders(summary)
    tau = float(both.corr("kendall").iloc[0, 1])
    # Fieller, Hartley and Pearson (1957), on Fisher's scale.
    z = Mean(float(np.arctanh(np.clip(tau, -0.999, 0.999))), 0.437 / (len(both) - 4), np.inf)
    own = z.estimate()
    best = [summary.label(both[column].idxmax()) for column in both]
    detail = f"Of {len(both)} methods, {best[0]} classifies best, and {best[1]} searches best."
    return Finding(nan, False, Estimate(tau, tanh(own.low), tanh(own.high)), above(z), detail)
