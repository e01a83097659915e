import subprocess
import sys
from pathlib import Path


def test_the_benchmark_measures_any_folder(mine_csv):
    script = Path(__file__).parents[2] / "benchmarks/verdicts.py"
    command = [
        sys.executable,
        script,
        mine_csv.parent,
        "--repeats=1",
        "--no-forest",
        "--recipe=elm",
    ]
    printed = subprocess.run(command, capture_output=True, check=True, text=True).stdout
    mixtures = printed.strip().splitlines()[-1].split()
    misassigned, by_nnls = map(float, mixtures[3:5])
    assert mixtures[0] == "mean"
    assert 0 < misassigned < by_nnls
