"""The monitoring report: every site's state, and charts of those that most need attention."""

from functools import partial

from markupsafe import Markup

from inrush_core import joined, tr
from inrush_water.monitoring.records import Site, Survey
from inrush_water.present.monitoring import sentences
from inrush_water.present.monitoring.chart import site_chart
from inrush_water.present.monitoring.path import site_path
from inrush_water.present.reports.page import render_page
from inrush_water.present.reports.pictures import draw_all, embed
from inrush_water.present.reports.signing import Signing
from inrush_water.present.verdict.sentences import SIMULATED

MOST_CHARTED = 50


def render_monitor_report(result: Survey, language: str, signing: Signing | None = None) -> str:
    draw = partial(site_pictures, result, language=language)
    pictures = draw_all(tr("Drawing the sites"), draw, result.sites[:MOST_CHARTED])

    def flagged(site: Site) -> list[str]:
        return [
            tr(
                "{date}: {findings}",
                date=sentences.sampled(result, row),
                findings=joined(result.findings[row]),
            )
            for row in reversed(site.rows[:-1])
            if row in result.findings
        ]

    return render_page(
        __package__,
        "monitor.html",
        language,
        result=result,
        say=sentences,
        simulated=SIMULATED,
        pictures=pictures,
        flagged=flagged,
        signing=signing or Signing(),
    )


def site_pictures(result: Survey, site: Site, language: str) -> tuple[Markup, Markup | None]:
    """Its chart through time and its path on a Piper diagram, if it has one, as inline SVG."""
    path = site_path(result, site, language)
    return embed(site_chart(result, site, language)), None if path is None else embed(path)
