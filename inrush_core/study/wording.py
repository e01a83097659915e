"""A study's summary in words and in cells, for the terminal, Markdown and LaTeX alike."""

from collections.abc import Iterator
from typing import Any

import attrs

from inrush_core.study.result import StudyResult, StudyTable

METHOD = (
    "Accuracy is on held-out rows, with a 95% interval that counts sites. The difference is in "
    "points, with an unadjusted 95% interval by the corrected resampled t-test on paired folds. "
    "p is after Holm's correction among the variants that share a reference."
)
_SHORT = {
    None: "reference",
    "inseparable": "cannot be separated",
    "other splits": "not paired",
    "one test set": "not tested",
}


@attrs.frozen
class Sheet:
    """A table to be typeset. The first `left` columns are text."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    left: int
    notes: list[str]


def p_text(p: float | None) -> str:
    if p is None:
        return ""
    return "<0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def _points(share: float) -> str:
    return f"{round(100 * share, 1) + 0.0:+.1f}"


def _difference(row: dict[str, Any]) -> str:
    mean, low, high = (row[f"difference{end}"] for end in ("", "_low", "_high"))
    if low is None:
        return "" if mean is None else _points(mean)
    return f"{_points(mean)} ({_points(low)} to {_points(high)})"


def sentence(row: dict[str, Any]) -> str:
    """What a row of the summary says of accuracy."""
    name, reference, verdict = row["variant"], row["reference"], row["verdict"]
    if row["status"] == "failed":
        return f"{name} failed: {row['error']}"
    if verdict is None:
        return f"{name} is the reference."
    figures = f"difference in points {_difference(row)}, p {p_text(row['p_holm'])}"
    return {
        "better": f"{name} is more accurate than {reference}: {figures}.",
        "worse": f"{name} is less accurate than {reference}: {figures}.",
        "inseparable": f"The data cannot separate {name} from {reference}: {figures}.",
        "one test set": f"{name} is not tested against {reference}: one fixed test set cannot "
        "separate them.",
        "other splits": f"{name} is not paired with {reference}, as its splits differ: "
        f"{row['method']}, where the largest class is {row['largest_class']:.1%}.",
        "reference failed": f"{name} is not compared, as {reference} failed.",
    }[verdict]


def title_of(table: StudyTable) -> str:
    drawn = f" drawn from {table.rows_in_file:,}" if table.rows < table.rows_in_file else ""
    return (
        f"{table.name}{' (simulated data)' if table.simulated else ''}: {table.rows:,} rows"
        f"{drawn}, {table.sites:,} sites, {len(table.sources)} sources; {table.method}"
    )


def sheets(result: StudyResult) -> Iterator[Sheet]:
    """One for each table of the study, and one of ranks if there are several."""
    one_reference = len({each.reference for each in result.variants} - {None}) == 1
    for table in result.tables:
        rows = [row for row in result.summary if row["table"] == table.name]
        header = ["variant", "against", "finding", "accuracy, %", "difference", "p", "RMSE"]
        lines = [header, *map(_cells, rows)]
        if one_reference:
            lines = [[line[0], *line[2:]] for line in lines]
        odd = ("failed", "other splits")
        notes = [row["finding"] for row in rows if {row["status"], row["verdict"]} & set(odd)]
        notes += (
            f"The RMSE of {row['variant']} is on other targets than that of {row['reference']}, "
            "and the two cannot be compared."
            for row in rows
            if row["mse_verdict"] == "other targets"
        )
        yield Sheet(title_of(table), lines[0], lines[1:], 2 if one_reference else 3, notes)
    if result.critical_difference is not None:
        yield Sheet(
            f"Ranks across {len(result.tables)} tables",
            ["variant", "mean rank", "mean accuracy, %"],
            [
                [row["variant"], f"{row['mean_rank']:.2f}", f"{100 * row['mean_accuracy']:.1f}"]
                for row in result.ranks
            ],
            1,
            [
                "The data cannot separate mean ranks that are less than "
                f"{result.critical_difference:.2f} apart (Nemenyi, 5%)."
            ],
        )


def _cells(row: dict[str, Any]) -> list[str]:
    names = [row["variant"], row["reference"] or ""]
    if row["status"] == "failed":
        return [*names, "failed", "", "", "", ""]
    accuracy, low, high = (100 * row[f"accuracy{end}"] for end in ("", "_low", "_high"))
    return [
        *names,
        _SHORT.get(row["verdict"], row["verdict"]),
        f"{accuracy:.1f} ({low:.1f} to {high:.1f})",
        _difference(row),
        p_text(row["p_holm"]),
        "" if row["rmse"] is None else f"{row['rmse']:#.3g}",
    ]
