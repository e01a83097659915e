import numpy as np
import pytest

from inrush_core import Rows
from inrush_plugins.preprocessors.noise import Noise
from inrush_plugins.preprocessors.pearson import Pearson


def test_pearson_compares_only_with_columns_that_were_kept():
    a, b = np.random.default_rng(0).normal(size=(2, 400))
    x = np.c_[a, -a - 0.6 * b, a + 1.2 * b, np.full(400, 0.1), np.full(400, 0.7)]
    r = np.abs(np.corrcoef(x[:, :3].T))
    assert min(r[0, 1], r[1, 2]) > 0.8 > r[0, 2]
    rows, screen = Rows.from_labels(x, np.arange(400) % 2, columns=tuple("abcde")), Pearson()
    state = screen.fit(rows, None)
    assert screen.output_columns(state, rows.columns) == tuple("acde")
    assert np.array_equal(screen.transform(state, x), x[:, [0, 2, 3, 4]])
    assert len(screen.notes(state)) == 1
    assert "dropped b" in screen.notes(state)[0]


def test_noise_adds_training_copies_that_keep_their_site():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(500, 2)) * [1, 1000]
    rows = Rows.from_labels(x, np.arange(500) % 2, groups=np.arange(500) // 5)
    noise = Noise(scale=0.1, copies=2)
    state = noise.fit(rows, rng)
    more = noise.augment(state, rows, rng)
    assert np.array_equal(more.x[:500], x)
    assert np.array_equal(more.groups, np.tile(rows.groups, 3))
    assert np.array_equal(more.labels, np.tile(rows.labels, 3))
    assert (more.x[500:] - np.tile(x, (2, 1))).std(axis=0) == pytest.approx([0.1, 100], rel=0.1)
    assert np.array_equal(noise.transform(state, x), x)
