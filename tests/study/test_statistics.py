import numpy as np
import pytest
from scipy import stats

from inrush_core import Split
from inrush_core.study.statistics import corrected_t, critical_difference, holm, rank


def splits(repeats, folds=5, rows=50, same=False):
    made = []
    for repeat in range(repeats):
        order = np.random.default_rng(0 if same else repeat).permutation(rows).reshape(folds, -1)
        for fold, test in enumerate(order):
            made.append(Split(repeat, fold, np.setdiff1d(order, test), np.sort(test), 0))
    return made


def test_the_corrected_t_is_the_plain_t_with_nadeau_and_bengios_variance():
    differences = np.random.default_rng(0).normal(0.05, 0.1, 25)
    t = stats.ttest_1samp(differences, 0).statistic * np.sqrt((1 / 25) / (1 / 25 + 10 / 40))
    found = corrected_t(differences, splits(5))
    assert found.p == pytest.approx(2 * stats.t.sf(abs(t), 24))
    assert (found.low, found.high) == pytest.approx(
        stats.t.interval(0.95, 24, differences.mean(), differences.mean() / t)
    )


def test_repeating_the_same_test_sets_adds_no_certainty():
    once = np.array([0.1, 0.2, 0.0, 0.1, 0.3])
    repeated = corrected_t(np.tile(once, 20), splits(20, same=True))
    assert repeated.p == pytest.approx(corrected_t(once, splits(1)).p)
    assert corrected_t(once, splits(1)[:1] * 5).p is None


def test_folds_that_all_agree_claim_no_certainty():
    assert corrected_t(np.full(2, 0.04), splits(1, folds=2), step=0.04).p > 0.05
    tied = corrected_t(np.zeros(5), splits(1), step=0.1)
    assert tied.p == 1
    assert tied.low < 0 < tied.high


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_ranks_share_ties():
    scores = np.random.default_rng(0).integers(0, 4, (6, 7)) / 4
    assert rank(scores) == pytest.approx(stats.rankdata(-scores, axis=1))


def test_for_two_variants_the_critical_difference_is_the_sign_tests():
    assert critical_difference(2, 16) == pytest.approx(1.96 / 4, abs=1e-4)
