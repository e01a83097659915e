"""The searches as one writes them with today's tools. Each returns a `Found`."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from intelelm import MhaElmClassifier
from mealpy import GA, GWO, PSO, SSA, FloatVar
from reservoirpy.nodes import Reservoir
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPRegressor

from inrush_core import Array, Recipe, Rows
from inrush_plugins.readouts import criteria
from inrush_plugins.readouts.spectrum import Spectrum

warnings.simplefilter("ignore")


@dataclass
class Found:
    predict: Callable[[Array], Array]
    fitness: float | None
    """Five-fold squared error, if that is what was minimised."""
    evaluations: int


def intelelm_elm(recipe: Recipe, rows: Rows) -> Found:
    budget = recipe.optimizer.plugin
    model = MhaElmClassifier(
        layer_sizes=(recipe.learner.plugin.hidden,),
        act_name="sigmoid",
        obj_name="AS",
        optim="OriginalGWO",
        optim_params={"epoch": budget.iterations - 1, "pop_size": budget.population},
        seed=0,
    ).fit(rows.x, rows.labels)
    return Found(model.predict, None, budget.population * budget.iterations)


def _mealpy(recipe: Recipe, rows: Rows, size: int, low: float, fold_outputs) -> tuple:
    """Minimise the five-fold squared error of `fold_outputs(point, folds)`."""
    budget, calls = recipe.optimizer.plugin, 0
    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(rows.x, rows.labels))
    targets = np.concatenate([rows.targets[test] for _, test in folds])

    def objective(point):
        nonlocal calls
        calls += 1
        error = ((np.concatenate(fold_outputs(point, folds)) - targets) ** 2).mean()
        return error if np.isfinite(error) else 1e9

    settings = {"epoch": budget.iterations - 1, "pop_size": budget.population}
    optimizer = {
        "gwo": lambda: GWO.OriginalGWO(**settings),
        "ga": lambda: GA.BaseGA(**settings, pc=0.8, pm=0.1),
        "pso": lambda: PSO.OriginalPSO(**settings, c1=1.49445, c2=1.49445, w=0.729),
        "issa": lambda: SSA.OriginalSSA(**settings, ST=0.6, PD=0.7, SD=0.2),
    }[recipe.optimizer.name]()
    bounds = FloatVar(lb=[low] * size, ub=[1.0] * size)
    best = optimizer.solve(
        {"obj_func": objective, "bounds": bounds, "minmax": "min", "log_to": None}, seed=0
    )
    return best.solution, float(best.target.fitness), calls


def mealpy_elm(recipe: Recipe, rows: Rows) -> Found:
    hidden, y = recipe.learner.plugin.hidden, rows.targets

    def features(point, x):
        layer = point.reshape(hidden, -1)
        return 1 / (1 + np.exp(-(x @ layer[:, :-1].T + layer[:, -1])))

    def fold_outputs(point, folds):
        h = features(point, rows.x)
        return [h[test] @ np.linalg.lstsq(h[train], y[train])[0] for train, test in folds]

    best, *cost = _mealpy(recipe, rows, hidden * (rows.x.shape[1] + 1), -1.0, fold_outputs)
    weights = np.linalg.lstsq(features(best, rows.x), y)[0]
    return Found(lambda x: (features(best, x) @ weights).argmax(axis=1), *cost)


def _dsvd_at_corner(features: Array, targets: Array) -> Array:
    """One SVD and a 200-point L-curve, with no refinement and no fallback."""
    spectrum = Spectrum.of(features[None], targets[None])
    grid = np.geomspace(spectrum.s[spectrum.s > 0].min(), spectrum.s.max(), 200)
    damping = grid[criteria.negative_curvature(spectrum, grid[None], 1).argmin()]
    return spectrum.weights(spectrum.s / (spectrum.s + damping))[0]


def mealpy_esn(recipe: Recipe, rows: Rows) -> Found:
    space, steps, y = recipe.search.space, recipe.learner.plugin.steps, rows.targets

    def features(point, x):
        chosen = space.decode(point.tolist())
        reservoir = Reservoir(
            chosen["learner.size"],
            sr=chosen["learner.spectral_radius"],
            input_scaling=chosen["learner.input_scale"],
            input_connectivity=1.0,
            rc_connectivity=max(chosen["learner.sparsity"], 1 / chosen["learner.size"]),
            activation=chosen["learner.activation"].replace("logistic", "sigmoid"),
            seed=0,
        )
        # Each sample is a series of its own, held for as many steps as ours settles.
        return np.hstack([x, reservoir.run(np.repeat(x[:, None], steps, axis=1))[:, -1]])

    def fold_outputs(point, folds):
        m = features(point, rows.x)
        if not np.isfinite(m).all():
            return [np.full_like(y, np.inf)]
        return [m[test] @ _dsvd_at_corner(m[train], y[train]) for train, test in folds]

    best, *cost = _mealpy(recipe, rows, len(space), 0.0, fold_outputs)
    weights = _dsvd_at_corner(features(best, rows.x), y)
    return Found(lambda x: (features(best, x) @ weights).argmax(axis=1), *cost)


class _StartedMlp(MLPRegressor):
    """scikit-learn has no public way to give starting weights."""

    def _init_coef(self, fan_in, fan_out, dtype):
        layer, self.start = np.split(self.start, [(fan_in + 1) * fan_out])
        layer = layer.reshape(-1, fan_out).astype(dtype)
        return layer[:-1], layer[-1]


def mealpy_bp(recipe: Recipe, rows: Rows) -> Found:
    bp, x, y = recipe.learner.plugin, rows.x, rows.targets

    def trained(point, train, epochs):
        model = _StartedMlp(
            hidden_layer_sizes=(bp.hidden,),
            activation="tanh",
            solver="sgd",
            alpha=0.0,
            learning_rate_init=bp.learning_rate,
            nesterovs_momentum=False,
            shuffle=False,
            max_iter=epochs,
            n_iter_no_change=epochs,
        )
        model.start = point
        return model.fit(x[train], y[train])

    def fold_outputs(point, folds):
        epochs = recipe.search.trial["learner.epochs"]
        return [trained(point, train, epochs).predict(x[test]) for train, test in folds]

    best, *cost = _mealpy(recipe, rows, bp.weight_count(x.shape[1], y.shape[1]), -1.0, fold_outputs)
    final = trained(best, slice(None), bp.epochs)
    return Found(lambda new: final.predict(new).argmax(axis=1), *cost)
