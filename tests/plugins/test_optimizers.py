import numpy as np
import pytest

from inrush_core import Box, minimize
from inrush_plugins.optimizers.ga import GeneticAlgorithm
from inrush_plugins.optimizers.gwo import GreyWolf
from inrush_plugins.optimizers.issa import LEVY_SIGMA, ImprovedSparrowSearch
from inrush_plugins.optimizers.pso import ParticleSwarm
from inrush_plugins.optimizers.random import RandomSearch
from inrush_plugins.optimizers.ssa import SparrowSearch

STEERED = {
    "ga": GeneticAlgorithm,
    "pso": ParticleSwarm,
    "ssa": SparrowSearch,
    "issa": ImprovedSparrowSearch,
    "gwo": GreyWolf,
    "gwo-siege": lambda **settings: GreyWolf(siege=True, **settings),
}
ALL = {**STEERED, "random": RandomSearch}
every_optimizer = pytest.mark.parametrize("make", ALL.values(), ids=ALL)


def cube(dimensions, half=10.0):
    return Box(np.full(dimensions, -half), np.full(dimensions, half))


def sphere(centre):
    return lambda points: ((points - centre) ** 2).sum(axis=1)


def search(optimizer, objective, box, seed=0):
    """The result, and every point that was scored."""
    seen = []

    def recorded(points):
        seen.append(points.copy())
        return objective(points)

    return minimize(optimizer, recorded, box, np.random.default_rng(seed)), np.concatenate(seen)


class Scripted:
    """A generator whose draws are given in order, so that a step can be worked by hand."""

    def __init__(self, *draws):
        self.draws = list(draws)

    def _next(self, size=()):
        return np.broadcast_to(self.draws.pop(0), size).copy()

    random = standard_normal = permutation = _next

    def uniform(self, low, high, size):
        return self._next(size)

    def integers(self, high, size):
        return self._next(size)


@pytest.mark.parametrize("make", STEERED.values(), ids=STEERED)
def test_beats_random_search_on_a_shifted_sphere_at_equal_evaluations(make):
    def mean_error(make):
        errors = []
        for seed in range(5):
            centre = 3.0 * np.random.default_rng(100 + seed).choice([-1, 1], 5)
            found, _ = search(make(population=25, evaluations=1500), sphere(centre), cube(5), seed)
            errors.append(found.fitness)
        return np.mean(errors)

    # Away from the origin ISSA is the weakest by far, as docs/methods.md shows.
    margin = 1 if make is ImprovedSparrowSearch else 4
    assert margin * mean_error(make) < mean_error(RandomSearch)


@every_optimizer
@pytest.mark.parametrize("population", [3, 8, 11, 25])
def test_stays_in_the_box_when_the_optimum_is_outside(make, population):
    box = Box(np.array([1.0, -2e4, 0.0]), np.array([2.0, -1e4, 1e-3]))
    _, seen = search(make(population=population, iterations=15), sphere([-50, 1e5, 7]), box)
    assert ((seen >= box.lower) & (seen <= box.upper)).all()


@every_optimizer
@pytest.mark.parametrize("failure", [np.nan, np.inf])
@pytest.mark.parametrize("failing_below", [0.0, 99.0], ids=["half", "all"])
def test_survives_failed_candidates(make, failure, failing_below):
    def objective(points):
        return np.where(points[:, 0] < failing_below, failure, sphere([3, -3])(points))

    found, seen = search(make(population=11, iterations=12), objective, cube(2))
    assert np.isfinite(seen).all()
    assert np.isfinite(found.fitness) == (failing_below == 0)


@every_optimizer
def test_spends_exactly_a_budget_in_evaluations(make):
    found, seen = search(make(population=11, evaluations=700), sphere([3, -3]), cube(2))
    assert len(seen) == found.evaluations == 700


def test_ga_names_its_smallest_population():
    with pytest.raises(ValueError, match="at least 3"):
        GeneticAlgorithm(population=2)


def test_one_step_of_pso():
    swarm = ParticleSwarm(population=2, inertia=0.5, cognitive=1.0, social=2.0)
    steps = swarm.propose(cube(1), [0.3, 0.6], Scripted([[1.0], [9.0]], 0.5, 0.25))
    next(steps)
    # The pull on the second, 2·0.5·(1 − 9), is capped at a fifth of the range.
    assert steps.send(np.array([1.0, 2.0])).ravel() == pytest.approx([1, 5])
    # It got worse, so 9 stays its best: v = 0.5·(−4) + 0.25·(9 − 5) + 2·0.25·(1 − 5).
    assert steps.send(np.array([1.0, 3.0])).ravel() == pytest.approx([1, 2])


def test_one_step_of_ga():
    box = Box(np.zeros(4), np.full(4, 10.0), np.array([False, False, True, True]))
    draws = Scripted(
        [[9, 9, 9, 9], [2, 2, 2, 2], [6.0, 6, 6, 6]],
        [[[2, 0]], [[1, 2]]],  # the tournaments, by rank: the best and the second win
        [0.9, 0.25, 0.9, 0.1],  # 2 + 1.3·(6 − 2), 2 + 0·(6 − 2), the father's, the mother's
        0.0,  # cross over
        -1.5,  # a nudge of −1.5 tenths of the range
        7.5,  # a redrawn category
        [1, 0, 1, 0],  # the second and fourth genes mutate
    )
    steps = GeneticAlgorithm(population=3, tournament=2).propose(box, [0.5], draws)
    next(steps)
    assert steps.send(np.array([3.0, 1.0, 2.0]))[0] == pytest.approx([7.2, 0.5, 6, 7.5])


def test_one_step_of_ssa():
    draws = Scripted(
        [[8.0, 8.0], [2.0, -4.0], [4.0, 2.0]],
        0.1,  # no alarm
        0.5,  # r, in exp(−1/(r·T))
        [0, 1],  # the scouts: the best bird and the second
        [0.9, 0.1],  # the follower's signs, + and −
        2.0,  # Q of the bird that leaves
        [0.5, -1.0],  # the scouts' normal draws
        0.5,  # and their uniform one
    )
    draws.permutation = lambda count: np.array(draws.draws.pop(0))
    flock = SparrowSearch(population=3, iterations=10, producers=0.3, scouts=0.6)
    steps = flock.propose(cube(2, 100), [0.1], draws)
    next(steps)
    assert steps.send(np.array([9.0, 1.0, 5.0]))[0] == pytest.approx(
        np.exp(-0.2) * np.array([2, -4])
    )
    # The producer got worse, so the best point is still (2, −4).
    follower, leaver, best_scout, other_scout = steps.send(np.array([7.0]))
    assert follower == pytest.approx([2 + (2 - 6) / 2, -4 + (2 - 6) / 2])
    assert leaver == pytest.approx([2, 2])
    assert best_scout == pytest.approx([2 + 0.5 * 6 / 8, -4 + 0.5 * 12 / 8])
    assert other_scout == pytest.approx([2 + 0.5 * 2, -4 - 1 * 6])


def test_the_three_moves_of_issa():
    flock = ImprovedSparrowSearch(population=1)
    assert flock.start(cube(2), Scripted(1 / 6))[0] == pytest.approx([0, 10])

    # At t/T = 1/6, ω = 0.7. With r1 = π/6 and r2 = 1.5: 0.3·x + 0.7·wave(π/6)·|1.5·2 − x|.
    for alarm, wave in [(0.1, 0.5), (0.9, 0.75**0.5)]:
        moved = flock.produce(
            np.array([[2.0], [8.0]]), 1 / 6, Scripted(alarm, [[[1 / 12]], [[0.75]]])
        )
        assert moved.ravel() == pytest.approx([0.6 + 0.7 * wave, 2.4 + 3.5 * wave])

    assert pytest.approx(0.6965745) == LEVY_SIGMA
    followed = flock.follow(np.zeros((1, 1)), np.array([5.0]), Scripted([[[2.0]], [[-8.0]]]))
    assert followed[0, 0] == pytest.approx(5 * (1 + 0.01 * 0.6965745 * 2 / 4))


@pytest.mark.parametrize("change", [None, "chaotic_start", "sine_cosine", "levy_flight"])
def test_issa_is_ssa_until_a_change_is_switched_on(change):
    switches = {name: name == change for name in ("chaotic_start", "sine_cosine", "levy_flight")}
    _, plain = search(SparrowSearch(iterations=4), sphere([3, -3]), cube(2))
    _, improved = search(ImprovedSparrowSearch(iterations=4, **switches), sphere([3, -3]), cube(2))
    assert np.array_equal(plain, improved) == (change is None)
