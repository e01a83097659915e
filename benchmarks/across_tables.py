"""A finished study as one Markdown table, with a column for each table, as in docs/claims.md.

python benchmarks/across_tables.py FOLDER
"""

import argparse
import statistics

from inrush_core import load_study


def signed(share):
    points = round(100 * share)
    return f"{points:+}".replace("-", "−") if points else "0"


def cell(row, control):
    if control or row["reference"] is None:
        return "{:.0f} ({:.0f} to {:.0f})".format(
            *(100 * row[f"accuracy{end}"] for end in ("", "_low", "_high"))
        )
    text = "{} ({} to {})".format(
        *(signed(row[f"difference{end}"]) for end in ("", "_low", "_high"))
    )
    return text if row["verdict"] == "inseparable" else f"**{text}**"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    study = load_study(parser.parse_args().folder)
    tables = [table.name for table in study.tables]
    lines = [["variant", *tables, "mean accuracy"], ["---"] * (len(tables) + 2)]
    for variant in study.variants:
        rows, name = [study.row(variant.name, table) for table in tables], variant.name
        control = name == "largest class" or name.endswith("with shuffled labels")
        if rows[0]["reference"] not in (None, study.variants[0].name):
            name += f", against {rows[0]['reference']}"
        mean = 100 * statistics.mean(row["accuracy"] for row in rows)
        lines.append([name, *(cell(row, control) for row in rows), f"{mean:.1f}"])
    for line in lines:
        print("|", " | ".join(line), "|")


if __name__ == "__main__":
    main()
