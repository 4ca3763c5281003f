import dataclasses
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.weighting.schemes import THESIS_SCHEMES, fit_weighting
from termwise.datasets.splits import Splits, stratified_split
from termwise.experiments.config.experiments import Linear
from termwise.experiments.config.loading import load_study
from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import TaskData
from termwise.experiments.linear import epochs
from termwise.experiments.linear.driver import run_method, run_weighted
from termwise.experiments.linear.epochs import run_epochs
from termwise.experiments.linear.grids import shares_of
from termwise.experiments.linear.probes import (
    LearnedModel,
    LearnedWeights,
    dimensions_by_gensim,
    effect,
    exact_spectrum,
    stability,
)
from termwise.experiments.linear.trained_vectors import (
    load_trained_vectors,
    save_trained_vectors,
    train_vectors,
)
from termwise.experiments.linear.weighted_splits import load_weighted, save_weighted
from termwise.experiments.linear.weighting import weight_splits
from termwise.experiments.results import Results
from termwise.methods.registry import resolve
from termwise.studies.published import published
from termwise.text.corpus import tokenize
from termwise.text.documents import Documents

DEFAULTS = load_study({"linear": [{"tasks": ["CR"]}]}).linear[0]
SETTINGS = dict(DEFAULTS)
SETTINGS |= {"scheme": "tfig", "method": "elsa", "dim": 5, "dims": [5]}


def runner(driver, name=None):
    def run(data, settings, folder=None):
        method = resolve(name or settings["method"])
        keys = {key: value for key, value in settings.items() if key in Linear.model_fields}
        (share,) = shares_of(method, DEFAULTS.model_copy(update=keys))
        job = settings | ({"grid": share.grid} if share.grid else {})
        return driver(method.but(**share.attributes), data, job, FitStore(folder))

    return run


run_bow, run_lsa = runner(run_weighted, "bow"), runner(run_weighted, "lsa")
run_elsa, run_other = runner(run_epochs), runner(run_method)


def splits_of(corpus, count):
    by_seed = {seed: stratified_split(corpus.labels, seed) for seed in range(count)}
    return Splits(corpus.classes, corpus.labels, by_seed)


def accuracies(results, **where):
    rows = pd.DataFrame(results.tables["scores"])
    for column, value in ({"split": "test", "metric": "accuracy"} | where).items():
        rows = rows[rows[column] == value]
    return rows["value"].to_numpy()


@pytest.fixture(scope="module")
def corpus():
    random, documents = np.random.default_rng(0), Documents()
    for i in range(200):
        words = [f"w{n}" for n in random.integers(8 * (i % 2), 30 + 8 * (i % 2), 6)]
        documents.add(" ".join([*words, f"only{i}"]), "ab"[i % 2])
    return tokenize(documents, str.split)


def test_held_out_rows_choose_neither_words_nor_weights(corpus):
    splits = splits_of(corpus, 1)
    train = splits.by_seed[0]["train"]
    flipped = np.where(np.isin(np.arange(200), train), splits.labels, 1 - splits.labels)
    (one,) = weight_splits(corpus, splits, SETTINGS)
    (other,) = weight_splits(corpus, dataclasses.replace(splits, labels=flipped), SETTINGS)
    assert (one.matrix != other.matrix).nnz == 0
    assert {term for term in one.terms() if "only" in term} == {f"only{i}" for i in train}


def test_test_labels_do_not_steer_elsa(corpus):
    (split,) = weight_splits(corpus, splits_of(corpus, 1), SETTINGS)
    flipped = np.where(np.arange(200) < split.bounds[2], split.labels, 1 - split.labels)
    one, other = (
        run_elsa([s], SETTINGS) for s in (split, dataclasses.replace(split, labels=flipped))
    )
    assert one.tables["word_weights"] == other.tables["word_weights"]
    assert accuracies(one) == pytest.approx(1 - accuracies(other))


def test_elsa_starts_from_the_lsa_baseline_and_reports_both_protocols(corpus):
    weighted = weight_splits(corpus, splits_of(corpus, 1), SETTINGS)
    elsa = run_elsa(weighted, SETTINGS)
    curve = [row["test_accuracy"] for row in elsa.tables["curves"]]
    assert curve[0] == accuracies(run_lsa(weighted, SETTINGS))[0]
    assert accuracies(elsa, protocol="fair") == pytest.approx([curve[-1]])
    assert accuracies(elsa, protocol="original") == pytest.approx([np.mean(curve[-10:])])


@pytest.mark.parametrize("change", [{"solver": "gensim"}, {"unlabelled": True}])
def test_the_stochastic_algorithm_starts_from_the_experiments_own_lsa(corpus, change):
    usual = SETTINGS | {"labelled_share": 0.5, "max_epochs": 0}
    weighted = weight_splits(corpus, splits_of(corpus, 1), usual)
    stochastic = {"method": "elsa_stochastic", "classifier_rates": [0.01]}
    loss, expected, unchanged = (
        run_elsa(weighted, usual | more).tables["curves"][0]["train_loss"]
        for more in (change | stochastic, change, stochastic)
    )
    assert loss == pytest.approx(expected, rel=1e-5)
    assert loss != unchanged


def test_a_settings_result_ignores_its_neighbours_in_the_grid(corpus):
    weighted = weight_splits(corpus, splits_of(corpus, 1), SETTINGS)
    among = run_elsa(weighted, SETTINGS | {"C": [9.0, 1.0], "learning_rates": [1e30, 0.1]})
    alone = run_elsa(weighted, SETTINGS).tables["word_weights"]
    assert [row for row in among.tables["word_weights"] if row["C"] == 1] == alone
    statuses = {(row["learning_rate"], row["status"]) for row in among.tables["scores"]}
    assert statuses == {(1e30, "failed"), (0.1, "ok")}


def test_bigrams_and_unlabelled_rows(corpus):
    settings = SETTINGS | {"terms": "bigrams", "labelled_share": 0.25}
    (split,) = weight_splits(corpus, splits_of(corpus, 1), settings)
    assert all(len(term.split()) == 2 for term in split.terms())
    assert (list(split.bounds), split.training(True).unlabelled.shape[0]) == ([0, 40, 60, 80], 120)


def test_probes(corpus):
    (split,) = weight_splits(corpus, splits_of(corpus, 1), SETTINGS)
    weights = np.linspace(0.5, 2, len(split.term_ids))
    fit = LearnedModel(split, weights, np.zeros((len(weights), 1)), np.ones(1))
    same, opposite = stability(fit, fit), stability(fit, dataclasses.replace(fit, weights=-weights))
    assert (same["top_overlap"], same["rank_correlation"]) == pytest.approx((10, 1))
    assert (opposite["top_overlap"], opposite["rank_correlation"]) == pytest.approx((0, -1))
    assert effect(fit, 0) == {"weight": 0.5, "learned": 0.5, "reset": 0.5, "removed": 0.5}
    M = split.parts()["train"][0]
    expected = np.linalg.svd(M.toarray() * weights, compute_uv=False)
    assert exact_spectrum(M, weights)[:20] == pytest.approx(expected[:20])


def test_gensim_drops_the_directions_that_weights_make_faint(corpus):
    (split,) = weight_splits(corpus, splits_of(corpus, 1), SETTINGS | {"scheme": "none"})
    even = np.ones(split.matrix.shape[1])
    three_words = np.where(np.isin(split.terms(), ["w10", "w11", "w12"]), 1, 1e-9)
    assert dimensions_by_gensim(LearnedWeights(split, even), 20) == 20
    assert dimensions_by_gensim(LearnedWeights(split, three_words), 20) == 3


def test_tfgr_shares_the_fits_of_tfig_and_adds_no_cost(corpus, tmp_path, monkeypatch):
    splits = splits_of(corpus, 1)
    (gain,), (ratio,) = (
        weight_splits(corpus, splits, SETTINGS | {"scheme": name}) for name in ("tfig", "tfgr")
    )
    counts, labels = corpus.counts()[splits.by_seed[0]["train"]], gain.parts()["train"][1]
    counts = counts[:, ratio.term_ids]
    by_definition = fit_weighting("tfgr", counts, labels).weigh(counts)
    assert abs(ratio.parts()["train"][0] - by_definition).max() < 1e-12

    monkeypatch.setattr(FitStore, "reused_seconds", 0.0)
    store = FitStore(tmp_path)
    store.save(gain.key(), Results(), seconds=5)
    assert store.load(ratio.key()) is not None and FitStore.reused_seconds == 0
    FitStore(tmp_path).load(ratio.key())
    assert FitStore.reused_seconds == 5


def test_mean_vectors_with_svc_equal_scikit_learns_pipeline(corpus):
    vectors = np.random.default_rng(0).normal(size=(len(corpus.terms), 12)).astype(np.float32)
    splits = splits_of(corpus, 1)
    settings = SETTINGS | {"method": "pretrained", "embedding": "e", "classifiers": ["svc"]}
    results = run_other(TaskData(corpus, splits, Embedding(corpus.terms, vectors)), settings)
    train, test, y = splits.by_seed[0]["train"], splits.by_seed[0]["test"], corpus.labels
    X = corpus.counts() @ vectors / 7
    X = StandardScaler().fit(X[train]).transform(X)
    assert accuracies(results) == [
        SVC(gamma="auto").fit(X[train], y[train]).score(X[test], y[test])
    ]


def test_fair_word2vec_never_sees_held_out_text(corpus):
    splits = splits_of(corpus, 1)
    in_test = np.repeat(np.isin(np.arange(200), splits.by_seed[0]["test"]), 7)
    changed = dataclasses.replace(corpus, tokens=np.where(in_test, 0, corpus.tokens))
    settings = SETTINGS | {"method": "word2vec"}
    one, other = (run_other(TaskData(text, splits), settings) for text in (corpus, changed))
    assert accuracies(one, split="train") == accuracies(other, split="train")


@pytest.mark.parametrize("transductive", [False, True])
def test_stored_word2vec_knows_test_words_only_if_transductive(corpus, tmp_path, transductive):
    splits = splits_of(corpus, 1)
    settings = {"dim": 5, "epochs": [5], "transductive": transductive}
    save_trained_vectors(tmp_path / "vectors.npz", train_vectors(corpus, splits, settings))
    (trained,) = load_trained_vectors(tmp_path / "vectors.npz")
    assert (f"only{splits.by_seed[0]['test'][0]}" in trained.embedding.words) == transductive
    if not transductive:
        job = TaskData(corpus, splits), SETTINGS | {"method": "word2vec"}
        from_file = runner(partial(run_method, trained=[trained]))(*job)
        assert from_file.tables["scores"] == run_other(*job).tables["scores"]


def test_stored_weighted_splits_are_the_same(corpus, tmp_path):
    weighted = weight_splits(corpus, splits_of(corpus, 2), SETTINGS)
    save_weighted(tmp_path / "weighted.npz", {"tfig": weighted})
    stored = load_weighted(tmp_path / "weighted.npz")["tfig"]
    assert [split.key() for split in stored] == [split.key() for split in weighted]


def test_cr_baselines_are_near_the_authors(real_corpus):
    corpus = real_corpus("CR")
    authors = published("thesis", "elsa_author_results").query("task == 'CR' and split == 'test'")
    gaps = []
    for scheme in THESIS_SCHEMES:
        settings = SETTINGS | {"scheme": scheme, "dims": [200]}
        weighted = weight_splits(corpus, splits_of(corpus, 5), settings)
        theirs = authors[(authors["scheme"] == scheme) & ~(authors["dim"] > 200)]
        for model, run in (("bow", run_bow), ("lsa", run_lsa)):
            value = theirs.loc[theirs["model"] == model, "value"].item()
            gaps.append(abs(accuracies(run(weighted, settings)).mean() - value))
    # CR has the smallest test parts: two means of five splits differ by about 1.3 points.
    assert np.mean(gaps) < 0.02


def test_elsa_gains_four_points_on_mr(real_corpus):
    settings = SETTINGS | {"scheme": "tfidf", "dim": 200, "dims": [200], "record": []}
    weighted = weight_splits(real_corpus("MR"), splits_of(real_corpus("MR"), 2), settings)
    elsa = accuracies(run_elsa(weighted, settings), protocol="original")
    assert np.mean(elsa - accuracies(run_lsa(weighted, settings))) > 0.04


def test_wordsum_learns_from_the_training_labels_alone(corpus):
    splits = splits_of(corpus, 1)
    (before,) = accuracies(run_other(TaskData(corpus, splits), {"method": "wordsum"}))
    labels = splits.labels.copy()
    labels[splits.by_seed[0]["test"]] ^= 1
    flipped = TaskData(dataclasses.replace(corpus, labels=labels), splits)
    assert before > 0.75
    assert accuracies(run_other(flipped, {"method": "wordsum"})) == pytest.approx(1 - before)


def test_a_further_seed_or_rate_trains_only_what_is_new(corpus, tmp_path, monkeypatch):
    trained, train = [], epochs.train
    monkeypatch.setattr(epochs, "train", lambda *a, **k: trained.append(k) or train(*a, **k))
    settings = SETTINGS | {"max_epochs": 2, "record": ["weights", "stability"]}
    for seeds, rates, new in (2, [0.1], 2), (3, [0.1], 1), (3, [0.3, 0.1], 3), (3, [0.1, 0.3], 0):
        trained.clear()
        job = (
            weight_splits(corpus, splits_of(corpus, seeds), settings),
            settings | {"learning_rates": rates},
        )
        stored = run_elsa(*job, tmp_path).tables
        assert len(trained) == new
    fresh = run_elsa(*job).tables
    assert all(stored[name] == fresh[name] for name in ("scores", "word_weights", "stability"))
    job[0][0].matrix.data[0] += 1
    trained.clear()
    run_elsa(*job, tmp_path)
    assert len(trained) == 2


@pytest.mark.parametrize("run", [run_lsa, run_elsa])
def test_the_stored_predictions_give_the_test_score(run, corpus):
    settings = SETTINGS | {"max_epochs": 3}
    results = run(weight_splits(corpus, splits_of(corpus, 2), settings), settings)
    scores = accuracies(results, **({"protocol": "fair"} if run is run_elsa else {}))
    marks = [row["predicted"].split() for row in results.tables["predictions"]]
    assert [np.mean(np.equal(row, ".")) for row in marks] == pytest.approx(scores)
