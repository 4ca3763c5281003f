from termwise.experiments.config.loading import load_study
from termwise.experiments.planning import plan_of
from termwise.reporting.targets import STATE, is_drawn, state_of


def test_a_folder_with_the_scores_of_a_later_run_is_not_the_drawn_study(tmp_path):
    plan = plan_of(load_study({"comparison": [{"tasks": ["CR"], "methods": ["nbsvm"]}]}))
    (tmp_path / "provenance.json").write_text('{"seed": 0}')
    (tmp_path / STATE).write_text(state_of(plan, tmp_path))
    assert is_drawn(plan, tmp_path)
    (tmp_path / "provenance.json").write_text('{"seed": 1}')
    assert not is_drawn(plan, tmp_path)
