"""An empty A4 document, in the type that a mine's own papers use."""

from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

TEXT_WIDTH = Mm(176)
LINE = Pt(13.5)
"""Exact, so that the first page holds the same on a computer with other fonts."""
_BODY, _HEADING = ("Times New Roman", "宋体"), ("Arial", "黑体")
_STYLES = {
    # size, line, space before, space after: all in points
    "Normal": (10, LINE.pt, 0, 2),
    "Title": (17, 24, 0, 2),
    "Heading 1": (11.5, 16, 7, 3),
    "Heading 2": (10, LINE.pt, 7, 2),
    "List Bullet": (10, LINE.pt, 0, 1),
    "Warning": (10, LINE.pt, 3, 4),
    "Danger": (10, LINE.pt, 3, 6),
    "Verdict": (10, LINE.pt, 0, 6),
    "Quiet": (9, 12, 0, 2),
    "Table Text": (9, 12, 1, 1),
    "Footer": (9, 12, 0, 0),
    "Gap": (2, 3, 0, 0),
    "Picture": (10, None, 2, 2),
}


def add_property(parent: Any, tag: str, **attributes: str) -> Any:
    """One of Word's settings for which python-docx has no name."""
    element = OxmlElement(f"w:{tag}", {qn(f"w:{key}"): value for key, value in attributes.items()})
    parent.append(element)
    return element


def style_id(name: str) -> str:
    """What a paragraph refers to one of these styles by. Looking it up takes a millisecond."""
    return name.replace(" ", "")


def new_document() -> Any:
    document: Any = docx.Document()
    (section,) = document.sections
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = (section.page_width - TEXT_WIDTH) // 2
    section.top_margin, section.bottom_margin, section.footer_distance = Mm(15), Mm(17), Mm(8)
    for name in _STYLES:
        _set_style(document.styles, name)
    (footer,) = section.footer.paragraphs
    add_property(footer._p, "fldSimple", instr="PAGE").append(footer.add_run("1")._r)
    footer.add_run(" / ")
    add_property(footer._p, "fldSimple", instr="NUMPAGES").append(footer.add_run("1")._r)
    return document


def _set_style(styles: Any, name: str) -> None:
    style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    for preset in style.element.xpath("w:rPr|w:pPr/w:pBdr|w:pPr/w:contextualSpacing"):
        preset.getparent().remove(preset)
    is_heading = name.startswith(("Title", "Heading"))
    if name in ("Warning", "Danger"):
        box = add_property(style.element.get_or_add_pPr(), "pBdr")
        for side in ("top", "left", "bottom", "right"):
            add_property(box, side, val="single", sz="12", space="2", color="A3231A")
    size, line, before, after = _STYLES[name]
    layout, font = style.paragraph_format, style.font
    layout.line_spacing = Pt(line) if line else 1.0
    layout.space_before, layout.space_after = Pt(before), Pt(after)
    if name in ("Title", "Picture", "Footer"):
        layout.alignment = WD_ALIGN_PARAGRAPH.CENTER
    font.name, chinese = _HEADING if is_heading else _BODY
    font.element.rPr.rFonts.set(qn("w:eastAsia"), chinese)
    font.size, font.bold = Pt(size), is_heading or name == "Warning"
    font.color.rgb = RGBColor.from_string("444444" if name == "Quiet" else "000000")
    add_property(font.element.rPr, "lang", val="en-US", eastAsia="zh-CN")
