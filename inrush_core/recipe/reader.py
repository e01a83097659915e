"""Turns a table into a `Recipe`, collecting every mistake on the way."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from inrush_core.errors import PluginError, RecipeError, reason, suggest
from inrush_core.messages import tr
from inrush_core.plugin.configured import Part
from inrush_core.plugin.contracts import (
    FeatureLearner,
    Learner,
    Optimizer,
    Preprocessor,
    Readout,
    Splitter,
)
from inrush_core.plugin.registry import Registry
from inrush_core.plugin.requirements import kind_name
from inrush_core.plugin.settings import (
    INVALID,
    Problems,
    Readers,
    join,
    read_field,
    read_fields,
    read_settings,
)
from inrush_core.recipe.schema import Evaluate, Recipe, Search, field_at
from inrush_core.recipe.space import Space, flatten, read_space

MAX_NESTING = 4


def read_recipe(table: Mapping[str, Any], origin: str, registry: Registry) -> Recipe:
    reader = _Reader(registry)
    recipe: Recipe = reader.recipe(table, "")
    if reader.problems:
        raise RecipeError(origin, dict.fromkeys(reader.problems))
    return recipe


class _Reader:
    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.problems: Problems = []
        self.classes: dict[str, Any] = {}
        self.depth = 0
        self.readers: Readers = {
            Recipe: self.recipe,
            Search: self.search,
            Space: partial(read_space, problems=self.problems),
            Part[Preprocessor]: partial(self.part, "preprocessor"),
            Part[Learner]: partial(self.part, "learner"),
            Part[Readout]: partial(self.part, "readout"),
            Part[Optimizer]: partial(self.part, "optimizer"),
            Part[Splitter]: partial(self.part, "split"),
        }

    def fault(self, path: str, key: str, message: str) -> None:
        self.problems.append((join(path, key), message))

    def part(self, kind: str, table: Any, path: str) -> Any:
        table = {"use": table} if isinstance(table, str) else table
        name = table.get("use") if isinstance(table, Mapping) else None
        if not isinstance(name, str):
            self.fault(
                path,
                "use",
                tr(
                    "must name the {kind}; {hint}",
                    kind=kind_name(kind),
                    hint=suggest("", self.registry.names(kind)),
                ),
            )
            return INVALID
        try:
            offer = self.registry.get(kind, name)
        except PluginError as error:
            self.fault(path, "use", reason(error))
            return INVALID
        self.classes[path] = offer.target
        settings = {key: value for key, value in table.items() if key != "use"}
        plugin = read_settings(offer.target, settings, path, self.problems, self.readers)
        return INVALID if plugin is INVALID else Part(kind, name, plugin, offer.provider)

    def search(self, table: Any, path: str) -> Search:
        """As much as is valid, so that its keys can still be checked against the other parts."""
        values = read_fields(Search, table, path, self.problems, self.readers)
        valid = {key: value for key, value in values.items() if value is not INVALID}
        return Search(**{**valid, "trial": flatten(valid.get("trial", {}))})

    def recipe(self, table: Any, path: str) -> Any:
        if self.depth > MAX_NESTING:
            self.problems.append((path, tr("recipes nest at most {limit} deep", limit=MAX_NESTING)))
            return INVALID
        before = len(self.problems)
        self.depth += 1
        values = read_fields(Recipe, table, path, self.problems, self.readers)
        self.depth -= 1
        self.check_learner(values, path)
        self.check_search(values, path, clean=len(self.problems) == before)
        evaluate = values.get("evaluate")
        first, *others = (isinstance(evaluate, Evaluate) and evaluate.instead_of_folds) or [""]
        for key in others:
            self.fault(
                path, f"evaluate.{key}", tr("cannot be combined with evaluate.{first}", first=first)
            )
        if len(self.problems) == before:
            self.check_candidates(Recipe(**values), path)
        return Recipe(**values) if len(self.problems) == before else INVALID

    def check_candidates(self, recipe: Recipe, path: str) -> None:
        """What a search may not vary, though each value is valid on its own."""
        search = recipe.search
        tried = [("space", d.key, value) for d in search.space.dimensions for value in d.values]
        tried += [("trial", key, value) for key, value in search.trial.items()]
        try:
            recipe.with_values(search.trial)
        except ValueError as error:
            self.fault(path, "search.trial", reason(error))
        for table, key, value in tried:
            place = f"search.{table}.{key}"
            try:
                other = recipe.with_values({key: value}).learner.plugin
            except ValueError:
                continue  # it may need another key to change with it
            with recipe.learner as own:
                if other.sequential != own.sequential:
                    self.fault(
                        path,
                        place,
                        tr("cannot switch sequence mode, which decides how a recipe is validated"),
                    )
                if (
                    table == "trial"
                    and search.weights
                    and other.weight_count(2, 2) != own.weight_count(2, 2)
                ):
                    self.fault(
                        path, place, tr("changes the number of the weights that are searched")
                    )

    def check_learner(self, values: dict[str, Any], path: str) -> None:
        learner = self.classes.get(join(path, "learner"))
        if learner is None:
            return
        if issubclass(learner, FeatureLearner) and "readout" not in values:
            choices = suggest("", self.registry.names("readout"))
            self.fault(
                path, "readout", tr("is required by this learner; {choices}", choices=choices)
            )
        if not issubclass(learner, FeatureLearner) and "readout" in values:
            self.fault(path, "readout", tr("this learner trains itself and takes none; remove it"))
        if learner.gives_probabilities and values.get("targets") == "codes":
            self.fault(path, "targets", tr("this learner is a classifier and cannot regress codes"))

    def check_search(self, values: dict[str, Any], path: str, clean: bool) -> None:
        search = values.get("search", Search())
        if search.weights or search.space:
            if "optimizer" not in values:
                self.fault(
                    path, "optimizer", tr("is required, since [search] names things to search")
                )
        elif "optimizer" not in values:
            if search != Search():
                self.fault(path, "search", tr("has no effect without an [optimizer]"))
        elif clean:
            self.fault(
                path,
                "search",
                tr("the optimizer needs `weights = true` or a [search.space]; or remove it"),
            )
        learner = values.get("learner")
        if search.weights and isinstance(learner, Part):
            with learner as plugin:
                if not plugin.weight_count(2, 2):
                    self.fault(
                        path,
                        "search.weights",
                        tr("'{name}' has no starting weights", name=learner.name),
                    )
        for each in search.space.dimensions:
            tried = list(each.values)
            if each.scale in ("float", "log"):
                tried = [*map(float, tried)]
            self.check_setting(values, join(path, "search.space"), each.key, tried)
        for key, value in search.trial.items():
            self.check_setting(values, join(path, "search.trial"), key, [value])
            if any(each.key == key for each in search.space.dimensions):
                self.fault(path, f"search.trial.{key}", tr("is also in [search.space]"))

    def check_setting(self, values: dict[str, Any], path: str, key: str, tried: list[Any]) -> None:
        section, *steps = key.split(".")
        if section not in ("preprocess", "learner", "readout") or not steps:
            self.fault(path, key, tr("must be a setting under preprocess, learner or readout"))
        elif section not in values:
            self.fault(path, key, tr("the recipe has no {section}", section=section))
        elif values[section] is not INVALID:
            try:
                field = field_at(values[section], steps)
            except LookupError as error:
                self.fault(path, key, reason(error))
                return
            for value in tried:
                if isinstance(value, Mapping):
                    self.fault(path, key, tr("must be a plain value, not a table"))
                else:
                    read_field(field, value, join(path, key), self.problems, {})
