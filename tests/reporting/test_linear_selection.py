import pandas as pd

from termwise.experiments.frames import write_frame
from termwise.experiments.provenance import save_provenance
from termwise.reporting.linear.selection import chosen, means
from termwise.reporting.summary import Summary


def summary_of(folder, fits):
    """`fits` are (seed, C, validation accuracy, test accuracy)."""
    rows = [
        {"task": "t", "scheme": "none", "dim": None, "seed": seed, "C": C}
        | {"split": split, "metric": "accuracy", "value": value, "status": "ok"}
        for seed, C, *values in fits
        for split, value in zip(("valid", "test"), values, strict=True)
    ]
    write_frame(folder / "scores.csv", pd.DataFrame(rows))
    save_provenance(folder, {"config": {}})
    return Summary(folder)


def test_validation_chooses_per_split_and_the_first_wins_ties(tmp_path):
    fits = [(0, 1, 0.5, 1.0), (0, 10, 0.75, 0.25), (1, 1, 0.5, 0.5), (1, 10, 0.5, 1.0)]
    assert list(chosen(summary_of(tmp_path, fits))) == [25, 50]


def test_a_failed_fit_loses_the_choice_or_spoils_the_mean(tmp_path):
    fits = [(0, 1, None, None), (0, 10, 0.25, 0.5), (1, 1, 0.5, 0.5), (1, 10, 0.5, 0.5)]
    summary = summary_of(tmp_path, fits)
    assert list(means(chosen(summary))) == [50]
    assert means(chosen(summary, C=1)).isna().all()
