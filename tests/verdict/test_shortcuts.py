"""Each quick way gives what the plain way gives."""

import csv
import io
import pickle

import attrs
import cloudpickle
import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist, pdist

from frozen import frozen_inrushes, frozen_mine
from inrush_water import fit, identify
from inrush_water.features import nearby
from inrush_water.features.donors import least_few
from inrush_water.features.kinds import positive_medians
from inrush_water.mixing.shares import shares_of
from inrush_water.present.tables import render_table
from inrush_water.verdict import gaps
from inrush_water.verdict.sites import _firsts_of_clusters


@pytest.mark.parametrize("last_district_width", [1e-3, nearby.IGNORED])
def test_a_vote_follows_its_formula_with_gaps_and_repeated_places(last_district_width):
    rng = np.random.default_rng(0)

    def draw(count):
        return {
            "district": rng.choice([1, 2, 3, np.nan], (count, 1)),
            "position": rng.choice([0, 1, 50, np.nan], (count, 2)),
        }

    points, known, ballots = draw(900), draw(200), rng.random((200, 3))
    base, says, strengths = rng.dirichlet([1, 1, 1], 900), [0.4, 0.3, 0.2], [1.0, 4.0, 1.0]
    widths = np.full((3, 4), nearby.IGNORED)
    widths[:, :2] = [1e-3, 1], [1e-3, 1], [last_district_width, 5]
    votes = {"widths": widths, "typical": np.full((3, 4), 0.3)}
    votes |= {"says": np.array(says), "strengths": np.array(strengths)}

    expected = 0.1 * base
    for own, say, strength in zip(widths, says, strengths, strict=True):
        kernel = 1
        for facet, width in zip(points, own, strict=False):
            if width < nearby.IGNORED:
                steps = cdist(points[facet], known[facet]) / width
                kernel = kernel * np.nan_to_num(np.exp(-steps) * (steps <= nearby.CUT), nan=0.3)
        moved = kernel @ ballots + strength * base
        expected += say * moved / moved.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(nearby.vote(votes, points, known, ballots, base), expected)


@pytest.mark.parametrize("near", [0.01, 0.03, 0.1, 0.3])
def test_near_copies_are_those_of_average_linkage(near):
    points = np.random.default_rng(0).random((60, 2))
    clusters = fcluster(linkage(pdist(points), "average"), near, "distance")
    expected = (clusters[:, None] == clusters).argmax(axis=1)
    np.testing.assert_array_equal(_firsts_of_clusters(cdist(points, points), near), expected)


@pytest.mark.parametrize("columns", [3, 30])
def test_the_least_few_are_the_start_of_a_stable_sort(columns):
    values = np.random.default_rng(0).integers(5, size=(20, columns)).astype(float)
    expected = np.argsort(values, axis=1, kind="stable")[:, :8]
    np.testing.assert_array_equal(least_few(values, 8), expected)


def test_positive_medians_pass_over_zeros_and_gaps():
    x = np.array([[1, 0, 0, 5], [4, 2, np.nan, -1], [2, 3, -1, 0], [9, 7, 0, np.nan]])
    np.testing.assert_array_equal(positive_medians(x), [3, 3, np.nan, 5])


def test_rounding_does_not_move_the_shares_of_two_sources():
    shares, rng = shares_of((0, 1)), np.random.default_rng(0)
    weights = rng.random((200, len(shares.values)))
    nudged = weights * (1 + 1e-15 * rng.standard_normal(weights.shape))
    np.testing.assert_allclose(shares.summarise(nudged), shares.summarise(weights), atol=1e-9)


def test_repeated_numbers_are_each_written_as_they_are():
    columns = {"a": np.array([0.1, -0.0, 0.0, np.nan, 0.1]), "b": np.array([2, 1, 2, 2, -3])}
    rows = csv.reader(io.StringIO(render_table(columns, "out.csv").decode("utf-8-sig")))
    assert list(zip(*rows, strict=True)) == [
        ("a", "0.1", "-0.0", "0.0", "", "0.1"),
        ("b", "2", "1", "2", "2", "-3"),
    ]


def test_a_refit_that_comes_back_from_a_worker_answers_alike(monkeypatch):
    def elsewhere(recipe, work, items, label):
        return [copied(copied(work)(copied(item))) for item in items]

    def copied(value):
        return pickle.loads(cloudpickle.dumps(value))

    baseline = fit(frozen_mine(), recipe="elm", hazards=["Ordovician limestone"])
    samples = frozen_inrushes()
    samples = attrs.evolve(samples, values={**samples.values, "Mg": np.full(4, np.nan)})
    here = identify(baseline, samples).to_json()
    baseline.refits.clear()
    monkeypatch.setattr(gaps, "share_fits", elsewhere)
    assert identify(baseline, samples).to_json() == here
    assert len(baseline.refits) == 1
