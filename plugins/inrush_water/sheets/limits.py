"""How large a table may be. Each limit is far above what a mine's records reach."""

FILE_MEGABYTES = 200
UNPACKED_MEGABYTES = 500
ROWS = 1_000_000
COLUMNS = 5_000
CELLS = 20_000_000
HEADER_WITHIN_ROWS = 200
