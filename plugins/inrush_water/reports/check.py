"""The report on `check`: what was read, and what is wrong with it."""

from pathlib import Path

from inrush_water.checking import Check
from inrush_water.figures import correlation, pca, piper
from inrush_water.reports.page import embed_if_drawable, write_page

MOST_FLAGGED = 100
MOST_LISTED = 100


def write_check_report(result: Check, path: str | Path, language: str) -> None:
    table, use = result.table, result.features
    # A sample that could not be read matters more than one with a doubt.
    flagged = sorted(result.flags, key=lambda row: row not in table.broken)
    write_page(
        "check.html",
        path,
        language,
        result=result,
        table=table,
        findings=[finding.text(language) for finding in result.findings],
        notes=[note.text(language) for note in table.remarks(use)],
        flagged=flagged[:MOST_FLAGGED],
        listed=range(min(len(table), MOST_LISTED)),
        piper=embed_if_drawable(lambda: piper(table, language=language)),
        correlation=embed_if_drawable(lambda: correlation(table, use=use, language=language)),
        pca=embed_if_drawable(lambda: pca(table, use=use, language=language)),
    )
