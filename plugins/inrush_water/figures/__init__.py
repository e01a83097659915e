"""Hydrochemical diagrams. Each function returns a matplotlib figure."""

from typing import TYPE_CHECKING

from inrush_core import lazy_names

if TYPE_CHECKING:
    from inrush_water.figures.canvas import Diagram as Diagram
    from inrush_water.figures.clusters import fcm as fcm
    from inrush_water.figures.components import correlation as correlation
    from inrush_water.figures.components import pca as pca
    from inrush_water.figures.profiles import schoeller as schoeller
    from inrush_water.figures.profiles import stiff as stiff
    from inrush_water.figures.ratios import gibbs as gibbs
    from inrush_water.figures.trilinear import durov as durov
    from inrush_water.figures.trilinear import piper as piper
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "canvas": "Diagram",
            "clusters": "fcm",
            "components": "correlation pca",
            "profiles": "schoeller stiff",
            "ratios": "gibbs",
            "trilinear": "durov piper",
        },
    )
