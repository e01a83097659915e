"""What `monitor` is given, opened: tables, a saved model or a mine file."""

import datetime
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

import attrs
import numpy as np

from inrush_core import ReadOptions
from inrush_water.api import opening
from inrush_water.api.results import FittedBaseline
from inrush_water.findings import refuse
from inrush_water.mine.recognising import is_mine_file
from inrush_water.monitoring.records import Survey
from inrush_water.monitoring.survey import EVERY_SITE
from inrush_water.samples.table import WaterTable, concatenate
from inrush_water.sheets import TableLike, pair
from inrush_water.sheets.reader import set_faults_aside
from inrush_water.sheets.words.dates import read_time
from inrush_water.verdict.knowledge import Knowledge, Names, split_names

if TYPE_CHECKING:
    from inrush_water.api.identifying import BaselineLike
    from inrush_water.api.mine_in_use import MineInUse

Date = str | datetime.date | np.datetime64
NewNormals = Mapping[str, Date | Sequence[Date]] | Names
Result = TypeVar("Result", bound=Survey)


@attrs.frozen(eq=False)
class Given:
    baseline: WaterTable
    series: WaterTable
    knowledge: Knowledge
    normals: dict[str, list[np.datetime64]]
    tracers: Sequence[str]
    files: tuple[Path, ...]
    mine: "MineInUse | None"

    def recorded(self, result: Result) -> Result:
        """A mine file keeps the watches and alarms."""
        if self.mine is None:
            return result
        from inrush_water.api.mine_alarms import record_alarms

        normals = {site: list(map(str, times)) for site, times in self.normals.items()}
        settings = {"knowledge": self.knowledge.to_json(), "normals": normals}
        return record_alarms(self.mine.mine, self.mine.state.revision, settings, result)


def opened(
    baseline: "BaselineLike",
    series: TableLike | None,
    knowledge: Knowledge,
    accept: NewNormals,
    tracers: Sequence[str],
    options: ReadOptions | None,
    sample_options: ReadOptions | None,
) -> Given:
    """What a saved model or a mine file knows applies, where the call does not say otherwise."""
    files, normals, mine = opening.paths(baseline, series), _new_normals(accept), None
    table: TableLike | FittedBaseline
    if is_mine_file(baseline):
        from inrush_water.api.mine_in_use import MineInUse

        mine = MineInUse.of(baseline)
        table, knowledge = mine.labelled(), knowledge.over(mine.knowledge)
        series = mine.series() if series is None else series
    else:
        table = opening.loaded_if_model(cast("TableLike | FittedBaseline", baseline))
    if isinstance(table, FittedBaseline):
        files, knowledge = files + table.inputs, knowledge.over(table.knowledge)
        tracers = tracers or opening.named_tracers(table)
        # A source of one site is never a verdict, but its water can still be watched for.
        lone = table.aside.without(opening.lone_sources(table))[1]
        table = concatenate([table.table, lone])

    tracers = split_names(tracers)
    known, series = _tables(table, series, tracers, options or ReadOptions(), sample_options)
    if mine:
        series = _with_history(series, mine.state.table)
        kept = {site: mine.state.normals.get(str(site), ()) for site in set(series.sites or ())}
        for site, times in _new_normals({str(site): each for site, each in kept.items()}).items():
            normals.setdefault(site, []).extend(times)
    return Given(known, series, knowledge, normals, tracers, files, mine)


def _with_history(series: WaterTable, kept: WaterTable) -> WaterTable:
    """A new table's sites bring their other samples from the mine file."""
    sites, keys = set(filter(None, series.sites or ())), set(series.keys)
    others = zip(kept.sites or (), kept.iso_times(), kept.keys, strict=False)
    rows = np.flatnonzero(
        [site in sites and bool(time) and key not in keys for site, time, key in others]
    )
    if not len(rows):
        return series
    return concatenate([series, set_faults_aside(kept.take(rows), tolerant=True)])


def _tables(
    baseline: TableLike,
    series: TableLike | None,
    tracers: Sequence[str],
    options: ReadOptions,
    sample_options: ReadOptions | None,
) -> tuple[WaterTable, WaterTable]:
    # A bad cell spoils a sample only in an analyte that is named.
    options = attrs.evolve(options, use=(*options.use, *tracers))
    reading = attrs.evolve(sample_options or options, use=options.use)
    shares_file = series is None and pair.samples_are_in_another_sheet(options, reading)
    if isinstance(baseline, WaterTable):
        known = baseline
    else:
        series = baseline if shares_file else series
        other = None if series is None else reading
        known = pair.read_one_of_two(baseline, options, other, tolerant=True)

    if series is None:
        unlabelled = np.array([not source for source in known.sources], dtype=bool)
        if not unlabelled.any():
            raise refuse("monitor.no_series")
        return known.take(~unlabelled), known.take(unlabelled)
    table = opening.read_samples(series, reading, options)
    if shares_file:
        pair.refuse_same_sheet(known, table, reading.sheet)
    return known, table


def _new_normals(accept: NewNormals) -> dict[str, list[np.datetime64]]:
    if isinstance(accept, Mapping):
        dates = {site: np.array(each, dtype=object).ravel() for site, each in accept.items()}
        pairs = [(site, str(date)) for site, each in dates.items() for date in each]
    else:
        texts = [accept] if isinstance(accept, str) else accept
        pairs = [text.replace("＝", "=").rpartition("=")[::2] for text in texts]
    normals: dict[str, list[np.datetime64]] = {}
    for site, date in pairs:
        if (time := read_time(date)) is None:
            raise refuse("monitor.bad_accept", text=f"{site}={date}".lstrip("="))
        normals.setdefault(site.strip() or EVERY_SITE, []).append(time)
    return normals
