import attrs
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_t
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.kernel_ridge import KernelRidge

from inrush_core import Rows
from inrush_plugins.learners import kernel_elm
from inrush_plugins.learners.discriminant import Discriminant
from inrush_plugins.learners.extra_trees import ExtraTrees
from inrush_plugins.learners.kernel_elm import KernelElm
from inrush_plugins.learners.scatter import row_weights, scaled


def blobs(count, seed=0, columns=4, apart=1.5):
    labels = np.arange(count) % 3
    noise = np.random.default_rng(seed).normal(size=(count, columns))
    return Rows.from_labels(noise + apart * np.eye(columns)[labels], labels)


def train(learner, rows):
    return learner.fit(rows, np.random.default_rng(0), None)


def accuracy(learner, rows, test):
    return (learner.predict(train(learner, rows), test.x).argmax(axis=1) == test.labels).mean()


def test_repeats_of_a_site_count_as_their_root():
    rows = Rows.from_labels(
        np.zeros((5, 1)), np.array([0, 0, 0, 0, 1]), groups=np.array([7] * 4 + [2])
    )
    for balance, ratio in [(0, 2), (1, 1)]:
        weights = row_weights(rows, balance)
        assert weights[:4].sum() / weights[4] == pytest.approx(ratio)


@pytest.mark.parametrize("learner", [Discriminant(), KernelElm()])
def test_units_and_constant_columns_change_nothing(learner):
    rows, new = blobs(31), blobs(20, 1).x
    padded = Rows.from_labels(np.c_[rows.x * [1e-4, 1, 1e5, 3] + 2, np.full(31, 0.1)], rows.labels)
    found = learner.predict(train(learner, padded), np.c_[new * [1e-4, 1, 1e5, 3] + 2, new[:, 0]])
    np.testing.assert_allclose(found, learner.predict(train(learner, rows), new), atol=1e-7)


def test_discriminant_is_bayes_rule_over_t_densities():
    rows, new = blobs(31), blobs(10, 1).x
    own = [rows.x[rows.labels == source] for source in range(3)]
    squares = [np.cov(each.T) * (len(each) - 1) for each in own]
    pooled = sum(squares) / 31
    pooled = 0.7 * pooled + 0.3 * np.diag(np.diag(pooled) + 0.02 * rows.x.var(axis=0))
    joint = [
        len(x) * multivariate_t(x.mean(axis=0), (s + 15 * pooled) / (len(x) + 14), df=8).pdf(new)
        for x, s in zip(own, squares, strict=True)
    ]
    found = Discriminant().predict(train(Discriminant(), rows), new)
    np.testing.assert_allclose(found.T, joint / np.sum(joint, axis=0))


def test_kernel_elm_is_weighted_kernel_ridge():
    rows, new, learner = blobs(40), blobs(10, 1).x, KernelElm(width=2.0, penalty=0.5)
    rows = attrs.evolve(rows, groups=np.minimum(np.arange(40), 30))
    state = train(learner, rows)
    x, width = scaled(state, rows.x), state["widths"][0]
    ridge = KernelRidge(alpha=0.5, kernel="precomputed")
    ridge.fit(np.exp(-cdist(x, x) / width), rows.targets - state["mean"], row_weights(rows, 0.5))
    expected = ridge.predict(np.exp(-cdist(scaled(state, new), x) / width)) + state["mean"]
    np.testing.assert_allclose(learner.predict(state, new), expected, atol=1e-3)


def test_left_out_site_errors_equal_refitting():
    rows, groups = blobs(20), np.random.default_rng(0).integers(8, size=20)
    kernel, error = np.exp(-cdist(rows.x, rows.x)), 0
    for site in set(groups):
        out = groups == site
        ridge = KernelRidge(alpha=0.3, kernel="precomputed")
        ridge.fit(kernel[~out][:, ~out], rows.targets[~out])
        error += ((ridge.predict(kernel[out][:, ~out]) - rows.targets[out]) ** 2).sum()
    sites = kernel_elm._sites_by_size(groups)
    assert kernel_elm._ridge(kernel, rows.targets, np.array([0.3]), sites)[1] == pytest.approx(
        error
    )


def test_repeat_samples_do_not_flatter_the_kernel():
    noise = blobs(45, apart=0).take(np.arange(45).repeat(4))
    noise = attrs.evolve(noise, x=noise.x + np.random.default_rng(1).normal(0, 0.01, noise.x.shape))
    unaware = attrs.evolve(noise, groups=np.arange(len(noise)))
    learner = KernelElm()
    assert learner.facts(train(learner, unaware))["penalty"] < 0.15
    assert learner.facts(train(learner, noise))["penalty"] > 1


def test_landmarks_give_nearly_the_exact_fit():
    rows, new = blobs(200), blobs(100, 1).x
    exact, most = (KernelElm(width=2.0, penalty=1.0, landmarks=n) for n in (200, 190))
    state = train(most, rows)
    assert len(state["landmarks"]) == 190
    assert np.abs(most.predict(state, new) - exact.predict(train(exact, rows), new)).mean() < 0.01


def test_full_trees_reproduce_their_training_rows():
    rows, learner = blobs(150, apart=0), ExtraTrees(trees=10, least_split=2)
    np.testing.assert_allclose(learner.predict(train(learner, rows), rows.x), rows.targets)


def test_plain_trees_agree_with_scikit_learn():
    rows, new = blobs(120), blobs(200, 1).x
    learner = ExtraTrees(trees=400, cuts=1, directions=0, balance=0.0)
    peer = ExtraTreesClassifier(400, max_features=1, min_samples_split=5, random_state=0)
    expected = peer.fit(rows.x, rows.labels).predict_proba(new)
    assert np.abs(learner.predict(train(learner, rows), new) - expected).mean() < 0.025


def test_oblique_cuts_find_a_slanted_boundary():
    def slanted(count, seed):
        rng, labels = np.random.default_rng(seed), np.arange(count) % 2
        x = rng.normal(0, 3, (count, 1)) + rng.normal(0, 0.2, (count, 2))
        return Rows.from_labels(x + labels[:, None] * [0.5, -0.5], labels)

    rows, test = slanted(30, 0), slanted(500, 1)
    assert (
        accuracy(ExtraTrees(), rows, test) > accuracy(ExtraTrees(directions=0), rows, test) + 0.05
    )


def test_rows_per_tree_caps_the_leaves():
    rows, learner = blobs(3000), ExtraTrees(trees=40, rows_per_tree=100)
    assert len(train(learner, rows)["leaf_shares"]) <= 40 * 100
    assert accuracy(learner, rows, blobs(500, 1)) > 0.7
