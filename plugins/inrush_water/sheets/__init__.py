"""Reading a lab's sheet as it is."""

from inrush_water.sheets.reader import choose_features as choose_features
from inrush_water.sheets.reader import read_table as read_table
