"""Every built-in keeps the rules, and each rule catches a plugin made to break it."""

import itertools

import attrs
import numpy as np
import pytest
from scipy.optimize import differential_evolution
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import Normalizer
from sklearn.tree import ExtraTreeClassifier

import inrush_core as core
from inrush_core.testing import RULES, ConformanceError, check_plugin, checks, outcomes

BUILT_IN = [f"{kind}.{name}" for kind, names in core.list_plugins().items() for name in names]


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_keeps_every_rule(name):
    check_plugin(name)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("esn", {"mode": "sequential"}),
        ("crhj", {"noise": 0.01}),
        ("elman", {"mode": "sequential", "epochs": 5}),
        ("bp", {"trainer": "trainlm", "epochs": 5}),
        ("bp", {"dropout": 0.2, "validation": 0.2, "epochs": 10}),
        ("gwo", {"siege": True}),
        ("dsvd", {"damping": "gcv"}),
        ("tikhonov", {"damping": 0.0}),
    ],
)
def test_other_paths_through_the_built_ins(name, settings):
    check_plugin(name, settings)


class Centre(core.Preprocessor):
    def fit(self, rows, rng):
        return {"mean": rows.x.mean(axis=0)}

    def transform(self, state, x):
        return x - state["mean"]


@attrs.frozen
class Ridge(core.TrainedLearner):
    penalty: float = core.setting(10.0, above=0, help="")

    def fit(self, rows, rng, weights):
        gram = rows.x.T @ rows.x + self.penalty * np.eye(rows.x.shape[1])
        return {"w": np.linalg.solve(gram, rows.x.T @ rows.targets)}

    def predict(self, state, x):
        return x @ state["w"]

    @classmethod
    def predict_batch(cls, batch, training):
        rows = batch.rows
        fits = [[each.fit(rows.take(m), None, None) for m in training] for each in batch.learners]
        return np.array([[rows.x @ state["w"] for state in states] for states in fits])


class Projection(core.FeatureLearner):
    def build(self, rows, rng, weights):
        return {"w": rng.normal(size=(rows.x.shape[1], 5))}

    def features(self, state, x):
        return x @ state["w"]

    @classmethod
    def features_batch(cls, batch):
        rows = batch.rows
        return np.array(
            [e.features(e.build(rows, batch.rng(), None), rows.x) for e in batch.learners]
        )


class LeastSquares(core.Readout):
    def solve(self, features, targets):
        return {"weights": np.linalg.pinv(features) @ targets}


class Walk(core.Optimizer):
    def propose(self, box, budget, rng):
        points = box.sample(self.population, rng)
        fitness = yield points
        for _ in self.rounds(budget):
            points = self.move(points, fitness, box, rng)
            fitness = yield points

    def rounds(self, budget):
        return budget

    def move(self, points, fitness, box, rng):
        return box.clip(points[fitness.argmin()] + rng.normal(size=points.shape))


class Wrapped(core.EstimatorLearner):
    def estimator(self, seed):
        return RidgeClassifier(copy_X=False)


class Thirds(core.Splitter):
    def test_rows(self, rows, rng):
        return rng.random(len(rows)) < 1 / 3


SOUND = [Centre, Ridge, Projection, LeastSquares, Walk, Wrapped, Thirds]
remembered = {}
counter = itertools.count()


def broken(base, **members):
    return type(f"Broken{base.__name__}", (base,), members)


def unbatched(**members):
    return broken(Ridge, predict_batch=classmethod(lambda *_: None), **members)


def remember(self, rows, rng):
    remembered["mean"] = rows.x.mean(axis=0)
    return {}


def shrink_box(self, points, fitness, box, rng):
    box.upper[:] = (box.upper + box.lower) / 2
    return box.sample(len(points), rng)


def relabelled(self, state, rows, rng):
    return attrs.evolve(rows, labels=rng.permutation(rows.labels))


def with_intercept(self, features, targets):
    return {
        "weights": np.linalg.pinv(features - features.mean(axis=-2, keepdims=True) + 1) @ targets
    }


def z_scores(self, rows, rng):
    return {"mean": rows.x.mean(axis=0) / rows.x.std(axis=0)}


def every_row(cls, batch, training):
    return Ridge.predict_batch(batch, np.ones_like(training))


def first_search(cls, batches, training):
    return [cls.predict_batch(batches[0], training[0])] * len(batches)


def first_candidate(cls, batch, training):
    alike = attrs.evolve(batch, learners=[batch.learners[0]] * len(batch.learners))
    return Ridge.predict_batch(alike, training)


def pooled(self, rows, rngs, weights):
    """Each fit learns from the others' rows, which in a validation are its own test rows."""
    return [self.fit(core.Rows.stack(rows), None, None)] * len(rows)


def jittered(self, rows, rng, weights):
    return {"w": Ridge.fit(self, rows, rng, weights)["w"] + rng.normal()}


def one_generator(self, rows, rngs, weights):
    return [self.fit(each, rngs[0], None) for each in rows]


def by_position(self, features, targets):
    weights = np.arange(len(features))[:, None] + 1
    return {"weights": np.linalg.pinv(features * weights) @ (targets * weights)}


def unseeded_tree(self, seed):
    return ExtraTreeClassifier(random_state=next(counter))


def unseeded_move(self, points, fitness, box, rng):
    return box.sample(len(points), np.random.default_rng(next(counter)))


def centre_in_place(self, state, x):
    x -= state["mean"]
    return x


@attrs.frozen
class Unsavable(Walk):
    rule: object = len


BROKEN = [
    ("shapes", broken(Centre, transform=lambda _, state, x: np.squeeze(x - state["mean"]))),
    ("shapes", unbatched(predict=lambda _, state, x: (x @ state["w"]).argmax(axis=1))),
    ("shapes", broken(Projection, build=lambda *_: {"w": object()})),
    ("shapes", broken(LeastSquares, solve=lambda _, m, y: {"weights": y.T @ m})),
    ("shapes", broken(LeastSquares, solve_grouped=lambda _, m, y, groups: {"weights": y.T @ m})),
    ("shapes", broken(Centre, output_columns=lambda *_: None)),
    ("shapes", broken(Walk, move=lambda _, points, *__: points[0])),
    ("shapes", broken(Walk, propose=lambda _, box, budget, rng: box.sample(3, rng))),
    ("shapes", broken(Thirds, test_rows=lambda *_: np.array([0, 1]))),
    ("finite", broken(Centre, fit=z_scores)),
    ("finite", unbatched(takes_gaps=True)),
    ("finite", unbatched(fit=lambda _, r, *__: {"w": r.x.T @ r.targets / r.targets.sum(axis=0)})),
    ("finite", broken(Walk, move=lambda _, p, f, box, __: box.clip(p * (f / f.sum())[:, None]))),
    ("finite", broken(Centre, augment=lambda _, s, r, __: attrs.evolve(r, x=r.x / r.x.std(0)))),
    ("same-seed", broken(Centre, fit=lambda *_: {"mean": np.array(next(counter))})),
    ("same-seed", broken(Wrapped, estimator=unseeded_tree)),
    ("same-seed", broken(Walk, move=unseeded_move)),
    ("inputs-unchanged", broken(Centre, transform=centre_in_place)),
    ("inputs-unchanged", unbatched(predict=lambda _, s, x: x @ np.negative(s["w"], out=s["w"]))),
    ("inputs-unchanged", broken(Walk, move=shrink_box)),
    ("row-order", unbatched(predict=lambda _, state, x: x.cumsum(axis=0) @ state["w"])),
    ("row-order", broken(LeastSquares, solve=by_position)),
    ("other-rows", broken(Centre, transform=lambda _, state, x: x - x.mean(axis=0))),
    ("added-rows", broken(Centre, augment=relabelled)),
    (
        "added-rows",
        broken(Centre, augment=lambda _, s, r, __: attrs.evolve(r, groups=r.groups[1:])),
    ),
    ("probabilities", unbatched(gives_probabilities=True)),
    ("starting-weights", unbatched(weight_count=lambda *_: 3)),
    ("batch", broken(Ridge, predict_batch=classmethod(every_row))),
    ("batch", broken(Ridge, predict_batch=classmethod(first_candidate))),
    ("batch", broken(Ridge, predict_together=classmethod(first_search))),
    ("batch", unbatched(fit_together=pooled)),
    ("batch", unbatched(fit=jittered, fit_together=one_generator)),
    ("batch", broken(Projection, build=lambda _, rows, *__: {"w": rows.x.T @ rows.targets})),
    ("batch", broken(LeastSquares, batched=True, solve=with_intercept)),
    ("batch", broken(LeastSquares, rank_from_gram=lambda _, gram, cross: cross)),
    ("box", broken(Walk, move=lambda _, points, *__: points + 1)),
    ("budget", broken(Walk, rounds=lambda *_: itertools.count())),
    ("budget", broken(Walk, rounds=lambda self, _: range(self.iterations - 1))),
    ("saving", broken(Centre, fit=remember, transform=lambda _, s, x: x - remembered["mean"])),
    ("saving", Unsavable),
]


@pytest.mark.parametrize("plugin", SOUND)
def test_the_plugins_that_get_broken_are_sound_to_start_with(plugin):
    check_plugin(plugin)


@pytest.mark.parametrize(("rule", "plugin"), BROKEN, ids=[f"{r}-{p.__name__}" for r, p in BROKEN])
def test_a_broken_plugin_fails_its_rule_before_any_other(rule, plugin):
    failed = [each for each in outcomes(plugin) if each.status == "failed"]
    assert failed[0].rule == rule
    assert f"breaks the rule '{rule}'" in failed[0].detail
    assert next(each.remedy for each in RULES if each.name == rule) in failed[0].detail
    with pytest.raises(ConformanceError):
        next(check for check in checks(plugin) if check.rule.name == rule)()


class Embedding(core.TransformerPreprocessor):
    def transformer(self, seed):
        return Normalizer()


class Thinning(core.SamplerPreprocessor):
    def sampler(self, seed):
        return self

    def fit_resample(self, x, labels):
        return x[::-2], labels[::-2]


class Evolution(core.LoopOptimizer):
    def solve(self, objective, box, seed):
        bounds = list(zip(box.lower, box.upper, strict=True))
        differential_evolution(objective, bounds, seed=seed, popsize=4, polish=False)


@pytest.mark.parametrize("plugin", [Embedding, Thinning, Evolution])
def test_wrapped_parts_keep_the_rules(plugin):
    check_plugin(plugin)


def five_neighbours(self, rows, seed):
    smallest = rows.labels == np.bincount(rows.labels).argmin()
    if smallest.any():
        NearestNeighbors(n_neighbors=5).fit(rows.x[smallest]).kneighbors(rows.x)
    return rows.x, rows.labels


def inverted(self, rows, rng, weights):
    return {"w": np.linalg.solve(rows.x.T @ rows.x, rows.x.T @ rows.targets)}


@pytest.mark.parametrize(
    ("plugin", "advice"),
    [
        (broken(Thinning, resample=five_neighbours), "such as neighbours"),
        (unbatched(fit=inverted), "singular matrix"),
        (broken(Embedding, transformer=lambda *_: __import__("absent_module")), "Install that"),
        (broken(Embedding, takes_gaps=True), "set `takes_gaps` to False"),
        (broken(Centre, transform=lambda _, state, x: x - state["mena"]), "error at that line"),
    ],
)
def test_the_advice_fits_the_failure(plugin, advice):
    detail = next(each.detail for each in outcomes(plugin) if each.status == "failed")
    assert advice in detail
    assert "Guard each division" not in detail
    assert "Return NumPy arrays" not in detail


def test_every_rule_has_a_broken_plugin():
    assert {rule for rule, _ in BROKEN} == {rule.name for rule in RULES}


def test_an_error_inside_a_plugin_is_given_with_its_line():
    with pytest.raises(ConformanceError, match=r"KeyError: 'mena' \(.*test_conformance.py, line"):
        check_plugin(broken(Centre, transform=lambda _, state, x: x - state["mena"]))


def test_a_table_may_be_refused_with_a_reason():
    def fit(self, rows, rng):
        if (rows.x.std(axis=0) == 0).any():
            raise core.DataError("a column is constant")
        return z_scores(self, rows, rng)

    check_plugin(broken(Centre, fit=fit))


def test_required_settings_come_from_the_caller_or_the_class():
    @attrs.frozen
    class Needy(Centre):
        size: int = core.setting(help="")

    with pytest.raises(core.PluginError, match=r"size: is required\n.*example_settings"):
        check_plugin(Needy)
    check_plugin(Needy, {"size": 3})
    check_plugin(broken(Needy, example_settings={"size": 3}))


def test_a_wrapped_classifier_is_refitted_for_other_settings_and_sees_column_names():
    seen = []

    @attrs.frozen(repr=False)
    class Spy(Wrapped):
        alpha: float = core.setting(1.0, help="")

        def __repr__(self):
            return "Spy"

        def fit_estimator(self, rows, seed):
            seen.append((self.alpha, rows.columns))
            return super().fit_estimator(rows, seed)

    rows = core.Rows.from_labels(np.eye(2), np.arange(2), columns=("Ca", "Mg"))
    for learner in (Spy(), Spy(), Spy(alpha=2.0)):
        state = learner.fit(rows, np.random.default_rng(0), None)
        assert learner.predict(state, rows.x).argmax(axis=1).tolist() == [0, 1]
    assert seen == [(1.0, ("Ca", "Mg")), (2.0, ("Ca", "Mg"))]
