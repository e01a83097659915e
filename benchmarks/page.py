"""Times every screen of the page on simulated mines of 40 to 40,000 samples.

    python benchmarks/page.py [SIZE ...]

Half of a mine's samples are its baseline. The rest are monthly rounds of its monitored sites, each
imported and identified on its own: the largest has 200 sites, 100 imports and 20,000 verdicts.
Times are wall-clock seconds until a screen's last part is there, so leave the machine alone. The
screens are visited in the table's order, on a page that has just been started. A second figure
is for a second visit.
"""

import io
import math
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import attrs
import numpy as np

from inrush_core import using_cores
from inrush_water import Mine, WaterTable, identify, simulate_mine
from inrush_water.chemistry.ions import MAJOR_IONS
from inrush_water.samples.simulate import HAZARD, write_simulated
from inrush_water.web.app import create_app
from inrush_water.web.folder import Folder

SIZES = (40, 400, 4000, 40_000)
SEED = 2027
IONS = {"Na+K": 186, "Ca": 119, "Mg": 48, "Cl": 179, "SO4": 346, "HCO3": 351, "pH": 7.4}
ONCE = ("report, as", "for Word", "workbook", "excluding")
"""These keep nothing, so a second time would take as long."""
TYPED = {"id": "", "keep": "on", **IONS}


def simulate_rounds(sites: int, rounds: int, days_apart: int = 30) -> WaterTable:
    """Round after round of all the sites. Every tenth gains the hazard's water near the end."""
    rng = np.random.default_rng(SEED)
    waters = simulate_mine(4 * sites, SEED + 1).matrix(MAJOR_IONS).reshape(sites, 4, -1)
    own, hazard = waters[np.arange(sites), (np.arange(sites) + 1) % 3], waters[:, 3]
    share = np.outer(np.arange(rounds) >= 0.8 * rounds, np.arange(sites) % 10 == 0)[..., None] / 4
    values = (own + share * (hazard - own)) * rng.normal(1, 0.03, (rounds, *own.shape))
    ions = dict(zip(MAJOR_IONS, values.reshape(-1, len(MAJOR_IONS)).T.round(1), strict=True))
    return WaterTable(
        ids=tuple(f"M-{row + 1}" for row in range(sites * rounds)),
        sources=(None,) * (sites * rounds),
        values=ions | {"pH": rng.normal(7.8, 0.1, sites * rounds).round(2)},
        sites=tuple(f"Site {at + 1}" for at in range(sites)) * rounds,
        times=np.datetime64("2010-01-01") + days_apart * np.arange(rounds).repeat(sites),
        origin="simulated rounds",
    )


def make_mine(path: Path, size: int) -> None:
    mine = Mine.create(path, simulate_mine(size // 2, SEED), simulated=True)
    mine.set_knowledge(hazards=[HAZARD])
    rounds = round(math.sqrt(size) / 2)
    series = simulate_rounds(round(size / 2 / rounds), rounds)
    sheets = [series.take(rows) for rows in np.split(np.arange(len(series)), rounds)]
    for sheet in sheets:
        mine.add(sheet)
    with using_cores():
        for sheet in sheets:
            identify(mine, sheet)


class Visitor:
    """A browser on a page that has just been started."""

    def __init__(self, mine: Path) -> None:
        self.client = create_app(Folder(mine.parent), "en", "127.0.0.1", "", 0).test_client()
        self.root = f"/mines/{mine.stem}/"

    def ask(self, screen: str, form: dict | None = None) -> str:
        """The address of the screen that this ends on, once all its parts are there."""
        address = screen if screen.startswith("/") else self.root + screen
        while True:
            method = self.client.get if form is None else self.client.post
            answer = method(address, data=form, headers={"Origin": "http://localhost"})
            for thread in threading.enumerate():
                if thread.name == "job":
                    thread.join()
            assert answer.status_code < 400 and "failed" not in address, address
            if not answer.location and b"data-job" not in answer.data:
                self.page = answer.text
                return address
            address, form = answer.location or address, None


def screens(visitor: Visitor, mine: Path) -> dict[str, Callable[[], object]]:
    """In the order that they are visited, those that change the mine last."""
    opened = Mine(mine)
    [run], keys, sheets = opened.runs(1), iter(opened.state().samples.keys), iter(range(1, 9))
    key = next(keys)

    def visit(screen: str, form: dict | None = None) -> Callable[[], object]:
        return lambda: visitor.ask(screen, form)

    def imported() -> None:
        table, seed = simulate_mine(20, SEED + 2), next(sheets)
        ids = tuple(f"NEW-{seed}-{row}" for row in range(len(table)))
        write_simulated(attrs.evolve(table, ids=ids, sources=(None,) * 20), mine.parent / "new.csv")
        file = io.BytesIO((mine.parent / "new.csv").read_bytes()), "new.csv"
        visitor.ask(visitor.ask("import", {"file": file}), {"version": "0", "save": "1"})

    def excluded() -> None:
        form = {"step": "exclude", "key": next(keys), "reason": "a test"}
        visitor.ask(f"samples?back={visitor.root}samples", form)

    sign, word, html = f"reports/sign?back={visitor.root}reports", {}, {"form": "html"}
    return {
        "the list of mines": visit("/"),
        "the overview, which opens the baseline and follows the sites": visit(""),
        "the sites": visit("sites"),
        "one site, with its charts": visit("site?name=Site 1"),
        "the baseline, with its diagram and advice": visit("baseline"),
        "the samples": visit("samples"),
        "a search among them": visit("samples?find=sim-4&kind=doubtful"),
        "one sample": visit(f"sample?key={key}"),
        "the history of verdicts": visit("history"),
        "of alarms": visit("history/alarms"),
        "of decisions": visit("history/decisions"),
        "a round's verdicts": visit(f"verdicts?run={run}"),
        "one of them, with its diagram": visit(f"verdicts?run={run}&row=0"),
        "the reports": visit("reports"),
        "the form to sign": visit(f"reports/sign?run={run}"),
        "a round's report, as HTML": visit(f"{sign}&run={run}", html),
        "and for Word": visit(f"{sign}&run={run}", word),
        "the monitoring report, as HTML": visit(sign, html),
        "and that for Word": visit(sign, word),
        "the data check, for Word": visit(f"reports/check?back={visitor.root}reports", word),
        "the workbook of all records": visit(f"reports/workbook?back={visitor.root}reports", {}),
        "the form for a sample": visit("identify"),
        "its balance, as it is typed": visit("identify/balance", TYPED),
        "its verdict, recorded and drawn": visit("identify", TYPED),
        "the form for an import": visit("import"),
        "importing 20 samples, up to the overview": imported,
        "excluding a baseline sample, with the refit": excluded,
    }


def seconds(work: Callable[[], object]) -> str:
    start = time.perf_counter()
    work()
    return f"{time.perf_counter() - start:.2f}"


def measure(size: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        make_mine(mine := Path(folder, "simulated.mine"), size)
        return {
            name: " / ".join(seconds(ask) for _ in range(1 if any(w in name for w in ONCE) else 2))
            for name, ask in screens(Visitor(mine), mine).items()
        }


def main() -> None:
    sizes = [*map(int, sys.argv[1:])] or SIZES
    results = [measure(size) for size in sizes]
    print("| seconds, by samples |", " | ".join(f"{size:,}" for size in sizes), "|")
    print("|---" * (1 + len(sizes)) + "|")
    for name in results[0]:
        print(f"| {name} |", " | ".join(each[name] for each in results), "|")


if __name__ == "__main__":
    main()
