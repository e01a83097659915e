"""Four invented samples, and ways to write them."""

import numpy as np

IONS = ("Na+K", "Ca", "Mg", "Cl", "SO4", "HCO3")
IDS = ("A1", "A2", "S1", "S2")
SOURCES = ("奥灰水", "奥灰水", "砂岩水", "砂岩水")
MG = np.array(
    [
        [46.0, 120.2, 36.5, 35.5, 240.2, 305.1],
        [57.5, 110.2, 30.4, 42.5, 206.5, 305.1],
        [413.8, 8.0, 2.4, 106.4, 28.8, 915.3],
        [367.8, 12.0, 4.9, 88.6, 24.0, 854.2],
    ]
)
MEQ = MG / [22.99, 20.039, 12.1525, 35.453, 48.03, 61.017]
MMOL = MEQ / [1, 2, 2, 1, 2, 1]
PERCENT = 100 * MEQ / MEQ[:, :3].sum(axis=1, keepdims=True)
HEADER = "sample,source,Na+K,Ca,Mg,Cl,SO4,HCO3\n"


def cells(numbers):
    return ",".join(f"{number:.6g}" for number in numbers)


def body(*blocks):
    rows = np.column_stack(blocks or [MG])
    return "".join(f"{i},{s},{cells(r)}\n" for i, s, r in zip(IDS, SOURCES, rows, strict=True))


CLEAN = HEADER + body()


def assert_four(table, ids=IDS, sources=SOURCES):
    assert (table.ids, table.sources) == (ids, sources)
    np.testing.assert_allclose(table.matrix(IONS), MG, rtol=2e-3)


def said(messages):
    return " | ".join(message.text() for message in messages)
