"""Names beside points, placed where they hide the least."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text

from inrush_core import Array
from inrush_water.present.figures.canvas import INK, NOTE_SIZE
from inrush_water.present.figures.lettering import only_measuring, shorten, text_width

LONGEST_NAME = 1.15  # inches
_DISTANCES = np.repeat([7.0, 14, 23, 34, 47, 62, 80], 16)  # points from a point to its name's edge
_ANGLES = np.resize(np.linspace(0, 2 * np.pi, 16, endpoint=False), len(_DISTANCES))
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
MOST_EXTENTS = 2000
_extents: dict[object, Array] = {}
"""Texts' boxes about their anchors, as each of a report's Piper diagrams has the same forty."""


def name_points(
    axes: Axes,
    points: Array,
    names: Sequence[str],
    *,
    boxed: bool = True,
    between: tuple[float, float] | None = None,
) -> None:
    """Name each point inside the axes, clear of other text and, if possible, of other points.

    `between` keeps the names within two values of x.
    """
    if not names:
        return
    scale = 72 / axes.figure.dpi
    places = axes.transData.transform(points) * scale
    plotted = [line.get_xydata() for line in axes.lines if line.get_transform() is axes.transData]
    crowd = np.concatenate([np.asarray(each)[:: np.size(each) // 600 + 1] for each in plotted])
    crowd = axes.transData.transform(crowd) * scale
    frame = axes.bbox.get_points() * scale
    if between:
        sides = axes.transData.transform([(x, points[0, 1]) for x in between])[:, 0] * scale
        frame[:, 0] = sides.clip(*frame[:, 0])
    taken = [_extent(text) * scale for text in axes.texts]
    taken += [np.array([place - 5, place + 5]) for place in places if np.isfinite(place).all()]
    leaders = np.empty((0, 2))

    for point, place, name in zip(points, places, names, strict=True):
        if not np.isfinite(place).all():
            continue
        name = shorten(name, LONGEST_NAME, NOTE_SIZE)
        half = np.array([text_width(name, NOTE_SIZE) * 36 + 2.5, NOTE_SIZE / 2 + 2.5])
        reach = (half / np.maximum(np.abs(_DIRECTIONS), 1e-9)).min(axis=1)
        centres = place + _DIRECTIONS * (_DISTANCES + reach)[:, None]
        low, high = centres - half, centres + half
        # Points along the line that would lead to each name: (places, steps, 2).
        lines = place + _DIRECTIONS[:, None] * np.linspace(7, _DISTANCES, 12).T[..., None]
        boxes = np.array(taken)
        overlap = np.minimum(high[:, None], boxes[:, 1]) - np.maximum(low[:, None], boxes[:, 0])
        crossed = _inside(lines.reshape(-1, 2), boxes[:, 0], boxes[:, 1]).any(axis=0)
        cost = (
            _DISTANCES
            + 18 * np.sqrt(_inside(crowd, low - 2, high + 2).sum(axis=1))
            + 60 * _inside(leaders, low, high).any(axis=1)
            + 12 * crossed.reshape(len(centres), -1).sum(axis=1)
            + 1000 * (overlap > 0).all(axis=2).sum(axis=1)
            + 5000 * ((low < frame[0]) | (high > frame[1])).any(axis=1)
        )
        best = int(cost.argmin())
        taken.append(np.array([low[best], high[best]]))
        leaders = np.concatenate([leaders, lines[best]])
        call_out(axes, point, name, centres[best] - place, boxed=boxed)


def _extent(text: Text) -> Array:
    with only_measuring():
        if type(text) is not Text:  # an annotation, with its line
            return text.get_window_extent().get_points()
        anchor = text.get_transform().transform(text.get_unitless_position())
        turn = text.get_rotation(), text.get_rotation_mode()
        place = text.get_horizontalalignment(), text.get_verticalalignment()
        key = text.get_text(), hash(text.get_fontproperties()), turn, place, text.figure.dpi
        if (box := _extents.get(key)) is None:
            box = text.get_window_extent().get_points() - anchor
            if len(_extents) < MOST_EXTENTS:
                _extents[key] = box
    extent: Array = box + anchor
    return extent


def _inside(points: Array, low: Array, high: Array) -> Array:
    """(boxes, points): whether each point lies in each box."""
    x, y = points.T
    inside: Array = (x >= low[:, :1]) & (x <= high[:, :1]) & (y >= low[:, 1:]) & (y <= high[:, 1:])
    return inside


def call_out(
    axes: Axes,
    point: Array,
    name: str,
    offset: Array,
    *,
    boxed: bool = True,
    anchor: tuple[float, float] = (0.5, 0.5),
) -> None:
    """A name centred at an offset in points, with a line from its `anchor` to its place."""
    line = {"arrowstyle": "-", "color": INK, "lw": 0.5, "shrinkA": 0, "shrinkB": 3}
    axes.annotate(
        name,
        (point[0], point[1]),
        (offset[0], offset[1]),
        textcoords="offset points",
        ha="center",
        va="center",
        size=NOTE_SIZE,
        zorder=6,
        annotation_clip=False,
        bbox={"boxstyle": "round,pad=0.18", "fc": "white", "ec": INK, "lw": 0.5 * boxed},
        arrowprops={**line, "relpos": anchor},
    )
