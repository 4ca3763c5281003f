import pytest

from termwise import SearchIndex
from termwise.core.errors import InputError
from termwise.core.workflow_files import workflow_root
from termwise.experiments.config.loading import load_study
from termwise.methods.former_names import ANYWHERE, DELETED, REPLACEMENTS
from termwise.methods.registry import METHODS, resolve

GONE = REPLACEMENTS[ANYWHERE] | {name: instead for name, (_, instead) in DELETED.items()}


@pytest.mark.parametrize("name", GONE)
def test_a_name_that_went_away_is_refused_with_its_replacement(name):
    with pytest.raises(InputError, match=f"{name} .* {GONE[name]}"):
        resolve(name)


@pytest.mark.parametrize(("key", "task"), [("knn", "CR"), ("search", "MED")])
def test_a_name_that_would_mean_another_method_is_refused(key, task):
    for name, replacement in REPLACEMENTS[key].items():
        assert replacement in METHODS
        with pytest.raises(InputError, match=f"write {replacement}: {name} "):
            load_study({key: [{"tasks": [task], "methods": [name]}]})


def test_an_index_names_the_replacement():
    with pytest.raises(InputError, match="write bm25_stems"):
        SearchIndex.build(["a cat"], method="bm25")


def test_the_changelog_lists_every_former_name():
    changelog = (workflow_root() / "CHANGELOG.md").read_text(encoding="utf-8")
    listed = changelog.partition("### Method names")[2]
    names = [*DELETED, *(name for by_name in REPLACEMENTS.values() for name in by_name)]
    assert [name for name in names if f"`{name}`" not in listed] == []
