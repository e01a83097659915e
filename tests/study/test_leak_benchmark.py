import runpy
from pathlib import Path

import numpy as np
import pytest

from inrush_core import load_recipe, read_dataset

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "fitness_on_test_set.py"


@pytest.mark.skipif(not SCRIPT.exists(), reason="the source distribution has no benchmarks")
def test_only_the_search_that_sees_the_test_set_scores_on_shuffled_labels(mine_csv):
    trial = runpy.run_path(str(SCRIPT))["trial"]
    recipe, rows = load_recipe("gwo-elm", ["optimizer.iterations=60"]), read_dataset(mine_csv).rows
    reported, *others = np.mean([trial(recipe, rows, seed, True) for seed in range(12)], axis=0)
    assert reported > 0.5 > max(others)
