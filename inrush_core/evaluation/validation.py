"""The outer loop: everything is fitted, and searched, on each split's training rows alone."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args

import attrs
import numpy as np

from inrush_core.data.arrays import Array
from inrush_core.data.dataset import Dataset, ReadOptions
from inrush_core.errors import InrushError, suggest
from inrush_core.evaluation.fits import Fold, fit_folds
from inrush_core.evaluation.fits import score_folds as score_folds
from inrush_core.evaluation.metrics import BY_SOURCE, Metrics, effective_sites, roc_curve
from inrush_core.evaluation.samples import SampleScores
from inrush_core.evaluation.splitting import ValidationPlan, plan_validation
from inrush_core.fitting.provenance import provenance
from inrush_core.frames import as_frame, html_table
from inrush_core.messages import joined, tr
from inrush_core.recipe.files import RecipeLike, load_recipe
from inrush_core.recipe.overrides import Overrides
from inrush_core.recipe.schema import Recipe
from inrush_core.recipe.tables import TableLike, read_for
from inrush_core.serializing import json_ready

TableName: TypeAlias = Literal["samples", "sources", "folds", "importance"]


@attrs.frozen(eq=False, slots=False)
class Validation:
    """A recipe's score on rows that it has not seen, and every fit behind that score."""

    recipe: Recipe
    dataset: Dataset
    """The labelled rows, to which the splits' positions refer."""
    plan: ValidationPlan
    folds: tuple[Fold, ...]
    metrics: Metrics
    """On held-out rows."""
    training_fit: Metrics
    """On the rows that each model was fitted on. It is no measure of accuracy."""

    @classmethod
    def of(
        cls, recipe: Recipe, dataset: Dataset, plan: ValidationPlan, folds: Sequence[Fold]
    ) -> "Validation":
        held_out, own = (score_folds(recipe, dataset.rows, folds, side) for side in (False, True))
        return cls(recipe, dataset, plan, tuple(folds), held_out, own)

    def __repr__(self) -> str:
        return f"<Validation {self.recipe.name}: {self.metrics}; {self.plan.description}>"

    def _repr_html_(self) -> str:
        metrics, (low, high) = self.metrics, self.metrics.interval
        caption = tr(
            "{name}: {accuracy:.1%} right (95% interval {low:.1%} to {high:.1%}), where the "
            "largest class is {largest:.1%}; {method}",
            name=self.recipe.name,
            accuracy=metrics.accuracy,
            low=low,
            high=high,
            largest=metrics.largest_class,
            method=self.plan.description,
        )
        return html_table(joined([caption, *self.notes]), self.records("sources"))

    @cached_property
    def samples(self) -> SampleScores:
        """What was made of each tested sample."""
        return SampleScores.of(self.recipe, self.dataset, self.folds)

    @property
    def importance(self) -> dict[str, float] | None:
        """The held-out accuracy that is lost without each column, if `importance` was asked for."""
        losses = [fold.importance for fold in self.folds if fold.importance is not None]
        if not losses:
            return None
        mean = np.average(losses, axis=0, weights=[len(fold.scores) for fold in self.folds])
        return dict(zip(self.dataset.columns, mean.tolist(), strict=True))

    def roc(self) -> dict[str, tuple[Array, Array]]:
        """Each tested source's false and true positive rates, against all the others."""
        labels = np.concatenate([self.dataset.rows.labels[fold.split.test] for fold in self.folds])
        scores = np.concatenate([fold.scores for fold in self.folds])
        return {
            name: roc_curve(labels == at, scores[:, at])
            for at, name in enumerate(self.dataset.sources)
            if not np.isnan(self.metrics.auc[at])
        }

    def records(self, table: TableName = "samples") -> list[dict[str, Any]]:
        """A dict for each of the "samples", "sources", "folds" or columns' "importance"."""
        if table == "sources":
            tested = np.bincount(self.samples.labels, minlength=len(self.dataset.sources))
            return [
                {"source": name, "samples": int(tested[at])}
                | {key: float(getattr(self.metrics, key)[at]) for key in BY_SOURCE}
                for at, name in enumerate(self.dataset.sources)
            ]
        if table == "folds":
            return list(map(self._fold_record, self.folds))
        if table == "importance":
            ranked = sorted((self.importance or {}).items(), key=lambda pair: -pair[1])
            return [{"column": name, "importance": loss} for name, loss in ranked]
        if table != "samples":
            raise InrushError(
                tr(
                    "there is no table '{table}'; {hint}",
                    table=table,
                    hint=suggest(table, get_args(TableName)),
                )
            )
        return self.samples.records()

    def to_frame(self, table: TableName = "samples") -> Any:
        """The same `records`, as a pandas DataFrame."""
        return as_frame(self.records(table))

    def _fold_record(self, fold: Fold) -> dict[str, Any]:
        split, districts = fold.split, self.dataset.districts
        right = fold.scores.argmax(axis=1) == self.dataset.rows.labels[split.test]
        record: dict[str, Any] = {"repeat": split.repeat, "fold": split.fold, "seed": split.seed}
        if districts and self.plan.scheme == "districts":
            record["district"] = districts[split.test[0]]
        record |= {"tested": len(right), "accuracy": float(right.mean()), "chosen": fold.chosen}
        return record | {
            key: fact for key, fact in fold.facts.items() if not isinstance(fact, list)
        }

    @property
    def tested_groups(self) -> Array:
        return self.dataset.groups.take(self.samples.rows)

    @property
    def notes(self) -> tuple[str, ...]:
        counts = Counter(note for fold in self.folds for note in dict.fromkeys(fold.notes))
        fits = [
            tr("In {count} of {total} fits: {note}", count=count, total=len(self.folds), note=note)
            for note, count in counts.items()
        ]
        return (*self.dataset.notes, *self.plan.notes, *fits)

    def to_json(self) -> dict[str, Any]:
        """What `inrush run --json` prints."""
        sources = self.dataset.sources
        training_fit = self.training_fit.to_json(sources)
        del training_fit["interval"]
        result: dict[str, Any] = json_ready(
            self.metrics.to_json(sources)
            | {
                "sources": sources,
                "features": self.dataset.columns,
                "rows": len(self.dataset),
                "sites": len(np.unique(self.tested_groups)),
                "effective_sites": effective_sites(self.tested_groups),
                "scheme": self.plan.scheme,
                "method": self.plan.description,
                "training_fit": training_fit,
                "folds": self.records("folds"),
                "samples": self.samples.to_json(),
                "notes": self.notes,
            }
            | ({"importance": self.importance} if self.importance else {})
            | provenance(self.recipe, self.dataset)
        )
        return result


def validate_dataset(
    recipe: Recipe, dataset: Dataset, importance: bool = False, jobs: int | None = None
) -> Validation:
    """`validate`, on every column of a dataset whose features the caller has already chosen."""
    dataset = dataset.labelled()
    plan = plan_validation(recipe, dataset)
    folds = fit_folds(recipe, dataset.rows, plan.splits, importance, jobs)
    return Validation.of(recipe, dataset, plan, folds)


def validate(
    recipe: RecipeLike,
    dataset: TableLike,
    *,
    test: TableLike | None = None,
    importance: bool = False,
    jobs: int | None = None,
) -> Validation:
    """Score a recipe on rows that it has not seen: by its [evaluate], or on a second table.

    `jobs` is the most cores to use: by default one, or what `using_cores` allows.
    """
    return run(recipe, dataset, test=test, importance=importance, jobs=jobs)


def run(
    recipe: RecipeLike,
    data: TableLike,
    overrides: Overrides | None = None,
    options: ReadOptions | None = None,
    *,
    test: TableLike | None = None,
    importance: bool = False,
    jobs: int | None = None,
) -> Validation:
    """`validate`, with changes to the recipe and options for reading, as `inrush run` does."""
    recipe, dataset = read_for(load_recipe(recipe, overrides), data, options, test)
    return validate_dataset(recipe, dataset, importance, jobs)
