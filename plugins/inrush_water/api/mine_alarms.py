"""Putting the watches and alarms of a mine's sites on its record."""

from pathlib import Path
from typing import Any, TypeVar

import attrs
import numpy as np

from inrush_water.findings import Finding
from inrush_water.mine.database import MineFileError, opened
from inrush_water.mine.history import add_run, worded
from inrush_water.monitoring.records import Survey
from inrush_water.present.monitoring import exports, sentences
from inrush_water.storage.mine_file import MineFile

S = TypeVar("S", bound=Survey)


def record_alarms(mine: MineFile, revision: int, settings: dict[str, Any], result: S) -> S:
    """A watch or alarm is recorded once for each new sample, however often it is seen."""
    result = attrs.evolve(result, simulated=mine.simulated)
    raised = {
        f"{site.state}|{site.since}|{site.toward}|{result.samples.keys[site.rows[-1]]}": site
        for site in result.sites
        if site.state in ("watch", "alarm")
    }
    if not raised:
        return result
    try:
        with opened(Path(mine), to_write=True) as file:
            known = {key for [key] in file.execute("SELECT key FROM alarms")}
            if new := {key: site for key, site in raised.items() if key not in known}:
                only_new = attrs.evolve(result, sites=tuple(new.values()))
                answers = exports.monitoring_json(only_new, "en")["sites"]
                entries = [
                    worded(
                        key,
                        answer,
                        sentences.headline(result, site),
                        sentences.warnings(result, site),
                        [*sentences.evidence(result, site)],
                    )
                    for (key, site), answer in zip(new.items(), answers, strict=True)
                ]
                inputs = result.samples.take(np.concatenate([site.rows for site in new.values()]))
                settings |= {
                    "tracers": result.tracers,
                    "data_hash": result.baseline.as_given().digest,
                }
                add_run(file, "alarms", entries, revision, settings, inputs)
    except MineFileError as error:
        failure = Finding("mine.not_recorded", {"cause": error.args[0]})
        return attrs.evolve(result, cautions=(*result.cautions, failure))
    return result
