from pathlib import Path

import pytest

from termwise.core.errors import InputError
from termwise.core.imports import modules_used
from termwise.core.user_code import source_file
from termwise.core.workflow_files import workflow_root
from termwise.experiments.comparison import plan as comparison_plan
from termwise.experiments.config.loading import load_study
from termwise.experiments.planning import plan_study
from termwise.methods.registry import address_of

NBSVM = {"tasks": ["CR"], "methods": ["nbsvm"], "folds": 10}


def entered(*experiments):
    results = plan_study({"comparison": list(experiments)}).slices["CR"]
    return [columns["method"] for _, columns in results if columns]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"comparison": [NBSVM | {"methods": ["nbsmv"]}]}, "Did you mean 'nbsvm'"),
        ({"comparison": [NBSVM | {"methods": ["mean_vectors"]}]}, "needs the key `vectors`"),
        ({"comparison": [NBSVM | {"splits": 2}]}, "not both"),
        ({"comparison": [NBSVM | {"budget": 9, "per_class": 2}]}, "`budget`, not both"),
        ({"comparison": [NBSVM | {"budget": 0}]}, "needs `class_names: true`"),
        ({"comparison": [NBSVM | {"suggest": {}}]}, "`suggest` needs a `budget`"),
        ({"comparison": [NBSVM | {"class_names": True}]}, "needs `budget` or `per_class`"),
        ({"comparison": [NBSVM, NBSVM | {"budget": 9}]}, "another `budget` needs another `name`"),
        (
            {"comparison": [NBSVM | {"tasks": ["GOEMOTIONS"], "budget": 0, "class_names": True}]},
            "`class_names` gives one",
        ),
        ({"comparison": [NBSVM, NBSVM | {"folds": 5}]}, r"comparison\[1\].folds: must be 10"),
        (
            {"comparison": [NBSVM | {"name": "main"}], "linear": [{"tasks": ["CR"]}]},
            "already taken",
        ),
    ],
)
def test_a_fault_is_named(config, message):
    with pytest.raises(InputError, match=message):
        load_study(config)


def test_a_method_enters_a_task_once():
    assert entered(NBSVM, NBSVM | {"name": "again"}) == ["nbsvm"]


def test_all_methods_get_the_same_suggested_rows():
    few = NBSVM | {"methods": ["nbsvm", "wordsum"], "budget": 40}
    plan = plan_study({"comparison": [few, few | {"name": "picked", "suggest": {"rounds": 2}}]})
    keys = [Path(path).name.removesuffix(".json.gz") for path, _ in plan.slices["CR"]]
    sheets = [plan[key]["inputs"].get("suggested") for key in keys]
    assert sheets[:2] == [None, None] and sheets[2] == sheets[3] is not None


def test_only_an_optional_experiment_drops_what_is_not_installed(monkeypatch, capsys):
    monkeypatch.setattr(comparison_plan, "missing_packages", lambda method: method.needs.packages)
    both = NBSVM | {"methods": ["nbsvm", "minilm"]}
    assert entered(both) == ["nbsvm", "minilm"]
    assert entered(both | {"optional": True}) == ["nbsvm"]
    assert "minilm is left out" in capsys.readouterr().err


def test_a_methods_jobs_depend_on_neither_other_methods_nor_the_registry():
    used = modules_used(workflow_root() / "scripts" / "comparison.py")
    used |= modules_used(source_file(address_of("nbsvm")))
    assert not {"latent", "reporting"} & {module.parent.name for module in used}
    assert not {"registry.py", "training.py", "tfidf_svm.py"} & {module.name for module in used}
