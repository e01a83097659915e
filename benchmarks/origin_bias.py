"""How much worse each optimizer does once the optimum leaves the origin.

python benchmarks/origin_bias.py
"""

import numpy as np

from inrush_core import Array, Box, Optimizer, minimize
from inrush_plugins.optimizers.ga import GeneticAlgorithm
from inrush_plugins.optimizers.gwo import GreyWolf
from inrush_plugins.optimizers.issa import ImprovedSparrowSearch
from inrush_plugins.optimizers.pso import ParticleSwarm
from inrush_plugins.optimizers.random import RandomSearch
from inrush_plugins.optimizers.ssa import SparrowSearch

DIMENSIONS, POPULATION, EVALUATIONS, RUNS = 30, 50, 3000, 10
PAPERS_FLOCK = {"producers": 0.7, "scouts": 0.2, "safety": 0.6}
OPTIMIZERS = {
    "random": (RandomSearch, {}),
    "ga": (GeneticAlgorithm, {}),
    "pso": (ParticleSwarm, {}),
    "gwo": (GreyWolf, {}),
    "ssa": (SparrowSearch, PAPERS_FLOCK),
    "issa": (ImprovedSparrowSearch, PAPERS_FLOCK),
}


def error(optimizer: Optimizer, shift: float, seed: int) -> float:
    rng = np.random.default_rng(seed)
    optimum = shift * rng.choice([-1, 1], DIMENSIONS)

    def sphere(points: Array) -> Array:
        return ((points - optimum) ** 2).sum(axis=1)

    box = Box(np.full(DIMENSIONS, -100.0), np.full(DIMENSIONS, 100.0))
    return minimize(optimizer, sphere, box, rng).fitness


if __name__ == "__main__":
    print("| optimizer | optimum at 0 | optimum at ±20 |\n|---|---|---|")
    for name, (kind, settings) in OPTIMIZERS.items():
        optimizer = kind(population=POPULATION, evaluations=EVALUATIONS, **settings)
        means = [np.mean([error(optimizer, shift, s) for s in range(RUNS)]) for shift in (0, 20)]
        at_origin = f"{means[0]:,.0f}" if means[0] >= 10 else f"{means[0]:.1g}"
        print(f"| `{name}` | {at_origin} | {means[1]:,.0f} |")
