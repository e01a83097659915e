"""Fitting a recipe, and the model that results."""

import json
import time
from functools import cached_property
from typing import Any

import attrs
import numpy as np

from inrush_core.data.arrays import Array, State, unnest
from inrush_core.data.rows import Rows, link_rows
from inrush_core.errors import DataError, InrushError, reason
from inrush_core.fitting import stages
from inrush_core.fitting.lockstep import Steps, alone
from inrush_core.fitting.search import search, starting_weights, tuned, weight_count
from inrush_core.messages import message_from_json, message_to_json, tr
from inrush_core.plugin.configured import Part
from inrush_core.plugin.contracts import Facts, Plugin
from inrush_core.recipe.files import RecipeLike, load_recipe
from inrush_core.recipe.schema import Recipe
from inrush_core.recipe.tables import (
    TableLike,
    chosen_columns,
    named_columns,
    read_for,
)


@attrs.frozen(eq=False, slots=False)
class Model:
    """A recipe and everything learned for it, as named arrays."""

    recipe: Recipe
    state: State
    search_seconds: float = 0.0

    def __repr__(self) -> str:
        return f"<Model {self.recipe.name}: {', '.join(self.columns)}>"

    @cached_property
    def tuned(self) -> Recipe:
        """The recipe with the settings that its search chose."""
        return (
            tuned(self.recipe, self.state["search/genes"]) if self.recipe.optimizer else self.recipe
        )

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.state["columns"].tolist())

    @property
    def evaluations(self) -> int:
        """How many candidates its search scored."""
        return int(self.state["search/curve"][-1, 0]) if self.recipe.optimizer else 0

    @property
    def chosen(self) -> dict[str, Any]:
        """The searched settings and their values."""
        genes = self.state["search/genes"].tolist() if self.recipe.optimizer else []
        return self.recipe.search.space.decode(genes)

    def outputs(self, x: Array, times: Array | None = None) -> Array:
        """The learner's estimates of the targets. Only sequence mode looks at `times`.

        `x` has the model's `columns`, or all those of the rows that `fit` was given.
        """
        x = np.asarray(x, dtype=float)
        if "picked" in self.state and x.shape[1:] == (self.state["given"],):
            x = x[:, self.state["picked"]]
        if x.ndim != 2 or x.shape[1] != len(self.columns):
            raise DataError(
                tr(
                    "the model takes rows of {columns}, not shape {shape}",
                    columns=tuple(self.columns),
                    shape=str(x.shape),
                ),
                code="wrong_shape",
            )
        x = stages.apply_preprocess(self.tuned, self.state, x) if len(x) else x
        return stages.apply_learner(self.tuned, self.state, x, times)

    def decode(self, outputs: Array) -> Array:
        """Outputs as scores."""
        present = self.state["present"]
        return np.where(present, stages.to_scores(self.recipe, outputs, len(present)), -np.inf)

    def scores(self, x: Array, times: Array | None = None) -> Array:
        """(rows, sources), larger being likelier; -inf for a source that it was not fitted on."""
        return self.decode(self.outputs(x, times))

    def predict(self, x: Array, times: Array | None = None) -> Array:
        """Each row's source number."""
        predicted: Array = self.scores(x, times).argmax(axis=1)
        return predicted

    def _fitted_parts(self) -> list[tuple[Part[Plugin], State]]:
        recipe = self.tuned
        parts: dict[str, Part[Plugin] | None] = {
            f"preprocess.{at}": part for at, part in enumerate(recipe.preprocess)
        }
        if self.state["present"].sum() > 1:
            parts |= {"learner": recipe.learner, "readout": recipe.readout}
        return [(part, unnest(key, self.state)) for key, part in parts.items() if part]

    def facts(self) -> Facts:
        """What its parts and its search report, such as curves."""
        facts: Facts = {}
        for part, state in self._fitted_parts():
            facts |= part.facts(state)
        if self.recipe.optimizer:
            evaluations, best, mean = self.state["search/curve"].T.tolist()
            facts |= {"evaluations": self.evaluations, "fitness": best[-1]}
            facts |= {"failed_candidates": int(self.state["search/failed"])}
            facts |= {"curve_evaluations": evaluations, "curve_best": best, "curve_mean": mean}
        return facts

    def notes(self) -> list[str]:
        """Sentences about this fit that the user should read."""
        sparse = self.state.get("sparse_names", ())
        notes: list[str] = [
            tr("{name} was not used, as most of the training rows lack it.", name=str(name))
            for name in sparse
        ]
        for part, state in self._fitted_parts():
            notes += part.notes(state)
        worded = [message_from_json(json.loads(each)) for each in self.state.get("search/why", ())]
        for cause in worded or map(str, self.state.get("search/failure", ())):
            notes.append(
                tr(
                    "Some of the search's candidates failed, and so lost. The first: {cause}",
                    cause=cause,
                )
            )
        if self.state.get("search/drawn"):
            notes.append(
                tr(
                    "The search ranked candidates on about {max_rows:,} of the training rows "
                    "(search.max_rows); the winner was fitted on all of them.",
                    max_rows=self.recipe.search.max_rows,
                )
            )
        return notes


def fit(recipe: RecipeLike, rows: Rows | TableLike, seed: int | None = None) -> Model:
    """Fit a recipe, its search included, on labelled rows or a table, with its [data] columns."""
    recipe = load_recipe(recipe)
    if not isinstance(rows, Rows):
        recipe, dataset = read_for(recipe, rows)
        return fit_rows(recipe, dataset.rows, seed)
    columns, given = chosen_columns(recipe.data, rows.columns), rows.columns
    if columns == given:
        return fit_rows(recipe, rows, seed)
    picked = np.array([given.index(name) for name in columns])
    rows = rows.take(np.flatnonzero(~np.isnan(rows.x[:, picked]).all(axis=1)))
    x = rows.x[:, picked]
    rows = attrs.evolve(rows, x=x, columns=columns, groups=link_rows(x, rows.groups.tolist()))
    model = fit_rows(recipe, rows, seed)
    state = {**model.state, "picked": picked, "given": np.array(len(given))}
    if len(columns) == len(given):  # a width cannot tell two orders apart, so take the given one
        state["columns"] = np.array(given)
    return attrs.evolve(model, state=state)


def fit_rows(recipe: Recipe, rows: Rows, seed: int | None = None) -> Model:
    """`fit`, on every column of rows whose features the caller has already chosen."""
    return alone(fit_steps(recipe, rows, seed))


def fit_steps(recipe: Recipe, rows: Rows, seed: int | None) -> Steps[Model]:
    if not rows.x.size:
        raise DataError(
            tr("there are no rows, or no feature columns, to fit on"), code="nothing_to_fit"
        )
    seed = recipe.seed if seed is None else seed
    # Sorting a spreadsheet must not change which row a random draw falls on.
    rows = stages.with_targets(recipe, rows.take(np.lexsort((rows.groups, rows.labels, *rows.x.T))))
    rows = attrs.evolve(rows, named=(*rows.named, *named_columns(recipe.data, rows.columns)))
    state = {"columns": np.array(rows.columns, dtype=str)}
    final, point, seconds = recipe, np.zeros(0), 0.0
    if recipe.optimizer:
        started = time.perf_counter()
        found, failures = yield from search(recipe, rows, seed)
        point, seconds = found.point, time.perf_counter() - started
        state["search/genes"] = point[: len(recipe.search.space)]
        state["search/curve"] = found.curve
        state["search/failed"] = np.array(len(failures))
        state["search/failure"] = np.array(failures[:1], dtype=str)
        state["search/why"] = np.array([json.dumps(message_to_json(e)) for e in failures[:1]], str)
        state["search/drawn"] = np.array(len(rows) > recipe.search.max_rows)
        try:
            final = tuned(recipe, point)
        except ValueError as error:
            raise InrushError(
                tr(
                    "{name}: the search found no valid settings: {cause}",
                    name=recipe.name,
                    cause=reason(error),
                ),
                code="search_failed",
            ) from error
    learned, prepared = stages.fit_preprocess(final, rows, seed)
    weights = starting_weights(recipe, point, weight_count(final, prepared))
    learned |= yield from stages.learner_steps(final, prepared, seed, weights)
    model = Model(recipe, state | learned, seconds)
    if recipe.optimizer and not np.isfinite(found.fitness):
        model.outputs(rows.x)  # lets a faulty plugin name its own cause first
        raise InrushError(
            tr(
                "{name}: every candidate of the search failed in {part}",
                name=recipe.name,
                part=recipe.learner.label,
            ),
            code="search_failed",
        )
    return model
