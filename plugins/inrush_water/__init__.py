"""The hydrogeologist's workbench: lab sheets in, a verdict out."""

from typing import TYPE_CHECKING

from inrush_core import lazy_names

if TYPE_CHECKING:
    from inrush_water.simulate import simulate_mine as simulate_mine
    from inrush_water.table import WaterTable as WaterTable
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "simulate": "simulate_mine",
            "table": "WaterTable",
        },
    )
