#!/usr/bin/env bash
# Scaffolds a plugin of each kind and uses it as its author would.
# Usage, from a scratch folder with uv on PATH: bash plugins.sh VENV_DIR (which has the wheel).
set -euo pipefail

venv=$(cd "$1" && pwd)
bin=$venv/bin
[ -d "$bin" ] || bin=$venv/Scripts
kinds=(preprocessor learner readout optimizer)

packages=()
for kind in "${kinds[@]}"; do
  "$bin/inrush" new-plugin "$kind" "my-$kind" >/dev/null
  packages+=("./inrush-my-$kind")
done
uv pip install --quiet --python "$venv" "${packages[@]}" pytest mypy

for kind in "${kinds[@]}"; do
  echo "== my-$kind"
  (
    cd "inrush-my-$kind"
    "$bin/mypy" --strict --cache-dir ../mypy-cache
    "$bin/pytest" -q
    "$bin/inrush" plugins --check "my-$kind" | tail -n 1
    "$bin/inrush" study study.toml --dry-run >/dev/null
  )
done

echo "== all four together"
cat >together.toml <<'TOML'
preprocess = ["my-preprocessor"]
learner = "elm"
readout = "my-readout"
optimizer = { use = "my-optimizer", population = 8, iterations = 3 }
search.weights = true
TOML
cat >study.toml <<'TOML'
recipes = ["together.toml", "inrush-my-learner/recipe.toml", "elm"]
evaluate.repeats = 1
TOML
table=inrush-my-learner/simulated_mine.csv
"$bin/inrush" run together.toml --data "$table" --json >run.json
for jobs in 1 2; do
  "$bin/inrush" study study.toml --data "$table" --out "study-$jobs" --jobs "$jobs" >"study-$jobs.txt"
done
cat study-2.txt
diff study-1.txt study-2.txt
test -s study-2/report.html
"$bin/python" - <<'PYTHON'
import json
from pathlib import Path

run = json.loads(Path("run.json").read_text(encoding="utf-8"))
assert run["interval"][0] > run["largest_class"], "the recipe does no better than guessing"
assert {"inrush-my-preprocessor", "inrush-my-readout", "inrush-my-optimizer"} <= set(run["versions"])
PYTHON
