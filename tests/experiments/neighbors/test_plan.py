import pytest
import yaml

from termwise.core.errors import InputError
from termwise.core.workflow_files import workflow_root
from termwise.experiments.planning import plan_study

WORKFLOW = workflow_root() / "workflow"
EMBEDDINGS = [{"name": "own"}, {"name": "wiki", "corpus": "WIKIPEDIA"}]


def plan_of(**experiment):
    return plan_study({"embeddings": EMBEDDINGS, "knn": [{"tasks": ["CR"], **experiment}]})


def study(name, tmp_path, **changes):
    config = yaml.safe_load((WORKFLOW / "studies" / f"{name}.yaml").read_bytes())
    return plan_study(config | {"vectors": {"pretrained": str(tmp_path)}} | changes)


def files(plan, folder=""):
    return {path for results in plan.slices.values() for path, _ in results if folder in path}


def settings_at(plan, path):
    return plan[path.rpartition("/")[2].partition(".")[0]]


def test_a_further_split_keeps_the_jobs_of_the_others():
    two, three = (
        files(plan_of(methods=["scm_dense", "wmd_counts"], embedding="own", splits=n))
        for n in (2, 3)
    )
    assert two < three


def test_the_small_study_is_part_of_the_full_one(tmp_path):
    assert files(study("soft-cosine-small", tmp_path)) < files(study("soft-cosine", tmp_path))


def test_a_slice_alone_has_the_files_that_it_has_in_the_whole(tmp_path):
    whole = study("soft-cosine", tmp_path)
    assert len(whole.slices) == 8
    for name in ("20NEWS", "embeddings", "dimensions-1000"):
        assert study("soft-cosine", tmp_path, only=[name]).slices == {name: whole.slices[name]}


def test_lifting_the_cap_reruns_wmd_alone(tmp_path):
    capped, lifted = study("soft-cosine", tmp_path, wmd_cap=400), study("soft-cosine", tmp_path)
    assert files(lifted) - files(capped) == files(lifted, "/wmd/") != set()


def test_each_split_trains_its_own_embedding_and_vocabulary():
    plan = plan_of(methods=["scm_dense"], embedding="own", splits=2)
    jobs = [settings_at(plan, path) for path in files(plan, "/knn/")]
    assert sorted(job["seeds"] for job in jobs) == [[0], [1]]
    for job in jobs:
        embedding, words = (
            settings_at(plan, job["inputs"][n]) for n in ("embedding", "vocabulary")
        )
        assert [embedding["training"]["seed"]] == [words["seed"]] == job["seeds"]
        assert embedding["inputs"]["splits"] == job["inputs"]["splits"]


def test_splits_share_a_job_when_they_share_the_words():
    plan = plan_of(methods=["scm_ortho"], embedding="wiki", vocabulary="WIKIPEDIA", splits=2)
    (path,) = files(plan, "/knn/")
    assert settings_at(plan, path)["seeds"] == [0, 1]


@pytest.mark.parametrize(
    ("experiment", "message"),
    [
        ({"methods": ["wmd_counts"]}, "wmd_counts needs the key `embedding`"),
        ({"methods": ["scm_quant"], "quantized": "own"}, "own needs `bits: 1`"),
        ({"methods": ["nbsvm"]}, "nbsvm is no kNN method"),
        ({"embedding": "wikki"}, "wikki"),
        ({"analyses": ["all_pairs"]}, "all_pairs needs the method wmd_counts"),
        ({"analyses": ["words"]}, "do not come from the training part"),
    ],
)
def test_a_wrong_experiment_is_refused_before_any_job(experiment, message):
    with pytest.raises(InputError, match=message):
        plan_of(**experiment)


def test_a_retrained_method_alone_gets_further_runs_with_other_seeds():
    design = {"methods": ["identity", "scm_dense", "wmd_counts"], "embedding": "wiki", "splits": 1}
    once, thrice = plan_of(**design), plan_of(**design, retrained=["scm_dense"])
    added = [(path, own) for path, own in thrice.slices["CR"] if path not in files(once)]
    assert [(own["method"], own["training_run"]) for _, own in added] == [
        ("scm_dense", 1),
        ("scm_dense", 2),
    ]
    embeddings = [settings_at(thrice, path)["inputs"]["embedding"] for path, _ in added]
    assert [settings_at(thrice, path)["training"]["seed"] for path in embeddings] == [1, 2]
    with pytest.raises(InputError, match="retrained: identity is not"):
        plan_of(**design, retrained=["identity"])
