import numpy as np
import pytest
import scipy.linalg

from inrush_plugins.readouts import criteria
from inrush_plugins.readouts.dsvd import DampedSvd
from inrush_plugins.readouts.pinv import PseudoInverse
from inrush_plugins.readouts.spectrum import Spectrum
from inrush_plugins.readouts.tikhonov import Tikhonov

RULES = ["l-curve", "gcv", "leave-one-out"]
CHOOSING = [cls(damping=rule) for cls in (Tikhonov, DampedSvd) for rule in RULES]
UNDAMPED = [PseudoInverse(), Tikhonov(damping=0.0), DampedSvd(damping=0.0)]


def problem(rows=40, width=10, seed=0):
    """Hidden features of three noisy clusters, and their one-hot targets."""
    rng = np.random.default_rng(seed)
    layer, centres = rng.uniform(-1, 1, (6, width)), rng.normal(size=(3, 6))
    labels = np.arange(rows) % 3
    x = centres[labels] + 0.6 * rng.normal(size=(rows, 6))
    return np.tanh(x @ layer / 2), np.eye(3)[labels]


def weights(readout, features, targets):
    return readout.solve(features, targets)["weights"]


def test_worked_values():
    features, targets = np.diag([2.0, 1.0]), np.ones((2, 1))
    assert weights(DampedSvd(damping=1.0), features, targets).ravel() == pytest.approx([1 / 3, 0.5])
    assert weights(Tikhonov(damping=1.0), features, targets).ravel() == pytest.approx([0.4, 0.5])
    assert weights(PseudoInverse(), features, targets).ravel() == pytest.approx([0.5, 1])


@pytest.mark.parametrize("width", [10, 39, 40, 41, 80])
def test_fixed_damping_matches_scipy(width):
    m, y = problem(width=width)
    for readout in UNDAMPED:
        np.testing.assert_allclose(
            weights(readout, m, y), scipy.linalg.pinv(m) @ y, rtol=1e-6, atol=1e-8
        )
    gram = m.T @ m
    ridge = scipy.linalg.solve(gram + 0.09 * np.eye(width), m.T @ y)
    np.testing.assert_allclose(weights(Tikhonov(damping=0.3), m, y), ridge, atol=1e-9)
    # With the polar form M = Q·P, the damped SVD is (P + λI)⁻¹QᵀY.
    q, p = scipy.linalg.polar(m)
    damped = scipy.linalg.solve(p + 0.3 * np.eye(width), q.T @ y)
    np.testing.assert_allclose(weights(DampedSvd(damping=0.3), m, y), damped, atol=1e-9)


@pytest.mark.parametrize("readout", UNDAMPED + CHOOSING, ids=repr)
@pytest.mark.parametrize("width", [39, 40, 41])
@pytest.mark.parametrize("flaw", ["none", "duplicate rows", "constant columns"])
def test_degenerate_problems_stay_sensible(readout, width, flaw):
    features, targets = problem(240, width)
    if flaw == "duplicate rows":
        features[30:40], targets[30:40] = features[:10], targets[:10]
    if flaw == "constant columns":
        features[:, :2], features[:, 2] = 1, 0
    solved = weights(readout, features[:40], targets[:40])
    right = (features @ solved).argmax(axis=1) == targets.argmax(axis=1)
    assert np.isfinite(solved).all()
    assert right[:40].mean() > 0.9
    if readout in CHOOSING:
        assert right[40:].mean() > 0.8


@pytest.mark.parametrize("readout", UNDAMPED + CHOOSING, ids=repr)
def test_features_of_zero_give_weights_of_zero(readout):
    assert not weights(readout, np.zeros((6, 3)), np.eye(2)[[0, 1] * 3]).any()


@pytest.mark.parametrize("cls", [Tikhonov, DampedSvd])
def test_curvature_matches_finite_differences(cls):
    m, y = problem(width=25)

    def point(log_damping):
        solved = weights(cls(damping=float(np.exp(log_damping))), m, y)
        return np.log([np.linalg.norm(m @ solved - y), np.linalg.norm(solved)])

    for at in np.log([0.02, 0.3, 2.0]):
        before, here, after = point(at - 1e-3), point(at), point(at + 1e-3)
        slope, bend = (after - before) / 2e-3, (after - 2 * here + before) / 1e-6
        expected = (slope[0] * bend[1] - bend[0] * slope[1]) / (slope @ slope) ** 1.5
        found = criteria.negative_curvature(
            Spectrum.of(m[None], y[None]), np.exp([[at]]), cls.power
        )
        assert -found.item() == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("cls", [Tikhonov, DampedSvd])
@pytest.mark.parametrize(
    ("rule", "width"), [("gcv", 12), ("leave-one-out", 12), ("leave-one-out", 30)]
)
def test_the_chosen_damping_minimises_its_definition(cls, width, rule):
    m, y = problem(20, width)

    def criterion(damping):
        readout = cls(damping=float(damping))
        if rule == "gcv":
            hat = m @ weights(readout, m, np.eye(20))
            return ((hat @ y - y) ** 2).sum() / (20 - np.trace(hat)) ** 2
        fits = (weights(readout, np.delete(m, j, 0), np.delete(y, j, 0)) for j in range(20))
        return sum(((m[j] @ fit - y[j]) ** 2).sum() for j, fit in enumerate(fits))

    solved = cls(damping=rule).solve(m, y)
    assert not solved["fell_back"]
    rivals = [*np.geomspace(1e-3, 30, 12), solved["damping"] * 0.97, solved["damping"] * 1.03]
    assert criterion(solved["damping"]) <= min(map(criterion, rivals)) * (1 + 1e-9)


@pytest.mark.parametrize("cls", [Tikhonov, DampedSvd])
def test_an_l_curve_without_a_corner_falls_back_and_says_so(cls):
    rng = np.random.default_rng(0)
    m, y = rng.normal(size=(22, 55)), rng.normal(size=(22, 1))
    readout = cls(damping="l-curve")
    solved = readout.solve(m, y)
    assert solved["damping"] == cls(damping="leave-one-out").solve(m, y)["damping"]
    assert "no usable corner" in readout.notes(solved)[0]


def test_the_l_curve_finds_the_corner_of_an_ill_posed_problem():
    rng = np.random.default_rng(0)
    t = np.linspace(0, 1, 60)
    blur, truth = np.exp(-(((t[:, None] - t[::2]) / 0.1) ** 2)), np.sin(np.pi * t[::2, None])
    solved = Tikhonov(damping="l-curve").solve(blur, blur @ truth + 0.01 * rng.normal(size=(60, 1)))
    assert not solved["fell_back"]
    assert np.linalg.norm(solved["weights"] - truth) < 0.2 * np.linalg.norm(truth)


@pytest.mark.parametrize("readout", [PseudoInverse(), *CHOOSING], ids=repr)
def test_a_padded_batch_equals_its_members(readout):
    members = [problem(20, 8, 1), problem(17, 25, 2), problem(19, 12, 3)]
    features, targets = np.zeros((3, 20, 25)), np.zeros((3, 20, 3))
    for at, (m, y) in enumerate(members):
        features[at, : len(m), : m.shape[1]], targets[at, : len(m)] = m, y
    for solved, (m, y) in zip(weights(readout, features, targets), members, strict=True):
        np.testing.assert_allclose(solved[: m.shape[1]], weights(readout, m, y), atol=1e-6)
