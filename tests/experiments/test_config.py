from pathlib import Path

import pytest
import yaml

from termwise.core.errors import InputError
from termwise.core.imports import modules_used
from termwise.core.workflow_files import workflow_root
from termwise.experiments.config.checks import check_sample
from termwise.experiments.config.loading import load_study
from termwise.experiments.config.study import Study
from termwise.experiments.planning import plan_study


def linear(**experiment):
    return {"linear": [{"tasks": ["CR"], **experiment}]}


def paths(config):
    return {path for results in plan_study(config).slices.values() for path, _ in results}


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"sed": 1}, ["unknown key 'sed'", "Did you mean 'seed'", "mirror"]),
        (linear(scheme=["none"]), ["linear[0]: unknown key 'scheme'", "'schemes'"]),
        (linear(schemes=["tfidff"]), ["linear[0].schemes[0]", "scheme 'tfidff'", "tfchi2"]),
        (linear(tasks=["mr"]), ["unknown dataset 'mr'", "Did you mean 'MR'", "TREC-NUM"]),
        (linear(methods=["esla"]), ["unknown method 'esla'", "bow"]),
        (linear(dims=[0]), ["linear[0].dims[0]", "minimum"]),
        (linear(C=[float("nan")]), ["linear[0].C[0]"]),
        (linear(methods=["pretrained"]), ["needs the key `vectors`"]),
        ({"checksums": {"cr/custrev.poss": "0"}}, ["unknown file", "cr/custrev.pos"]),
        (linear(splits=True), ["linear[0].splits: expected a number, not true"]),
        (linear(splits="many"), ["linear[0].splits: should be a valid integer", "'many'"]),
        (linear(protocol="fiar"), ["linear[0].protocol", "Did you mean 'fair'"]),
        (linear(C=[1, 1.0]), ["linear[0].C: 1.0 is listed twice"]),
        (linear(methods=[]), ["linear[0].methods: list at least one"]),
        ({"linear": [{}]}, ["linear[0].tasks: this key is required"]),
        ({"linear": ["CR"]}, ["linear[0]: expected a mapping"]),
        ({"contest": [{"tasks": ["CR"]}]}, ["write `comparison`", "folds"]),
        ({"variants": {"bow": {"of": "lsa"}}}, ["'bow' is already taken"]),
        ({"variants": {"x": {"of": "lsa", "settings": {"din": 1}}}}, ["variants.x", "'dim'"]),
        ({"study": "../up"}, ["not a valid name"]),
        ({"study": "reference"}, ["study"]),
        ({"datasets": [{"name": "MR", "path": "x"}]}, ["'MR' is already taken"]),
        ({"sample": [{"metod": "bow"}]}, ["sample[0]: unknown column 'metod'", "mean 'method'"]),
        ({"mirror": "nowhere"}, ["nowhere is not a folder"]),
        ({"linear": []}, ["no experiment"]),
        (linear() | {"only": "MR"}, ["unknown slice 'MR'", "CR"]),
    ],
)
def test_a_fault_is_named_with_the_valid_choices(config, words):
    with pytest.raises(InputError) as error:
        plan_study(config)
    for word in words:
        assert word in str(error.value)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"method": ["bow", "esla"]}, "unknown method 'esla'. Did you mean 'elsa'"),
        ({"task": "cr"}, "unknown task 'cr'. Did you mean 'CR'"),
        ({"experiment": "mian"}, "unknown experiment 'mian'"),
        ({"dim": 20}, "unknown dim 20"),
    ],
)
def test_a_sample_and_a_claim_choose_only_what_the_study_runs(choice, message):
    study = load_study(linear() | {"sample": [{"dim": 200}, choice]})
    with pytest.raises(InputError, match=rf"sample\[1\]: {message}"):
        check_sample(study)
    claim = {"id": "M1", "text": "It is so.", "test": "statistics:mean", "reads": choice}
    with pytest.raises(InputError, match=rf"claims\[0\] \(M1\): {message}"):
        load_study(linear() | {"claims": [claim]})


def test_a_setting_amends_the_default_study_and_an_experiment_replaces_it():
    assert load_study({"seed": 5}).linear[0].tasks == ["ROTTEN"]
    assert load_study(linear()).knn == []


def test_a_column_may_be_given_by_its_number():
    study = load_study({"datasets": [{"name": "own", "path": "a.csv", "text": 1, "label": 2}]})
    assert (study.datasets[0].text, study.datasets[0].label) == (["1"], ["2"])


def test_a_file_is_looked_for_in_the_working_folder_and_then_beside_the_study(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("paper").mkdir()
    for name in ("a.csv", "paper/a.csv", "paper/b.csv"):
        Path(name).touch()
    Path("paper/mine.py").write_text("from termwise import Method\nmodel = Method()")
    config = linear(methods=["mine.py:model"])
    config["datasets"] = [{"name": "own", "path": "a.csv", "test": "b.csv"}]
    study = load_study(config, ["paper/study.yaml"])
    assert (study.datasets[0].path, study.datasets[0].test) == ("a.csv", "paper/b.csv")
    assert study.code_folder == "paper"


def test_recorded_settings_open_as_the_same_experiments():
    study = load_study({})
    assert list(Study.from_portable(study.portable()).experiments()) == list(study.experiments())


def test_spellings_of_one_value_share_their_cached_files():
    typed = linear(C=[1.0, 0.0001], dims=[200], stop_rule=False)
    assert paths(typed) == paths(linear(C=["1", "1e-4"], dims="200", stop_rule="false"))


def test_paths_hold_the_parameters_that_matter_and_no_others():
    before = paths(linear())
    assert before == paths(linear(name="other", protocol="original") | {"study": "other"})
    assert {path.split("/")[2] for path in before - paths(linear(learning_rates=[1]))} == {"elsa"}
    assert not before & paths(linear() | {"seed": 1})


@pytest.mark.parametrize("study", sorted(workflow_root().glob("workflow/studies/*.yaml")), ids=str)
def test_the_shipped_studies_are_valid(study):
    loaded = load_study(yaml.safe_load(study.read_bytes()), [study])
    assert loaded.study == study.stem
    check_sample(loaded)


def test_no_experiment_depends_on_reporting_code():
    reporting = {"tables", "figures", "claims", "report", "redraw_study", "draw", "verify"}
    for script in workflow_root().glob("scripts/*.py"):
        packages = {module.parent.name for module in modules_used(script)}
        assert ("reporting" in packages) == (script.stem in reporting), script


def test_built_in_datasets_do_not_depend_on_the_readers_of_users_files():
    used = modules_used(workflow_root() / "scripts" / "tokenize_dataset.py")
    assert "user_files" not in {module.parent.name for module in used}


def test_the_conda_environment_agrees_with_the_pins():
    envs = workflow_root() / "envs"
    wanted = yaml.safe_load((envs / "termwise.yaml").read_bytes())["dependencies"][-1]["pip"]
    assert set(wanted) <= set((envs / "pins.txt").read_text().splitlines())
