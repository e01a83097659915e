import attrs
import numpy as np
import pytest

from inrush_core import Batch, DataError, Rows
from inrush_plugins.learners.backprop import loss as loss_module
from inrush_plugins.learners.backprop.loss import Loss
from inrush_plugins.learners.backprop.network import Network
from inrush_plugins.learners.backprop.stopping import hold_back
from inrush_plugins.learners.bp import Bp
from inrush_plugins.learners.elman import Elman

TRAINERS = ["traingd", "traingdm", "traingda", "traingdx", "trainlm", "momentum"]


def blobs(count=23, spread=0.6, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % 3
    return Rows.from_labels(np.eye(3, 2)[labels] + spread * rng.normal(size=(count, 2)), labels)


def fit(learner, rows, weights=None, seed=0):
    return learner.fit(rows, np.random.default_rng(seed), weights)


def by_hand(network, vector, x, contexts=None):
    """Outputs and hidden states, row by row. `contexts` pins the previous rows' states."""
    layer, output = np.split(vector, [network.hidden * network.incoming])
    layer, output = layer.reshape(network.hidden, -1), output.reshape(-1, network.outputs)
    activate = np.tanh if network.activation == "tanh" else lambda z: 1 / (1 + np.exp(-z))
    states = [np.zeros(network.hidden)]
    for row, u in enumerate(x):
        state = (states if contexts is None else contexts)[row if network.sequential else 0]
        for _ in range(network.steps):
            state = activate(layer @ np.r_[u, 1, state][: network.incoming])
        states.append(state)
    return np.array(states[1:]) @ output[:-1] + output[-1], states


def differences(function, point):
    steps = 1e-6 * np.eye(len(point))
    return np.array([(function(point + step) - function(point - step)) / 2e-6 for step in steps])


def positions(network):
    """Where each number of a weight vector lies in the flat table."""
    table = network.from_vectors(np.arange(network.weight_count) + 100.0)
    return np.argsort(table)[-network.weight_count :]


@pytest.mark.parametrize("activation", ["tanh", "logistic"])
@pytest.mark.parametrize(
    "form",
    [(False, 1, False), (True, 4, False), (True, 1, True)],
    ids=["bp", "settling", "sequence"],
)
def test_gradient_and_jacobian_match_finite_differences(activation, form, monkeypatch):
    monkeypatch.setattr(loss_module, "_JACOBIAN_FLOATS", 1)
    network, rows = Network(2, 3, 3, activation, *form), blobs(90)
    vector = np.random.default_rng(1).uniform(-1, 1, network.weight_count)
    # The first fold is padded, and its Jacobian takes two chunks.
    loss = Loss(network, rows, [np.arange(70), np.arange(90)], "float64")
    value = loss(np.tile(network.from_vectors(vector), (2, 1, 1)))[0, 0]
    gram, cross = loss.normal_equations(loss.descent())

    outputs, contexts = by_hand(network, vector, rows.x[:70])
    errors = (rows.targets[:70] - outputs).ravel()
    jacobian = differences(
        lambda at: by_hand(network, at, rows.x[:70], contexts)[0].ravel(), vector
    )
    at = positions(network)
    assert value == pytest.approx(np.mean(errors**2))
    assert loss.descent()[0, 0, at] == pytest.approx(2 * jacobian @ errors / errors.size, abs=1e-7)
    assert not np.delete(loss.descent()[0, 0], at).any()
    assert gram[0, 0][np.ix_(at, at)] == pytest.approx(jacobian @ jacobian.T, abs=1e-6)
    assert cross[0, 0, at] == pytest.approx(jacobian @ errors, abs=1e-6)


def test_gradient_under_dropout_matches_finite_differences():
    network, rows = Network(2, 3, 3, "tanh", True, 3), blobs()
    loss = Loss(network, rows, [np.arange(len(rows))], "float64")
    vector = np.random.default_rng(1).uniform(-1, 1, network.weight_count)
    undropped = loss(network.from_vectors(vector[None, None]))
    loss.drop_out(np.array([0.4]), [np.random.default_rng(2)])
    slope = differences(lambda at: loss(network.from_vectors(at[None, None]))[0, 0], vector)
    assert loss(network.from_vectors(vector[None, None])) != undropped
    assert loss.descent()[0, 0, positions(network)] == pytest.approx(-slope, abs=1e-7)


@pytest.mark.parametrize("trainer", TRAINERS)
def test_trainers_follow_their_rules(trainer):
    adaptive = trainer in ("traingda", "traingdx")
    rate, momentum = (3.0 if adaptive else 0.1), (0 if trainer in ("traingd", "traingda") else 0.6)
    rows, learner = (
        blobs(9),
        Bp(hidden=2, trainer=trainer, epochs=8, learning_rate=rate, momentum=0.6),
    )
    network = learner.network(2, 3)
    start = weights = np.random.default_rng(1).uniform(-1, 1, network.weight_count)

    def errors(at):
        return (by_hand(network, at, rows.x)[0] - rows.targets).ravel()

    def loss(at):
        return np.mean(errors(at) ** 2)

    curve, step, damping, refusals = [loss(weights)], None, 1e-3, 0
    for _ in range(8):
        descent = -differences(loss, weights)
        if trainer == "trainlm":
            jacobian = differences(errors, weights)
            while True:
                gram = jacobian @ jacobian.T + damping * np.eye(len(weights))
                step = np.linalg.solve(gram, -jacobian @ errors(weights))
                if loss(weights + step) < curve[-1]:
                    break
                damping, refusals = damping * 10, refusals + 1
            damping *= 0.1
        elif step is None:
            step = rate * descent
        else:
            step = momentum * step + (1 if trainer == "momentum" else 1 - momentum) * rate * descent
        if adaptive and loss(weights + step) > 1.04 * curve[-1]:
            rate, step, refusals = rate * 0.7, None, refusals + 1
        else:
            rate *= 1.05 if adaptive and loss(weights + step) < curve[-1] else 1
            weights = weights + step
        curve.append(loss(weights))

    state = fit(learner, rows, start)
    assert (refusals > 0 and curve[-1] < curve[0]) == (adaptive or trainer == "trainlm")
    assert learner.facts(state)["loss_curve"] == pytest.approx(curve, rel=1e-4)
    assert learner.predict(state, rows.x) == pytest.approx(
        by_hand(network, weights, rows.x)[0], abs=1e-3
    )


def test_nguyen_widrow_spreads_units_over_the_range_of_the_inputs():
    network = Network(2, 5, 1, "logistic")
    vector = network.nguyen_widrow(np.array([[100.0, -1], [300, 7]]), np.random.default_rng(0))
    layer, length = vector[:15].reshape(5, 3), 4 * 0.7 * 5**0.5
    assert np.linalg.norm(layer[:, :2] * [100, 4], axis=1) == pytest.approx(np.full(5, length))
    at_centre = layer @ [200, 3, 1] * np.sign(layer[:, 0])
    assert at_centre == pytest.approx(length * np.linspace(-1, 1, 5))


def test_the_issa_papers_network_has_74_weights():
    assert Bp(hidden=10).weight_count(2, 4) == 74


@pytest.mark.parametrize("trainer", TRAINERS)
@pytest.mark.parametrize("kind", [Bp, Elman])
def test_a_batch_equals_its_members_fitted_alone(kind, trainer):
    rows, base = blobs(), kind(hidden=3, trainer=trainer, epochs=12, learning_rate=0.3, goal=0.12)
    changes = [
        {},
        {"learning_rate": 20.0},
        {"momentum": 0.2},
        {"dropout": 0.3},
        {"hidden": 5, "activation": "logistic"},
        {"validation": 0.3, "max_fail": 2},
        {"validation": 0.3, "max_fail": 2, "dropout": 0.1, "learning_rate": 0.6},
    ]
    learners = [attrs.evolve(base, **change) for change in changes]
    training = np.arange(len(rows)) % 2 != np.arange(2)[:, None]
    starts = np.random.default_rng(3).uniform(-1, 1, (4, base.weight_count(2, 3)))
    for batch in [Batch(learners, None, rows, 7), Batch(learners[:4], starts, rows, 7)]:
        together = kind.predict_batch(batch, training)
        for at, fold in np.ndindex(together.shape[:2]):
            start = None if batch.weights is None else starts[at]
            state = fit(learners[at], rows.take(training[fold]), start, seed=7)
            assert together[at, fold] == pytest.approx(
                learners[at].predict(state, rows.x), abs=1e-6
            )


@pytest.mark.parametrize(
    "settings",
    [
        {"trainer": "traingdx", "epochs": 30, "learning_rate": 0.04},
        {
            "trainer": "momentum",
            "epochs": 100,
            "learning_rate": 0.2,
            "dropout": 0.1,
            "activation": "logistic",
        },
    ],
    ids=["as pca-issa-bp", "as ga-n-bp"],
)
def test_single_precision_picks_as_good_a_start(settings):
    training = np.arange(40) % 5 != np.arange(5)[:, None]
    for seed in range(3):
        rows, starts = blobs(40, seed=seed), np.random.default_rng(seed).uniform(-1, 1, (60, 63))
        errors = {}
        for precision in ("float64", "float32"):
            learner = Bp(precision=precision, **settings)
            outputs = Bp.predict_batch(Batch([learner] * 60, starts, rows, 0), training)
            errors[precision] = ((outputs - rows.targets)[:, ~training] ** 2).mean(axis=(1, 2))
        assert errors["float32"] == pytest.approx(errors["float64"], rel=1e-4)
        assert errors["float32"].argmin() == errors["float64"].argmin()


def test_epochs_to_the_goal_are_reported_only_when_it_is_reached():
    learner = Bp(hidden=6, trainer="trainlm", goal=1e-8)
    facts = learner.facts(fit(learner, blobs(spread=0.1)))
    assert facts["epochs_to_goal"] == facts["epochs"] == len(facts["loss_curve"]) - 1
    assert facts["loss_curve"][-1] <= 1e-8 < facts["loss_curve"][-2]
    hurried = attrs.evolve(learner, epochs=2)
    assert hurried.facts(fit(hurried, blobs())).keys() == {"loss_curve", "epochs"}


def test_trainlm_stops_when_no_step_helps():
    rows = Rows.from_labels(np.ones((6, 2)), np.arange(6) % 2)
    learner = Bp(hidden=3, trainer="trainlm", min_gradient=0.0)
    state = fit(learner, rows)
    assert learner.facts(state)["epochs"] < 30
    assert learner.predict(state, rows.x) == pytest.approx(np.full((6, 2), 0.5))


def test_early_stopping_restores_the_best_epoch_on_the_rows_held_back():
    rows = blobs(60, spread=1.0)
    learner = Bp(trainer="trainlm", validation=0.25, max_fail=4)
    start = np.random.default_rng(1).uniform(-1, 1, learner.weight_count(2, 3))
    state = fit(learner, rows, start)
    held, epochs = hold_back(rows, 0.25, np.random.default_rng(0)), learner.facts(state)["epochs"]
    outputs = []
    for count in range(epochs + 1):
        plain = attrs.evolve(learner, validation=0.0, epochs=count)
        outputs.append(plain.predict(fit(plain, rows.take(~held), start), rows.x[held]))
    best = ((np.array(outputs) - rows.targets[held]) ** 2).mean(axis=(1, 2)).argmin()
    assert epochs == best + 4
    assert learner.predict(state, rows.x[held]) == pytest.approx(outputs[best])


@pytest.mark.parametrize("seed", range(8))
def test_rows_are_held_back_by_whole_sites_and_no_source_is_lost(seed):
    labels = np.repeat([0, 1, 2], [18, 18, 3])
    rows = Rows.from_labels(np.zeros((39, 1)), labels, groups=np.arange(39) // 3)
    held = hold_back(rows, 0.25, np.random.default_rng(seed))
    assert 0 < held.sum() <= 15
    assert not set(rows.groups[held]) & set(rows.groups[~held])
    assert set(labels[~held]) == {0, 1, 2}


def test_early_stopping_with_no_site_to_spare_trains_on_all_and_says_so():
    rows, learner = blobs(), Bp(validation=0.3, epochs=40)
    assert not learner.notes(fit(learner, rows))
    state = fit(learner, attrs.evolve(rows, groups=rows.labels))
    assert learner.facts(state)["epochs"] == 40
    assert "too few sites" in learner.notes(state)[0]


def test_divergence_keeps_the_best_weights_and_says_so():
    rows, learner = blobs(), Bp(trainer="traingd", learning_rate=50.0)
    state = fit(learner, rows)
    error = np.mean((learner.predict(state, rows.x) - rows.targets) ** 2)
    assert error == pytest.approx(min(learner.facts(state)["loss_curve"]))
    assert "diverged" in learner.notes(state)[0]


def test_context_weights_matter_except_in_concurrent_mode():
    rows, rng = blobs(), np.random.default_rng(1)
    layer, output = rng.uniform(-1, 1, (4, 7)), rng.uniform(-1, 1, 15)
    plain = Bp(hidden=4, epochs=20)
    expected = plain.predict(fit(plain, rows, np.append(layer[:, :3], output)), rows.x)
    for mode in ("concurrent", "independent", "sequential"):
        elman = Elman(hidden=4, epochs=20, mode=mode)
        outputs = elman.predict(fit(elman, rows, np.append(layer, output)), rows.x)
        assert np.allclose(outputs, expected) == (mode == "concurrent")


def test_networks_too_large_to_train_are_refused():
    with pytest.raises(DataError, match="at most 1,500 weights"):
        fit(Elman(hidden=100, trainer="trainlm"), blobs())
    with pytest.raises(DataError, match="40,000,000 values"):
        fit(Elman(hidden=200, steps=20), blobs(10_000))


def test_curvature_from_some_rows_trains_as_well_as_from_all():
    rows = blobs(2000)
    learners = (
        Elman(hidden=4, trainer="trainlm", epochs=25, curvature_rows=n) for n in (400, None)
    )
    some, every = (learner.facts(fit(learner, rows)) for learner in learners)
    assert some["loss_curve"] != every["loss_curve"]
    assert np.all(np.diff(some["loss_curve"]) <= 0)
    assert some["loss_curve"][-1] < 1.1 * every["loss_curve"][-1]


@pytest.mark.parametrize("activation", ["tanh", "logistic"])
@pytest.mark.parametrize(("hidden", "validation"), [(4, 0), (5, 0.3), (7, 0), (10, 0)])
def test_idle_units_leave_a_single_precision_fit_as_it_is(activation, hidden, validation):
    double = Bp(hidden=hidden, activation=activation, epochs=25, validation=validation)
    single, rows = attrs.evolve(double, precision="float32"), blobs(40)
    found, wanted = fit(single, rows), fit(double, rows)
    np.testing.assert_allclose(found["weights"], wanted["weights"], atol=1e-4)
    np.testing.assert_allclose(found["losses"], wanted["losses"], rtol=1e-4)
