"""Our searches beside intelelm, mealpy, reservoirpy and scikit-learn, in one run on one thread.

    uv run --isolated --no-dev --group peers benchmarks/peers.py FOLDER

FOLDER holds jiaozuo.csv and pingdingshan.csv. Both sides get the same outer folds, the same
preprocessed rows and the same number of evaluations. A time is a whole validation's CPU time.
The peer's is at most its median fit times the number of fits, so that a stall does not flatter us.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import peer_models as peers
from threadpoolctl import threadpool_limits

from inrush_core import load_recipe, read_dataset
from inrush_core.cli import print_table
from inrush_core.evaluation.fits import fit_folds
from inrush_core.evaluation.splitting import plan_validation
from inrush_core.fitting.stages import apply_preprocess, fit_preprocess

LARGER = {"learner.hidden": 20, "optimizer.iterations": 100}
SHORTER = {"optimizer.iterations": 20, "learner.epochs": 500}
# Recipe, changes to it, table, the peer's name and the peer.
CASES = [
    ("gwo-elm", {}, "jiaozuo", "intelelm", peers.intelelm_elm),
    ("gwo-elm", {}, "jiaozuo", "mealpy + NumPy", peers.mealpy_elm),
    ("gwo-elm", LARGER, "pingdingshan", "mealpy + NumPy", peers.mealpy_elm),
    ("ga-dsvd-esn", {}, "jiaozuo", "mealpy + reservoirpy", peers.mealpy_esn),
    ("issa-bp", SHORTER, "jiaozuo", "mealpy + scikit-learn", peers.mealpy_bp),
    ("pca-pso-bp", SHORTER, "jiaozuo", "mealpy + scikit-learn", peers.mealpy_bp),
]


def compare(name, changes, table, peer, fits):
    """Evaluations a search; then seconds, fitness and held-out accuracy, each as (ours, peer's)."""
    recipe, rows = load_recipe(name, changes), table.rows
    splits = plan_validation(recipe, table).splits[:fits]
    our_times, times, theirs, answers = [], [], [], []
    for split in splits:
        started = time.process_time()
        state, prepared = fit_preprocess(recipe, rows.take(split.train), split.seed)
        theirs.append(peer(recipe, prepared))
        answers.append(theirs[-1].predict(apply_preprocess(recipe, state, rows.x[split.test])))
        times.append(time.process_time() - started)
        # Our whole validation runs five times among the peer's fits, to meet the same machine.
        if (len(splits) - len(times)) % max(1, len(splits) // 5) == 0:
            evaluations = round(np.mean([each.evaluations for each in theirs]))
            equal = load_recipe(recipe, {"optimizer.evaluations": evaluations})
            started = time.process_time()
            ours = fit_folds(equal, rows, splits, jobs=1)
            our_times.append(time.process_time() - started)
    # reservoirpy's eigenvalue solver fails to converge on some sparse reservoirs, and tries again.
    seconds = np.median(our_times), min(sum(times), len(times) * np.median(times))
    fitness = [
        [fold.facts["fitness"] for fold in ours],
        [each.fitness or np.nan for each in theirs],
    ]
    answers = np.hstack([fold.scores.argmax(axis=1) for fold in ours]), np.hstack(answers)
    right = np.array(answers) == np.hstack([rows.labels[split.test] for split in splits])
    return evaluations, seconds, np.mean(fitness, axis=1), right.mean(axis=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fits", type=int, help="only this many fits of each validation")
    parser.add_argument("--only", default="", help="run the recipes whose name holds this")
    arguments = parser.parse_args()
    lines = []
    for name, changes, table, peer_name, peer in CASES:
        if arguments.only in name:
            data = read_dataset(arguments.folder / f"{table}.csv").labelled()
            count, seconds, fitness, right = compare(name, changes, data, peer, arguments.fits)
            pairs = [(seconds, ".2f"), (fitness, ".4f"), (right, ".0%")]
            cells = [
                " / ".join(format(v, form) for v in pair).replace("nan", "-")
                for pair, form in pairs
            ]
            ratio = f"{seconds[1] / seconds[0]:.1f}×"
            lines.append([name, table, peer_name, f"{count:.0f}", ratio, *cells])
    header = ["recipe", "table", "peer", "evaluations", "ratio"]
    header += ["seconds", "fitness", "held out"]
    print_table(header, lines, left=3)
    print("Pairs are ours / the peer's. intelelm's fitness is its training fit, and is not shown.")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
