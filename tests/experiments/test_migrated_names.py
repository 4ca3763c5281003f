from termwise.experiments.migration.names import update_names


def migrated(**methods_by_kind):
    config = {
        kind: [{"name": kind, "tasks": ["CR"], "methods": methods}]
        for kind, methods in methods_by_kind.items()
    }
    rows = [
        {"experiment": kind, "task": "CR", "method": method}
        for kind, methods in methods_by_kind.items()
        for method in methods
    ]
    update_names(config, {"scores": rows})
    listed = [method for kind in methods_by_kind for method in config[kind][0]["methods"]]
    assert [row["method"] for row in rows] == listed
    return listed, config.get("labels", {})


def test_a_name_is_read_as_its_key_meant_it():
    names, labels = migrated(linear=["bow"], knn=["bow", "scm", "fit_scm"], contest=["bow"])
    assert names == ["bow", "cosine_counts", "scm_dense", "scm", "bow_tfidf"] and not labels


def test_a_deleted_method_stays_apart_from_todays():
    names, labels = migrated(linear=["wordsum", "fit_wordsum", "bow", "fit_bow"])
    assert names == ["wordsum_first", "wordsum", "bow", "fit_bow"]
    assert labels == {"wordsum_first": "wordsum, first recipe", "fit_bow": "BOW, with its own grid"}


def test_a_method_that_ran_under_two_names_counts_once():
    assert migrated(comparison=["wordsum", "fit_wordsum"])[0] == ["wordsum"]
