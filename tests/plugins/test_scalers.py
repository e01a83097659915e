import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from inrush_core import Rows
from inrush_plugins.preprocessors.minmax import MinMax
from inrush_plugins.preprocessors.pca import Pca
from inrush_plugins.preprocessors.standardize import Standardize

RNG = np.random.default_rng(0)
TRAIN, NEW = RNG.normal(size=(30, 5)) * [9, 5, 3, 1, 0.5], 20 * RNG.normal(size=(8, 5))


def transformed(plugin, train, new):
    return plugin.transform(
        plugin.fit(Rows.from_labels(train, np.arange(len(train)) % 2), RNG), new
    )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (MinMax(), MinMaxScaler((-1, 1))),
        (MinMax(low=0.0), MinMaxScaler()),
        (Standardize(), StandardScaler()),
        (Pca(variance=0.85), PCA(0.85)),
        (Pca(components=4), PCA(4)),
    ],
)
def test_matches_scikit_learn_on_new_rows(ours, theirs):
    np.testing.assert_allclose(transformed(ours, TRAIN, NEW), theirs.fit(TRAIN).transform(NEW))


@pytest.mark.parametrize(("plugin", "middle"), [(MinMax(low=0.0), 0.5), (Standardize(), 0.0)])
def test_a_constant_column_goes_to_the_middle(plugin, middle):
    assert (transformed(plugin, np.full((7, 1), 0.1), NEW[:, :1]) == middle).all()


def test_pca_keeps_no_direction_that_the_rows_do_not_span():
    assert transformed(Pca(components=5), TRAIN[:3], NEW).shape == (8, 2)
