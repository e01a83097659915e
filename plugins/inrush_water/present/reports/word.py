"""A report's page as a Word document, so that both come from one template.

It knows the tags and classes that the reports use, and leaves out what is of class `screen`.
"""

import base64
import io
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import lxml.html
import numpy as np
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Length, Mm
from lxml.html.builder import TABLE, TR

from inrush_water.present.figures.lettering import text_width
from inrush_water.present.reports.word_styles import (
    LINE,
    TEXT_WIDTH,
    add_property,
    new_document,
    style_id,
)

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BLOCKS = {"header", "main", "section", "div", "p", "h1", "h2", "h3", "ul", "ol", "li", "pre"}
_BLOCKS |= {"table", "dl", "figure", "figcaption", "img", "details", "summary"}
_STYLE_OF_TAG = {"h1": "Title", "h2": "Heading 1", "h3": "Heading 2", "li": "List Bullet"}
_STYLE_OF_TAG |= dict.fromkeys(["figcaption", "pre"], "Quiet")
_STYLE_OF_CLASS = {"quiet": "Quiet", "warning": "Warning", "danger": "Danger", "alarm": "Danger"}
_SHORT_TABLE = 9  # rows
_PADDING = 0.17  # inches, both sides of a cell together
_LARGEST_PICTURE = Mm(130), Mm(220)


def as_word(html: str) -> bytes:
    page = lxml.html.document_fromstring(_NOT_IN_XML.sub("", html))
    for element in (*page.iter("style"), *page.find_class("screen"), *page.find_class("bar")):
        element.drop_tree()
    document = new_document()
    about, now = document.core_properties, datetime.now(UTC)
    about.title, about.comments = page.findtext("head/title")[:255], ""
    about.author = about.last_modified_by = "inrush"
    about.created = about.modified = now
    _add(document, page.body)
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()


def _add(document: Any, element: Any) -> None:
    if element.tag == "table":
        _add_table(document, element)
    elif element.tag == "dl":
        pairs = zip(element.findall("dt"), element.findall("dd"), strict=True)
        _add_table(document, TABLE(*(TR(*p) for p in pairs)))
    elif element.tag == "img":
        _add_picture(document, element)
    else:
        _add_paragraph(document, element)
        for child in element:
            if child.tag in _BLOCKS:
                _add(document, child)


def _runs(element: Any, bold: bool = False) -> Iterator[tuple[str, bool]]:
    """The text that is not inside a further block, and whether each stretch is bold."""
    bold = bold or element.tag in ("strong", "b", "th")
    if element.tag == "br":
        yield "\n", bold
    if "status" in element.classes:  # a badge, which has no frame here
        yield "· ", bold
    yield _spaced(element.text, element), bold
    for child in element:
        if isinstance(child.tag, str) and child.tag not in _BLOCKS:
            yield from _runs(child, bold)
        yield _spaced(child.tail, element), bold


def _spaced(text: str | None, element: Any) -> str:
    keeps_lines = element.tag == "pre" or "typed" in element.classes
    return (text or "") if keeps_lines else re.sub(r"[ \t\r\n]+", " ", text or "")


def _write(paragraph: Any, element: Any) -> None:
    is_first = True
    for text, bold in _runs(element):
        if text := text.lstrip(" ") if is_first else text:
            run, is_first = paragraph.add_run(), False
            if "\n" in text or "\t" in text or "\r" in text:
                run.text = text  # which goes through it letter by letter
            else:
                run.add_text(text)
            if bold:
                run.bold = True


def _new_paragraph(document: Any, style: str | None) -> Any:
    paragraph = document.add_paragraph()
    if style:
        paragraph._p.style = style_id(style)
    return paragraph


def _add_paragraph(document: Any, element: Any) -> None:
    if not any(text.strip() for text, _ in _runs(element)):
        return
    styles = [_STYLE_OF_CLASS[name] for name in element.classes if name in _STYLE_OF_CLASS]
    if "verdicts" in element.getparent().classes:
        styles.append("Verdict")
    paragraph = _new_paragraph(document, styles[0] if styles else _STYLE_OF_TAG.get(element.tag))
    _write(paragraph, element)
    if "new-page" in element.classes:
        paragraph.paragraph_format.page_break_before = True
    if element.tag == "figcaption":
        paragraph.paragraph_format.keep_with_next = True
    if element.getparent().tag == "header":
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER


def _add_picture(document: Any, image: Any) -> None:
    content = io.BytesIO(base64.b64decode(image.get("src").partition(",")[2]))
    picture = _new_paragraph(document, "Picture").add_run().add_picture(content)
    width, height = picture.width, picture.height
    scale = min(1, _LARGEST_PICTURE[0] / width, _LARGEST_PICTURE[1] / height)
    picture.width, picture.height = round(scale * width), round(scale * height)


def _add_table(document: Any, element: Any) -> None:
    lines = list(element.iter("tr"))
    if not (cells := [line.xpath("th|td|dt|dd") for line in lines]):
        return
    widths = _widths(element, cells)
    table = document.add_table(0, len(widths), "Table Grid")
    table.autofit, table.alignment = False, WD_TABLE_ALIGNMENT.CENTER
    for column, width in zip(table.columns, widths, strict=True):
        column.width = width
    style = style_id("Normal" if "form" in element.classes else "Table Text")
    for line, own in zip(lines, cells, strict=True):
        row = table.add_row()
        add_property(row._tr.get_or_add_trPr(), "cantSplit")
        is_header = line.getparent().tag == "thead"
        stays_whole = len(lines) <= _SHORT_TABLE and line is not lines[-1]
        if is_header:
            add_property(row._tr.trPr, "tblHeader")
        if height := line.get("data-lines"):
            row.height = Length(round(float(height) * LINE))
        for cell, source in zip(row.cells, own, strict=False):
            (paragraph,) = cell.paragraphs
            paragraph._p.style = style
            _write(paragraph, source)
            paragraph.paragraph_format.keep_with_next = is_header or stays_whole or None
            if "number" in source.classes:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if source.tag in ("th", "dt"):
                add_property(cell._tc.get_or_add_tcPr(), "shd", val="clear", fill="F0F0F0")
            if "typed" not in source.classes:
                add_property(cell._tc.get_or_add_tcPr(), "vAlign", val="center")
    _new_paragraph(document, "Gap")


def _widths(element: Any, cells: list[list[Any]]) -> list[Length]:
    """As its `col`s say. Else each column gets room for its words, and then for its text."""
    if columns := element.xpath("colgroup/col/@width"):
        shares = np.array([float(width.rstrip("%")) for width in columns])
    else:
        least, most = np.zeros((2, max(map(len, cells))))
        for line in cells:
            for at, cell in enumerate(line):
                text = "".join(text for text, _ in _runs(cell)).strip()
                words = re.findall(r"[\u2e80-\uffef]{1,2}|[^\s\u2e80-\uffef]{1,14}", text)
                is_header = cell.tag == "th"  # bold, so wider, and better wrapped than a value
                widest = max(text_width(word, 10.5 if is_header else 9) for word in [*words, ""])
                least[at] = max(least[at], widest + _PADDING)
                whole = min(text_width(text), 0.8 if is_header else 5) + _PADDING
                most[at] = max(most[at], least[at], whole)
        spare = max(TEXT_WIDTH.inches - least.sum(), 0)
        shares = least + (most - least) * min(1, spare / max((most - least).sum(), 0.01))
    return [Length(round(share)) for share in shares / shares.sum() * TEXT_WIDTH]
