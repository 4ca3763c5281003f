"""Simulated studies, in which the truth is known."""

import numpy as np
import pytest
from scipy import stats

from termwise.statistics.intervals import Mean, over_documents, over_repeats, sample_mean
from termwise.statistics.verdicts import above, below, every, some, support_only

STUDIES = 1000
# The stated 2.5%, and two standard errors of its measurement.
MOST_WRONG = 0.025 + 2 * (0.025 * 0.975 / STUDIES) ** 0.5
DOCUMENTS, DISAGREEMENT = 6000, 0.06


def answers(points, random):
    """How many documents of a new dataset only the first method gets right, or only the second."""
    first, second = (DISAGREEMENT + points / 100) / 2, (DISAGREEMENT - points / 100) / 2
    return random.multinomial(DOCUMENTS, [first, second, 1 - DISAGREEMENT])


def on_splits(points, random, splits=10):
    tested = random.multivariate_hypergeometric(answers(points, random), DOCUMENTS // 10, splits)
    return sample_mean(1000 * (tested[:, 0] - tested[:, 1]) / DOCUMENTS, 1 / 8)


def rates(study):
    random = np.random.default_rng(0)
    found = [study(random) for _ in range(STUDIES)]
    supported, contradicted = np.transpose([(e.supports(1), e.contradicts(1)) for e in found])
    assert not (supported & contradicted).any()
    return supported.mean(), contradicted.mean()


@pytest.mark.parametrize("splits", [3, 10])
@pytest.mark.parametrize("published", [0.52, 0.85, 1.11])
def test_a_true_gain_is_hardly_ever_contradicted(published, splits):
    supported, contradicted = rates(lambda random: above(on_splits(published, random, splits)))
    assert contradicted <= MOST_WRONG / 3 and supported > 2 * MOST_WRONG


@pytest.mark.parametrize("splits", [3, 10])
def test_no_effect_is_rarely_taken_for_one(splits):
    assert max(rates(lambda random: above(on_splits(0, random, splits)))) <= MOST_WRONG


@pytest.mark.parametrize(
    ("combine", "effects", "wrong"),
    [
        (every, [0.52] * 6, [1]),
        (every, [0.85] * 9, [1]),
        (every, [0] * 9, [0, 1]),
        # The worst case for support without a correction: all gains are clear but the absent one.
        (every, [5] * 8 + [0], [0, 1]),
        (some, [0] * 3, [0, 1]),
        (some, [-5, -5, 0], [0, 1]),
    ],
)
def test_claims_about_several_gains_keep_the_rate(combine, effects, wrong):
    found = rates(lambda random: combine(*(above(on_splits(e, random)) for e in effects)))
    assert all(found[side] <= MOST_WRONG for side in wrong)


def test_an_interval_that_ignores_training_runs_would_mislead():
    def runs(random):
        shared = random.normal(0, 0.3)
        return [Mean(shared + random.normal(0, 0.4), 0.3**2, 999) for _ in range(3)]

    assert max(rates(lambda random: above(over_repeats(runs(random))))) <= MOST_WRONG
    assert min(rates(lambda random: above(runs(random)[0]))) > 2 * MOST_WRONG


def test_less_evidence_never_decides_what_more_left_open():
    random = np.random.default_rng(0)
    for values, variances in zip(
        random.normal(size=(200, 3)), random.random((200, 3)) ** 3, strict=True
    ):
        decided = []
        for widening in (1, 2, 10):
            a, b, c = (Mean(v, widening * s, 9) for v, s in zip(values, variances, strict=True))
            rules = (
                above(a),
                every(above(a), below(b, 0.5)),
                some(every(above(a), above(b)), above(c)),
            )
            decided.append([(rule.supports(1), rule.contradicts(1)) for rule in rules])
        assert (np.diff(np.array(decided, int), axis=0) <= 0).all()


def test_only_the_side_that_one_part_can_decide_is_corrected():
    just_above, clear = Mean(2.1, 1, 1e6), Mean(9, 1, 1e6)
    assert every(above(just_above), above(clear)).supports(1)
    assert below(just_above).contradicts(1)
    assert not every(below(just_above), above(clear)).contradicts(1)
    assert not support_only(below(clear)).contradicts(1)


def test_the_delta_method_agrees_with_students_interval_and_with_a_bootstrap():
    random = np.random.default_rng(0)
    wrong = 100.0 * (random.random((3000, 1)) + 0.2 * random.random((3000, 2)) < [0.4, 0.3])
    paired = over_documents([wrong], np.subtract).estimate()
    assert (paired.low, paired.high) == pytest.approx(
        stats.ttest_rel(*wrong.T).confidence_interval()
    )
    ratio = over_documents([wrong], np.divide).estimate()
    expected = stats.bootstrap(
        wrong.T,
        lambda a, b: a.mean() / b.mean(),
        n_resamples=2000,
        paired=True,
        method="percentile",
        rng=0,
    ).confidence_interval
    assert (ratio.low, ratio.high) == pytest.approx(expected, abs=0.015)
