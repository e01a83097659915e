"""A recipe: the parts of a model with all their settings, and how to search and validate it."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, Literal

import attrs

from inrush_core.errors import suggest
from inrush_core.messages import tr
from inrush_core.plugin.configured import Part
from inrush_core.plugin.contracts import Learner, Optimizer, Plugin, Preprocessor, Readout, Splitter
from inrush_core.plugin.registry import LOCAL
from inrush_core.plugin.settings import fields_of, setting, to_table
from inrush_core.recipe.space import Space


@attrs.frozen
class Data:
    use: tuple[str, ...] = setting((), help="Columns to add to the default features.")
    only: tuple[str, ...] = setting((), help="Columns to take in place of the default features.")
    optional: tuple[str, ...] = setting(
        (),
        help="Kinds of column to add where the table has them, such as analytes, "
        "district and position.",
    )


@attrs.frozen
class Search:
    folds: int = setting(5, low=2, high=100, help="Folds of the training rows behind the fitness.")
    split: Literal["folds", "redrawn"] = setting(
        "folds",
        help="Fixed folds, or a 70/30 split of the training rows drawn for each population.",
    )
    fitness: Literal["squared-error", "error-rate", "balanced-accuracy", "macro-f1"] = setting(
        "squared-error",
        help="Judged on the rows that a candidate was not fitted on. Scores count as 1 - score.",
    )
    target: float | None = setting(None, low=0, help="Stop once the fitness is this low.")
    weights: bool = setting(False, help="Search the learner's starting weights.")
    weight_limit: float = setting(
        1.0, above=0, high=1000, help="Searched weights lie within ± this."
    )
    max_rows: int = setting(
        1000, low=10, help="Rank candidates on a draw of this many rows; the winner gets them all."
    )
    space: Space = setting(Space(), help="The settings to search, and their ranges.")
    trial: dict[str, Any] = setting(
        attrs.Factory(dict), help="Settings that hold only while ranking, such as fewer epochs."
    )


@attrs.frozen
class Evaluate:
    folds: int = setting(5, low=2, high=1000, help="Stratified folds, grouped by site.")
    repeats: int | Literal["auto"] = setting(
        "auto",
        low=1,
        high=1000,
        help='Times the folds are drawn; "auto" is 5 below 100 rows, else 1.',
    )
    holdout: tuple[str | int, ...] = setting((), help="Sample ids to test on, in place of folds.")
    split: Part[Splitter] | None = setting(None, help="A plugin that picks the test set instead.")
    test_share: float | None = setting(
        None, above=0, below=1, help="Test on this random share of each source's sites instead."
    )
    test_from: date | None = setting(
        None, help="Fit on what was sampled before this date, and test on later sites instead."
    )
    leave_out: Literal["district"] | None = setting(
        None, help="Test on each district in turn, fitted on the others, instead."
    )

    @property
    def instead_of_folds(self) -> list[str]:
        """The keys that are set to choose the test rows."""
        keys = ("holdout", "split", "test_share", "test_from", "leave_out")
        return [key for key in keys if getattr(self, key)]

    def only_folds(self) -> "Evaluate":
        """A copy that tests every row, as calibration needs."""
        return Evaluate(folds=self.folds, repeats=self.repeats)


@attrs.frozen
class Recipe:
    """A model's plugins and settings, and how to search and validate it. See `load_recipe`."""

    name: str = setting("recipe", help="Shown in results; by default the file's name.")
    description: str = setting("", help="One line for `inrush recipes`.")
    seed: int = setting(0, low=0, high=2**63 - 1, help="Every random draw follows from it.")
    targets: Literal["one-hot", "codes"] = setting(
        "one-hot", help="One output for each source, or one output with the codes 1, 2, 3..."
    )
    intercept: bool = setting(
        False, help="With a readout: add a constant to the inputs and to the hidden features."
    )
    data: Data = setting(Data(), help="Which columns are features.")
    preprocess: tuple[Part[Preprocessor], ...] = setting((), help="Applied in order.")
    learner: Part[Learner] = setting(help="The model.")
    readout: Part[Readout] | None = setting(None, help="For a learner that yields hidden features.")
    optimizer: Part[Optimizer] | None = setting(None, help="Searches what [search] names.")
    search: Search = setting(Search(), help="What is searched, inside the training rows.")
    evaluate: Evaluate = setting(Evaluate(), help="The outer loop, which the search never sees.")

    def to_table(self) -> dict[str, Any]:
        """The completed recipe: plain data, with every default filled in."""
        idle = {"search": not self.optimizer, "intercept": not (self.readout or self.intercept)}
        names = [name for name in fields_of(Recipe) if not idle.get(name)]
        table: dict[str, Any] = to_table({name: getattr(self, name) for name in names})
        return table

    def to_nested_table(self) -> dict[str, Any]:
        """Inside another recipe, less the untouched keys that mean something only at the top."""
        top = [fields_of(Recipe)[name] for name in ("description", "data", "evaluate")]
        unused = {field.name for field in top if getattr(self, field.name) == field.default}
        return {key: value for key, value in self.to_table().items() if key not in unused}

    def to_toml(self) -> str:
        """The completed recipe, with every setting written out."""
        import tomli_w

        return tomli_w.dumps(self.to_table())

    def parts(self) -> Iterator[Part[Plugin]]:
        """Every plugin that it uses, those of nested recipes too."""
        own = (*self.preprocess, self.learner, self.readout, self.optimizer, self.evaluate.split)
        for part in filter(None, own):
            yield part
            for name in fields_of(type(part.plugin)):
                value = getattr(part.plugin, name)
                for item in value if isinstance(value, tuple) else [value]:
                    if isinstance(item, Recipe):
                        yield from item.parts()

    @property
    def is_local(self) -> bool:
        """Whether this program registered one of its plugins, which keeps its fits here."""
        return any(part.provider.package == LOCAL for part in self.parts())

    def with_values(self, values: Mapping[str, Any]) -> "Recipe":
        """A copy with settings changed by dotted key. Raises ValueError if a plugin refuses."""
        changed: Recipe = _changed(self, [(key.split("."), v) for key, v in values.items()])
        return changed


def position(step: str, names: Sequence[str | None]) -> int:
    """Where a key's step points in a list: a number from 0, or an item's name."""
    if step.isdecimal() and int(step) < len(names):
        return int(step)
    if names.count(step) == 1:
        return names.index(step)
    if step in names:
        raise LookupError(
            tr("'{step}' is there more than once; give its position, counted from 0", step=step)
        )
    known = [*map(str, range(len(names))), *(name for name in names if isinstance(name, str))]
    raise LookupError(
        tr("there is no '{step}' in the list; {hint}", step=step, hint=suggest(step, known))
    )


def _position_in(items: tuple[Any, ...], step: str) -> int:
    return position(step, [getattr(item, "name", None) for item in items])


def field_at(holder: Any, steps: Sequence[str]) -> "attrs.Attribute[Any]":
    """The setting that a dotted key leads to. Raises LookupError with the reason."""
    step, *rest = steps
    if isinstance(holder, tuple) and rest:
        return field_at(holder[_position_in(holder, step)], rest)
    holder = holder.plugin if isinstance(holder, Part) else holder
    fields = fields_of(type(holder))
    if step not in fields:
        raise LookupError(
            tr("there is no setting '{step}'; {hint}", step=step, hint=suggest(step, fields))
        )
    return field_at(getattr(holder, step), rest) if rest else fields[step]


def _changed(holder: Any, changes: list[tuple[list[str], Any]]) -> Any:
    # Each plugin gets all its changes at once, since it may check them against each other.
    if not changes:
        return holder
    if not changes[0][0]:
        return tuple(changes[-1][1]) if isinstance(changes[-1][1], list) else changes[-1][1]
    if isinstance(holder, Part):
        return Part(holder.kind, holder.name, _changed(holder.plugin, changes), holder.provider)
    by_step: dict[Any, list[tuple[list[str], Any]]] = {}
    for (step, *rest), value in changes:
        at = _position_in(holder, step) if isinstance(holder, tuple) else step
        by_step.setdefault(at, []).append((rest, value))
    if isinstance(holder, tuple):
        return tuple(_changed(item, by_step.get(at, [])) for at, item in enumerate(holder))
    return attrs.evolve(holder, **{s: _changed(getattr(holder, s), c) for s, c in by_step.items()})
