"""`identify`, `fit` and `demo`, as Python functions."""

from collections.abc import Sequence
from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, cast

import attrs
import numpy as np

from inrush_core import (
    Overrides,
    ReadOptions,
    Recipe,
    RecipeLike,
    is_model_file,
    load_recipe,
    with_features,
)
from inrush_water.api import opening
from inrush_water.api.results import FittedBaseline, Identification
from inrush_water.features.readings import SUMS
from inrush_water.findings import Finding, refuse
from inrush_water.mine.recognising import is_mine_file
from inrush_water.samples.table import WaterTable, concatenate
from inrush_water.sheets import TableLike as TableLike
from inrush_water.sheets import pair
from inrush_water.verdict.answers import answer
from inrush_water.verdict.baseline import CONFIDENCE
from inrush_water.verdict.columns import for_samples
from inrush_water.verdict.flags import signatures
from inrush_water.verdict.knowledge import Groups, Knowledge, Names, Priors, split_names
from inrush_water.verdict.selection import SetAside, noted

if TYPE_CHECKING:
    from inrush_water.api.mine import Mine
    from inrush_water.api.mine_in_use import MineInUse

BaselineLike: TypeAlias = "TableLike | FittedBaseline | Mine"


def identify(
    baseline: BaselineLike,
    samples: TableLike | None = None,
    *,
    recipe: RecipeLike | None = None,
    overrides: Overrides | None = None,
    confidence: float = CONFIDENCE,
    sources: Sequence[str] = (),
    tracers: Sequence[str] = (),
    groups: Groups = (),
    hazards: Names = (),
    priors: Priors = (),
    keep_all: bool = False,
    options: ReadOptions | None = None,
    sample_options: ReadOptions | None = None,
) -> Identification:
    """Say where each sample's water comes from, and how far that can be trusted.

    `baseline` is a table of labelled samples, a saved model, the result of `fit`, or a mine file,
    which records the verdicts. Without `samples`, its unlabelled rows are identified.

    A source is a candidate unless it is ruled out at `confidence`. `sample_options` stand in for
    `options` in reading the samples, and may name another sheet of the baseline's workbook. The
    other arguments are those of `fit`.
    """
    if not 0.5 <= confidence <= 0.999:
        raise refuse("confidence", value=confidence)
    options = options or ReadOptions()
    sample_options = sample_options or options
    shares_file = samples is None and pair.samples_are_in_another_sheet(options, sample_options)
    if shares_file and isinstance(baseline, str | Path) and not is_model_file(baseline):
        samples = baseline
    other = None if samples is None else sample_options
    wishes = _Wishes(sources, tracers, Knowledge.of(groups, hazards, priors), keep_all)
    request = _Request.of(baseline, recipe, overrides, wishes, options, other)
    known = request.known
    if samples is None and request.mine:
        new = request.mine.unlabelled()
    elif samples is None:
        known, new = _part_unlabelled(known)
    else:
        named = request.options
        reading = attrs.evolve(sample_options, use=named.use, only=named.only)
        new = opening.read_samples(samples, reading, named)
        if shares_file and isinstance(known, WaterTable):
            pair.refuse_same_sheet(known, new, reading.sheet)
    if not len(new):
        raise refuse("no_samples", file=new.origin)
    if isinstance(known, WaterTable):
        request = attrs.evolve(request, recipe=for_samples(request.recipe, known, new))
    fitted = request.fit(known)
    if not {*fitted.features, *SUMS} & set(new.values) and not signatures(new):
        raise refuse("no_shared_column", file=new.origin, names=", ".join(fitted.features))
    answers = answer(fitted, new, confidence)
    result = Identification(
        fitted, new, confidence, answers, inputs=(*fitted.inputs, *opening.paths(samples))
    )
    return request.mine.recorded(result) if request.mine else result


def fit(
    table: BaselineLike,
    *,
    recipe: RecipeLike | None = None,
    overrides: Overrides | None = None,
    sources: Sequence[str] = (),
    tracers: Sequence[str] = (),
    groups: Groups = (),
    hazards: Names = (),
    priors: Priors = (),
    keep_all: bool = False,
    options: ReadOptions | None = None,
) -> FittedBaseline:
    """Fit, validate and calibrate a recipe on a table's labelled rows.

    `recipe` is by default "default", or a saved model's own; `overrides` are as for `--set`.
    `sources` keeps only those in the baseline, and `tracers` are the analytes that mixtures are
    worked out from. A saved model is fitted again only if one of these is given.

    `groups` such as `{"limestone": ["A", "B"]}` count as one source; `hazards` are the sources or
    groups whose water is dangerous; and `priors` such as `{"A": 3}` say how many times as likely
    geology makes each. A model keeps all three, and any that is given replaces its own.
    `keep_all` also learns from labels such as "mixed", analyses far out of balance and sources of
    one site.
    """
    wishes = _Wishes(sources, tracers, Knowledge.of(groups, hazards, priors), keep_all)
    request = _Request.of(table, recipe, overrides, wishes, options)
    return request.fit(request.known)


def demo() -> Identification:
    """Identify four simulated samples from the baseline of a simulated mine."""
    from inrush_water.samples.simulate import HAZARD

    with resources.as_file(resources.files("inrush_specs") / "example") as folder:
        result = identify(
            folder / "simulated_mine.csv", folder / "simulated_inrushes.csv", hazards=HAZARD
        )
    return attrs.evolve(result, simulated=True)


@attrs.frozen(eq=False)
class _Wishes:
    sources: Sequence[str]
    tracers: Sequence[str]
    knowledge: Knowledge
    keep_all: bool
    aside: SetAside | None = None


@attrs.frozen(eq=False)
class _Request:
    """A baseline that has been opened, and what is to be fitted to it."""

    known: WaterTable | FittedBaseline
    recipe: Recipe
    wishes: _Wishes
    options: ReadOptions
    """They name every analyte that is used, since a bad cell spoils a sample only in those."""
    inputs: tuple[Path, ...]
    mine: "MineInUse | None"

    @classmethod
    def of(
        cls,
        baseline: BaselineLike,
        recipe: RecipeLike | None,
        overrides: Overrides | None,
        wishes: _Wishes,
        options: ReadOptions | None,
        sample_options: ReadOptions | None = None,
    ) -> "_Request":
        inputs, options = opening.paths(baseline, recipe), options or ReadOptions()
        is_changed, mine = bool(recipe or overrides or options.use or options.only), None
        if is_mine_file(baseline):
            from inrush_water.api.mine_in_use import MineInUse

            mine = MineInUse.of(baseline)
            if is_changed or wishes.sources or wishes.tracers or wishes.keep_all:
                wishes = attrs.evolve(wishes, knowledge=wishes.knowledge.over(mine.knowledge))
                baseline = mine.labelled()
            else:
                baseline = mine.fitted()
        baseline = opening.loaded_if_model(baseline)
        if isinstance(baseline, FittedBaseline):
            recipe, inputs = recipe or baseline.recipe, (*inputs, *baseline.inputs)
            baseline, wishes = _reopened(baseline, wishes, is_changed=is_changed)
        chosen, options = with_features(load_recipe(recipe or "default", overrides), options)
        wishes = attrs.evolve(wishes, tracers=split_names(wishes.tracers))
        options = attrs.evolve(options, use=(*options.use, *wishes.tracers))
        if not isinstance(baseline, WaterTable | FittedBaseline):
            baseline = pair.read_one_of_two(
                cast(TableLike, baseline), options, sample_options, tolerant=True
            )
        return cls(baseline, chosen, wishes, options, inputs, mine)

    def fit(self, known: WaterTable | FittedBaseline) -> FittedBaseline:
        if isinstance(known, FittedBaseline):
            return known
        wishes = attrs.asdict(self.wishes, recurse=False)
        return opening.fit_table(known, self.recipe, self.inputs, **wishes)


def _reopened(
    saved: FittedBaseline, wishes: _Wishes, *, is_changed: bool
) -> tuple[WaterTable | FittedBaseline, _Wishes]:
    """The model itself if it serves; else its rows, to be fitted again as they stand."""
    knowledge, names = wishes.knowledge.over(saved.knowledge), saved.aside.names
    lone = opening.lone_sources(saved)
    wanted = {
        *split_names(wishes.sources, names),
        *(lone if wishes.keep_all else knowledge.named(lone)),
    }
    aside, returning = saved.aside.without(wanted)
    is_changed = is_changed or bool(wishes.sources or wishes.tracers or len(returning))
    own = opening.named_tracers(saved)
    now = _Wishes(wishes.sources, wishes.tracers or own, knowledge, keep_all=True, aside=aside)
    if not is_changed:
        return saved.knowing(knowledge) if wishes.knowledge else saved, now
    return noted(concatenate([saved.table, returning]), Finding("verdict.refitted_model")), now


def _part_unlabelled(known: WaterTable | FittedBaseline) -> tuple[WaterTable, WaterTable]:
    if isinstance(known, FittedBaseline):
        raise refuse("model_alone")
    unlabelled = np.array([not source for source in known.sources], dtype=bool)
    if not unlabelled.any():
        raise refuse("all_labelled", file=known.origin)
    return known.take(~unlabelled), known.take(unlabelled)
