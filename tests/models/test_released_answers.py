"""Release 0.1.0 fitted these models on made-up tickets, and gave these answers. Never redo them."""

import json
from pathlib import Path

import numpy as np
import pytest

from termwise import load_model
from termwise.cli.main import main

FIXTURES = Path(__file__).parent / "fixtures"
ANSWERS = json.loads((FIXTURES / "answers-2.json").read_text(encoding="utf-8"))
TEXTS = ANSWERS.pop("texts")


@pytest.mark.parametrize("name", ANSWERS)
def test_a_released_model_answers_as_it_did(name, tmp_path, capsys):
    path, released = FIXTURES / f"{name}.zip", ANSWERS[name]
    model = load_model(path)
    np.testing.assert_allclose(model.predict_proba(TEXTS), released["probabilities"], atol=1e-6)
    assert model.explain(TEXTS) == released["words"]
    assert list(model.predict(TEXTS)) == released["predictions"]
    model._until_compiled = 0
    np.testing.assert_allclose(model.predict_proba(TEXTS), released["probabilities"], atol=1e-6)

    (tmp_path / "new.txt").write_text("\n".join(TEXTS), encoding="utf-8")
    assert main(["predict", str(path), str(tmp_path / "new.txt"), "--jsonl"]) == 0
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    assert [row["prediction"] for row in rows] == released["predictions"]


def test_an_evaluation_keeps_every_released_key_and_figure(capsys):
    def rounded(text):
        return json.loads(text, parse_float=lambda number: round(float(number), 6))

    released = rounded((FIXTURES / "evaluation-1.json").read_text(encoding="utf-8"))
    assert (released["format"], released.pop("version")) == ("evaluation", 1)
    files = [str(FIXTURES / name) for name in ("wordsum-threshold-2.zip", "tickets.csv")]
    assert main(["evaluate", *files, "--json"]) == 0
    evaluation = rounded(capsys.readouterr().out)
    assert {key: evaluation[key] for key in released} == released
    assert (evaluation["version"], evaluation["seen"]) == (2, None)
    assert main(["evaluate", *files]) == 0
    assert "no record of its training texts" in capsys.readouterr().out
