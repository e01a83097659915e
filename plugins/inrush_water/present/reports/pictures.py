"""Figures inside a page."""

import base64
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

from markupsafe import Markup
from matplotlib.figure import Figure

from inrush_core import DataError, choose_language, share_out, speaking, task, translate
from inrush_water.present.figures.canvas import NO_FONT, Diagram, house_style
from inrush_water.present.figures.lettering import only_measuring, set_lettering

T = TypeVar("T")
R = TypeVar("R")
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_wants_bitmaps = ContextVar("wants_bitmaps", default=False)


@contextmanager
def as_bitmaps() -> Iterator[None]:
    """Inside this, a page's figures are PNG images, which Word and WPS both show."""
    token = _wants_bitmaps.set(True)
    try:
        yield
    finally:
        _wants_bitmaps.reset(token)


def draw_all(title: str, draw: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`draw` for each item, with progress, and on several cores where that pays."""
    work = partial(_draw_each, draw, choose_language(), _wants_bitmaps.get())
    with task(title, len(items)) as advance:
        return share_out(work, items, advance)


def _draw_each(draw: Callable[[T], R], language: str, bitmaps: bool, items: Sequence[T]) -> list[R]:
    with speaking(language), as_bitmaps() if bitmaps else nullcontext():
        return [draw(item) for item in items]


def embed(figure: Figure) -> Markup:
    """A figure as inline SVG. Its text stays text, which the reader's browser draws.

    The figure is changed for the page, so do not save it afterwards.
    """
    if isinstance(figure, Diagram):
        figure.missing_characters = set()
    _, missing = set_lettering(figure)
    if not _wants_bitmaps.get():
        notes = figure.lift_notes() if isinstance(figure, Diagram) else []  # too small on a phone
        return _svg(figure) + Markup().join(Markup("<p>{}</p>").format(note) for note in notes)
    if missing:
        why = NO_FONT.filled(characters="".join(sorted(missing)[:12]))
        return Markup("<p>{}</p>").format(translate(why))
    return _png(figure)


def _svg(figure: Figure) -> Markup:
    drawn = io.StringIO()
    with house_style({"svg.fonttype": "none"}), only_measuring():
        figure.savefig(drawn, format="svg", dpi=170, metadata=_NO_METADATA)
    body = drawn.getvalue().partition("<svg ")[2].partition(">")[2]
    # Group names repeat from figure to figure, and nothing refers to them.
    body = re.sub(r'\n *|(?<=<g) id="[^"]*"', " ", body)
    width, height = figure.get_size_inches() * 72
    return Markup(f'<svg role="img" viewBox="0 0 {width:.1f} {height:.1f}">{body}')


def _png(figure: Figure) -> Markup:
    drawn = io.BytesIO()
    with house_style():
        figure.savefig(drawn, format="png", dpi=200)
    return Markup(
        f'<img src="data:image/png;base64,{base64.b64encode(drawn.getvalue()).decode()}">'
    )


def embed_if_drawable(draw: Callable[[], Figure]) -> Markup | None:
    """None where the table lacks what the diagram needs, which should not cost the whole report."""
    try:
        return embed(draw())
    except DataError:
        return None
