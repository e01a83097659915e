"""A site's path on a Piper diagram, among the baseline's sources."""

import numpy as np
from matplotlib.lines import Line2D

from inrush_core import Array, choose_language, tr
from inrush_water.chemistry import balance
from inrush_water.chemistry.ions import MAJOR_IONS
from inrush_water.monitoring.records import Site, Survey
from inrush_water.monitoring.states import STATES
from inrush_water.present.figures.callouts import name_points
from inrush_water.present.figures.canvas import INK, Diagram, house_style
from inrush_water.present.figures.coordinates import ion_shares, piper_points
from inrush_water.present.figures.palette import source_look
from inrush_water.present.figures.trilinear import MEQ_PERCENT, piper_frame
from inrush_water.present.monitoring.chart import WIDTH, keep_small, state_key, state_marker
from inrush_water.present.monitoring.sentences import sampled
from inrush_water.samples.table import WaterTable

SIDE = WIDTH / 2.5
MOST_OF_A_SOURCE = 40


def site_path(result: Survey, site: Site, language: str | None = None) -> Diagram | None:
    """The site's full analyses, joined in order of time; None if it has none."""
    rows = np.array(site.rows)
    path = _places(result.samples, rows)
    drawn = np.isfinite(path).all(axis=(0, 1)) & ~np.isin(rows, list(result.samples.broken))
    if not drawn.any():
        return None
    rows, path = rows[drawn], path[..., drawn]
    names = np.array([result.source_names.get(str(each), "") for each in result.baseline.sources])
    with house_style():
        diagram = Diagram(2.2 * SIDE, choose_language(language), WIDTH)
        axes = diagram.panel(0, 0, WIDTH, 2.2 * SIDE)
        axes.set(xlim=(-0.15, 2.35), ylim=(-0.23, 1.97))
        axes.set_axis_off()
        piper_frame(axes, side=SIDE)

        handles, sources = [], sorted(set(result.source_names.values()))
        for at, source in enumerate(sources):
            members = np.flatnonzero(names == source)
            members = members[:: -(-len(members) // MOST_OF_A_SOURCE) or 1]
            x, y = _places(result.baseline, members).swapaxes(0, 1).reshape(2, -1)
            # Hollow and pale, so that the site's own marks stand out from them.
            look = source_look(at)
            marker = look.marker(4)
            marker |= {"markerfacecolor": "none", "markeredgecolor": look.colour}
            marker |= {"linestyle": "none", "markeredgewidth": 0.7, "alpha": 0.8}
            axes.plot(x, y, **marker)
            handles.append(Line2D([], [], **marker))
        for x, y in path:
            axes.plot(x, y, color=INK, linewidth=0.8, zorder=3)
        for at in np.unique(result.states[rows]):
            x, y = path[..., result.states[rows] == at].swapaxes(0, 1).reshape(2, -1)
            axes.plot(x, y, **state_marker(STATES[at], 4.5), zorder=4)
        keep_small(axes, len(rows))
        ends = sorted({0, len(rows) - 1})
        name_points(axes, path[2].T[ends], [sampled(result, rows[end]) for end in ends])
        diagram.add_key(*state_key(result, rows))
        diagram.add_key(handles, sources)
        diagram.add_note(MEQ_PERCENT)
        diagram.add_note(tr("Hollow marks are the baseline, up to 40 samples of each source."))
        return diagram.finish()


def _places(table: WaterTable, rows: Array) -> Array:
    """(fields, x and y, rows)"""
    values = {name: column[rows] for name, column in table.values.items()}
    meq = {ion: balance.meq(values, ion) for ion in MAJOR_IONS}
    meq["HCO3"] = meq["HCO3"] + np.nan_to_num(balance.meq(values, "CO3"))
    return np.array(piper_points(ion_shares(meq)))
