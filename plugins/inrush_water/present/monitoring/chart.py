"""One site through time: its states, the added share, its chemistry, and its flow or level."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from inrush_core import Array, Message, choose_language, tr, translate
from inrush_water.monitoring.analytes import METERS
from inrush_water.monitoring.records import Site, Survey
from inrush_water.monitoring.states import STATES
from inrush_water.present.figures.canvas import FAINT, INK, NOTE_SIZE, Diagram, house_style
from inrush_water.present.figures.lettering import shorten, text_width
from inrush_water.present.figures.palette import COLOURS, DASHES
from inrush_water.present.figures.scene import MOST_VECTOR_POINTS, SYMBOLS
from inrush_water.present.monitoring.sentences import STATE_NAMES

WIDTH = 4.9
"""Inches: narrower than a journal's figure, so that its text can be read on a phone."""
LEFT, RIGHT, TITLE = 0.55, 0.36, 0.27
ACROSS = WIDTH - LEFT - RIGHT
LOOKS = {
    "learning": ("#c8c8c8", "o"),
    "steady": ("#009e73", "o"),
    "changed": ("#56b4e9", "s"),
    "watch": ("#f0b000", "D"),
    "alarm": ("#c81e14", "^"),
}
DAY = np.timedelta64(1, "D")
BESIDE = ("flow", "level")
MOST_LINES = 8


def site_chart(result: Survey, site: Site, language: str | None = None) -> Diagram:
    """A site's states and added share through time, above its chemistry and its flow or level."""
    language, rows = choose_language(language), np.array(site.rows)
    days = (np.asarray(result.samples.times)[rows] - np.datetime64("1970-01-01")) / DAY
    beside = [name for name in BESIDE if np.isfinite(result.samples.column(name)[rows]).any()]
    heights = [1.5, 1.05, *[0.7] * len(beside)]
    with house_style():
        diagram = Diagram(sum(heights) + TITLE * len(heights) + 0.45, language, WIDTH)
        tops = TITLE + np.cumsum([0, *(height + TITLE for height in heights[:-1])])
        panels = [
            diagram.panel(LEFT, top, ACROSS, up) for top, up in zip(tops, heights, strict=True)
        ]
        titles = [_shares(panels[0], result, site, days), tr("Change from the first value")]
        lines = list(_chemistry(panels[1], result, rows, days))
        for axes, name in zip(panels[2:], beside, strict=True):
            _line(axes, days, result.samples.column(name)[rows], color=INK)
            if name == "flow":
                axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
            axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
            titles.append(_with_unit(result, name))
        for axes, title in zip(panels, titles, strict=True):
            axes.set_title(shorten(translate(title, language), ACROSS), loc="left", pad=4, y=1)
            axes.grid(axis="y")
            _time_axis(axes, days, labelled=axes is panels[-1])
            keep_small(axes, len(rows))
            for row in site.normal_from:
                axes.axvline(days[row - site.rows.start], color=INK, linestyle=":", linewidth=1)
        diagram.add_key(*state_key(result, rows))
        diagram.add_key([line for line, _ in lines], [label for _, label in lines], handle=2)
        if site.since and site.toward not in result.hazards:
            diagram.add_note(
                tr("The present change does not fit this source, so its share means little.")
            )
        if 0 < result.is_analysis[rows].sum() < len(rows):
            diagram.add_note(
                tr("A meter reading has a small mark, and only if it shows added water.")
            )
        if site.normal_from:
            diagram.add_note(tr("A dotted line marks an accepted new normal."))
        return diagram.finish()


def keep_small(axes: Axes, samples: int) -> None:
    """The marks of a long series become a bitmap, or its page would take many megabytes."""
    if samples > MOST_VECTOR_POINTS:
        for artist in (*axes.lines, *axes.collections):
            artist.set_rasterized(True)


def state_marker(state: str, size: float = 6) -> dict[str, Any]:
    """Arguments for `Axes.plot`. The shape alone tells the states that need attention."""
    colour, shape = LOOKS[state]
    return {
        "linestyle": "none",
        "marker": shape,
        "markersize": size * {"D": 0.9, "^": 1.2}.get(shape, 1),
        "markerfacecolor": colour,
        "markeredgecolor": INK,
        "markeredgewidth": size / 12,
    }


def state_key(result: Survey, rows: Array) -> tuple[list[Line2D], list[str]]:
    states = [STATES[at] for at in np.unique(result.states[rows])]
    return [Line2D([], [], **state_marker(s)) for s in states], [STATE_NAMES[s] for s in states]


def _drawn_hazard(result: Survey, site: Site) -> int:
    """The one that it moved toward; or else the one most surely present, or best measured."""
    if site.toward in result.hazards:
        return result.hazards.index(site.toward)
    added = np.nan_to_num(result.added[site.rows.start : site.rows.stop])
    return int(np.lexsort((added[..., 2].mean(axis=0), -added[..., 1].max(axis=0)))[0])


def _shares(axes: Axes, result: Survey, site: Site, days: Array) -> Message:
    rows, hazard = np.array(site.rows), _drawn_hazard(result, site)
    share, low, high = result.added[rows, hazard].T
    states, full = result.states[rows], result.is_analysis[rows]
    joined = ~np.isnan(share) & (full if full.any() else True)
    axes.fill_between(days[joined], low[joined], high[joined], color=COLOURS[0], alpha=0.2, lw=0)
    axes.plot(days[joined], share[joined], color=COLOURS[0], linewidth=1.2)
    size = float(np.clip(330 / max(joined.sum(), 1), 3, 6))
    for at, state in enumerate(STATES):
        for chosen, scale in ((~joined, 0.55), (joined, 1)):
            if (shown := chosen & (states == at) & (joined | (low > 0))).any():
                marker = state_marker(state, size * scale)
                axes.plot(days[shown], share[shown], **marker, clip_on=False, zorder=3)

    # Each state lasts until the next sample, so a strip shows it even where there is no share.
    starts = np.flatnonzero(np.diff(states, prepend=-1))
    edges = np.r_[days[starts], days[-1] + _margin(days)]
    axes.broken_barh(
        np.column_stack([edges[:-1], np.diff(edges)]).tolist(),
        (0.93, 0.07),
        transform=axes.get_xaxis_transform(),
        facecolors=[LOOKS[STATES[state]][0] for state in states[starts]],
        edgecolor=FAINT,
        linewidth=0.4,
    )
    top = max(0.2, np.fmax.reduce(np.r_[share[low > 0], high[joined]], initial=0))
    axes.set_ylim(0, 1.14 * top)
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, top)
    axes.set_yticks([tick for tick in ticks if tick <= 1.03 * top])
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return tr("Added share of {source}, with its 90% band", source=result.hazards[hazard])


def _chemistry(
    axes: Axes, result: Survey, rows: Array, days: Array
) -> Iterator[tuple[Line2D, str]]:
    meters = () if result.is_analysis[rows].all() else METERS
    columns = {name: result.samples.column(name)[rows] for name in (*result.tracers, *meters)}
    known = {name: each for name, each in columns.items() if np.nan_to_num(each).any()}
    for at, (name, values) in enumerate(list(known.items())[:MOST_LINES]):
        first = values[np.nan_to_num(values) != 0][0]
        look = {"color": COLOURS[at], "linestyle": DASHES[at // 3 % len(DASHES)]}
        line = _line(axes, days, (values - first) / abs(first), **look)
        yield line, SYMBOLS.get(name) or result.samples.label(name)
    low, high = axes.get_ylim()
    # One slip of a decimal point must not flatten everything else.
    axes.set_ylim(min(low, -0.2), float(np.clip(high, 0.2, 5)))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda value, _: f"{value:+.0%}" if round(value, 6) else "0")


def _line(axes: Axes, days: Array, values: Array, **look: Any) -> Line2D:
    known = ~np.isnan(values)
    marker = "." if known.sum() <= 40 else ""
    return axes.plot(days[known], values[known], marker=marker, ms=3, linewidth=1.1, **look)[0]


def _with_unit(result: Survey, name: str) -> Message:
    unit = next((each.unit for each in result.samples.readings if each.meaning == name), "")
    label = result.samples.label(name)
    return tr("{name} ({unit})", name=label, unit=unit) if unit else tr("{items}", items=label)


def _margin(days: Array) -> float:
    return float(0.03 * (days[-1] - days[0]) or 2)


def _time_axis(axes: Axes, days: Array, labelled: bool) -> None:
    """Dates in digits, which read alike in every language."""
    low, high = days[0] - _margin(days), days[-1] + _margin(days)
    axes.set_xlim(low, high)
    untyped: Any = dates
    locator = untyped.AutoDateLocator(minticks=3, maxticks=8)
    ticks = [at for at in locator.tick_values(*untyped.num2date([low, high])) if low <= at <= high]
    times = untyped.num2date(ticks)
    forms = (
        ("%m-%d\n%H:%M", any(time.hour or time.minute for time in times)),
        ("%Y-%m-%d", any(time.day > 1 for time in times)),
        ("%Y-%m", any(time.month > 1 for time in times)),
        ("%Y", True),
    )
    labels = [time.strftime(next(form for form, needed in forms if needed)) for time in times]
    axes.set_xticks(ticks, [""] * len(ticks))
    if labelled:
        room = ACROSS / (text_width(labels[0], NOTE_SIZE) + 0.15) if labels else 1
        every = int(np.ceil((len(labels) + 0.5) / room))
        axes.set_xticks(ticks, [text * (at % every == 0) for at, text in enumerate(labels)])
