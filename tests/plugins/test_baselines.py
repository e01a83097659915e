import numpy as np
import pytest
from scipy.special import softmax

from inrush_core import DataError, Rows
from inrush_plugins.learners.knn import Knn
from inrush_plugins.learners.lda import Lda


def probabilities(learner, rows, x):
    return learner.predict(learner.fit(rows, np.random.default_rng(0), None), x)


@pytest.mark.parametrize("counts", [[30, 6], [20, 5, 9]])
def test_equal_priors_take_the_sample_counts_out_of_lda(counts):
    labels = np.repeat(np.arange(len(counts)), counts)
    x = np.random.default_rng(0).normal(size=(len(labels), 2)) + labels[:, None]
    rows = Rows.from_labels(x, labels)
    expected = softmax(np.log(probabilities(Lda(), rows, x) / counts), axis=1)
    assert probabilities(Lda(priors="equal"), rows, x) == pytest.approx(expected)


def test_lda_refuses_sources_without_spread():
    rows = Rows.from_labels(np.eye(2)[[0, 0, 1]], np.array([0, 0, 1]))
    with pytest.raises(DataError, match="two different samples"):
        probabilities(Lda(), rows, rows.x)


def test_knn_with_fewer_rows_than_neighbors_lets_all_vote():
    rows = Rows.from_labels(np.array([[0.0], [3.0], [5.0]]), np.array([0, 1, 1]))
    votes = np.array([1, 1 / 2 + 1 / 4])
    assert probabilities(Knn(), rows, np.array([[1.0]]))[0] == pytest.approx(votes / votes.sum())
