"""Gives the core's `run` and `study` their reports and figures."""

from functools import partial
from pathlib import Path
from typing import Any

from inrush_core import choose_language, hookimpl, write_file


@hookimpl(trylast=True)
def inrush_write_report(kind: str, result: Any, path: Path, language: str | None) -> bool | None:
    if kind == "run":
        from inrush_water.present.research.run import render_run_report

        write_file(path, render_run_report(result, choose_language(language)))
    elif kind == "study":
        from inrush_water.present.research.study import render_study_report

        write_file(path, render_study_report(result, choose_language(language)))
    else:
        return None
    return True


@hookimpl
def inrush_paper_files(kind: str, result: Any, language: str) -> Any:
    from inrush_water.present.research import files, study, training

    if kind == "run":
        return files.run_files(result, language)
    if kind == "study":
        return files.figure_files(study.study_drawings(result, language))
    if kind == "learning-curve":
        return files.figure_files({kind: partial(training.learning, result, language)})
    return None
