"""Formulas typed with a look-alike: CI for Cl, and a zero for the O of SO4 or HCO3."""

import re
import unicodedata

from inrush_water.sheets.headings import Glossary
from inrush_water.sheets.layout import Layout
from inrush_water.sheets.ledger import Ledger, listing

_CHLORIDE = re.compile(r"(?<![a-z0-9])c[i1](?![a-z0-9])", re.IGNORECASE)
_OXYGEN = re.compile(r"(?<![a-z0-9])(s(?=04)|h?c(?=03)|n(?=0[23])|p(?=04))0", re.IGNORECASE)
FEWEST_BESIDE = 2


def mend_formulas(layout: Layout, glossary: Glossary, ledger: Ledger) -> None:
    """Mend them in the grid. S04 may be a sample, so only among analytes that lack that ion."""
    rows = layout.grid.rows
    places = [(layout.header, at) for at in range(len(rows[layout.header]))]
    if layout.long:
        names = [block.names for block in layout.blocks] or [
            at for line, at in places if glossary.read(rows[line][at]).meaning == "parameter"
        ]
        body = range(layout.header + 1, len(rows))
        places = [(line, at) for line in body for at in names if at < len(rows[line])]
    headings = {text: glossary.read(text) for text in {rows[line][at] for line, at in places}}
    present = {each.analyte for each in headings.values() if each.analyte and not each.leftover}
    mended = {}
    for text, heading in sorted(headings.items()):
        new = _OXYGEN.sub(r"\1O", _CHLORIDE.sub("Cl", unicodedata.normalize("NFKC", text)))
        meant = glossary.read(new)
        is_clear = meant.analyte and not meant.leftover and meant.analyte not in present
        if is_clear and (heading.leftover or not heading.meaning):
            mended[text] = new
    if mended and len(present) >= FEWEST_BESIDE:
        for line, at in places:
            rows[line][at] = mended.get(rows[line][at], rows[line][at])
        ledger.note("typos", written=listing(mended), meant=listing(mended.values()))
