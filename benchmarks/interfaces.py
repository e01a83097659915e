"""Times inrush as users call it, on simulated mines of 40 to 40,000 rows. Needs Linux or macOS.

    python benchmarks/interfaces.py [start] [bulk] [commands] [features] [recipes]

Times are wall-clock seconds, so leave the machine alone. Memory is a process's peak.
"""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from page import simulate_rounds

from inrush_core import bundled_recipes
from inrush_core.cli import print_table
from inrush_water.present.tables import write_table
from inrush_water.samples.simulate import simulate_inrushes, simulate_mine, write_simulated

SIZES = (40, 400, 4000, 40_000)
BULK_SAMPLES = 100_000
SEED = 2027
HAZARD = "--hazard 'Ordovician limestone'"
INRUSH = str(Path(sys.executable).with_name("inrush"))
DIAGRAMS = ("piper", "durov", "schoeller", "stiff", "gibbs", "pca", "correlation", "fcm")

# Reads the samples into floats, and writes the rows of our result, which it has read beforehand.
CSV_ALONE = """
import csv, time
result = list(csv.reader(open("out.csv", encoding="utf-8-sig", newline="")))
first = next(at for at, name in enumerate(result[0]) if name.startswith("probability"))
for row in result[1:]:
    row[first:] = [float(cell) if cell else None for cell in row[first:]]
started = time.perf_counter()
rows = list(csv.reader(open("bulk.csv", newline="")))
numbers = [[float(cell) for cell in row[2:]] for row in rows[1:]]
with open("again.csv", "w", encoding="utf-8-sig", newline="") as file:
    csv.writer(file).writerows(result)
print(time.perf_counter() - started)
"""
# Each prints the seconds of its last statement, so that imports are left out.
TIMED = """
import sys, time, inrush_core as core, inrush_water as water
{}
started = time.perf_counter()
{}
print(time.perf_counter() - started)
"""
ROWS = "rows = core.read_dataset(sys.argv[1]).rows"
ADAPTER = ROWS + "\nfrom inrush_core.sklearn import InrushClassifier"
FRAMES = "import pandas\ntable, samples = map(pandas.read_csv, [sys.argv[1], 'samples.csv'])"


def measure(*command):
    """Seconds, peak megabytes and output of one process."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=err)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        out.seek(0), err.seek(0)
        if process.returncode:
            raise SystemExit(f"{command} failed:\n{err.read().decode()}")
        return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), out.read()


def python(code, *arguments):
    _, megabytes, out = measure(sys.executable, "-c", code, *arguments)
    return float(out), megabytes


def start():
    measure(INRUSH, "fit", "40.csv", "--out", "40.inrush")
    numpy, ensemble = (
        (sys.executable, "-c", f"import {name}") for name in ("numpy", "sklearn.ensemble")
    )
    cases = [
        ("--help", numpy),
        ("plugins", numpy),
        ("identify 40.inrush samples.csv", numpy),
        ("identify 40.csv samples.csv", ensemble),
    ]
    lines = []
    for command, yardstick in cases:
        pairs = [(measure(INRUSH, *command.split())[0], measure(*yardstick)[0]) for _ in range(11)]
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        times = f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.1f}×"
        lines.append([command, yardstick[-1], *times])
    print_table(["inrush", "yardstick", "seconds", "its seconds", "ratio"], lines, left=2)


def bulk():
    write_simulated(simulate_mine(BULK_SAMPLES, SEED + 2), "bulk.csv")
    lines = []
    for size in SIZES[:2]:
        for out in ("out.csv", "out.xlsx", "out.json", f"out.json {HAZARD}"):
            seconds, megabytes, _ = measure(
                INRUSH, "identify", f"{size}.csv", "bulk.csv", "--out", *shlex.split(out)
            )
            ratio = f"{seconds / python(CSV_ALONE)[0]:.1f}×" if out == "out.csv" else ""
            lines.append([f"{size} rows", out, f"{seconds:.1f}", f"{megabytes:.0f}", ratio])
    print_table(
        ["baseline", f"{BULK_SAMPLES:,} samples to", "seconds", "MB", "over csv alone"],
        lines,
        left=2,
    )


def by_size(title, cases):
    lines = []
    for name, run in cases.items():
        seconds, megabytes = zip(*(run(f"{size}.csv")[:2] for size in SIZES), strict=True)
        times = [f"{each:.2f}" for each in seconds]
        lines.append([name, *times, f"{seconds[-1] / seconds[-2]:.1f}×", f"{max(megabytes):.0f}"])
    print_table([title, *(f"{size:,}" for size in SIZES), "last step", "MB"], lines)


def commands():
    lines = [
        "check TABLE",
        "check TABLE --report out.html",
        "run default --data TABLE",
        "run default --data TABLE --report out.html",
        "fit TABLE --out TABLE.inrush",
        "identify TABLE.inrush samples.csv",
        "identify TABLE samples.csv",
        "identify TABLE samples.csv --report out.html",
        "study quick --data TABLE --out TABLE.study",
        *(f"plot {kind} TABLE samples.csv --out out.png" for kind in DIAGRAMS),
    ]
    calls = {
        "water.check(TABLE)": "",
        "core.run('default', TABLE)": "",
        "water.identify(TABLE, 'samples.csv').text()": "",
        "InrushClassifier().fit(rows.x, rows.labels).predict(rows.x)": ADAPTER,
        "InrushClassifier().fit(rows.x, rows.labels).predict_proba(rows.x)": ADAPTER,
    }
    by_size("seconds, by rows", cases_of(lines, calls))


def features():
    for size in SIZES:
        write_simulated(simulate_mine(size, SEED, context=True), f"context-{size}.csv")
        write_series(simulate_rounds(size // 20, 20), f"series-{size}.csv")
        write_series(simulate_rounds(2, size // 2, days_apart=1), f"daily-{size}.csv")
    write_simulated(simulate_inrushes(context=True), "inrushes.csv")
    lines = [
        "identify CONTEXT inrushes.csv HAZARD",
        "identify CONTEXT inrushes.csv HAZARD --report out.docx",
        "identify CONTEXT --sample 'pH=7.4 Cl=170 temperature=25' HAZARD",
        "advise CONTEXT",
        "monitor 40.csv SERIES HAZARD",
        "monitor 40.csv SERIES HAZARD --report out.docx",
        "monitor 40.csv DAILY HAZARD",
        "mine new TABLE.mine TABLE",
        "identify TABLE.mine samples.csv",
        "identify TABLE.mine samples.csv --json",
        "mine export TABLE.mine --out out.xlsx",
        "run default --data TABLE --importance --out TABLE.run",
    ]
    by_size(
        "seconds, by rows",
        cases_of(lines, {"pandas.DataFrame(water.identify(table, samples).columns())": FRAMES}),
    )


def write_series(series, path):
    write_table(path, {"site": series.sites, "date": series.iso_times(), **series.values})


def cases_of(lines, calls):
    """Commands, and Python calls with what comes before each, as functions of a table's name."""

    def command(line, table):
        words = {"CONTEXT": "context-TABLE", "SERIES": "series-TABLE", "DAILY": "daily-TABLE"}
        for word, meaning in (words | {"TABLE": table, "HAZARD": HAZARD}).items():
            line = line.replace(word, meaning)
        return measure(INRUSH, *shlex.split(line))

    cases = {line: partial(command, line) for line in lines}
    for call, before in calls.items():
        cases[call] = partial(python, TIMED.format(before, call.replace("TABLE", "sys.argv[1]")))
    return cases


def recipes():
    call = "core.fit(recipe, rows).predict(rows.x)"
    code = TIMED.format(ROWS + "\nrecipe = core.load_recipe(sys.argv[2])", call)
    cases = {name: lambda table, name=name: python(code, table, name) for name in bundled_recipes()}
    by_size("one fit and predict, by rows", cases)


def main():
    parts = {part.__name__: part for part in (start, bulk, commands, features, recipes)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; all by default"
    )
    chosen = [parts[name] for name in parser.parse_args().parts or parts]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # An installed copy has its bytecode, so no timed command should be left to compile it.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        for size in SIZES:
            write_simulated(simulate_mine(size, SEED), f"{size}.csv")
        write_simulated(simulate_mine(4, SEED + 1), "samples.csv")
        for part in chosen:
            part()
            print(flush=True)


if __name__ == "__main__":
    main()
