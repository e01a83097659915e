"""Particle swarm optimization."""

import attrs
import numpy as np

from inrush_core import Box, Budget, Optimizer, Proposals, Register, hookimpl, setting


@attrs.frozen
class ParticleSwarm(Optimizer):
    """Particle swarm: each particle is pulled toward its own best point and the swarm's.

    v = inertia·v + cognitive·r·(own best − x) + social·r·(swarm's best − x), then x += v, with
    a fresh uniform r for each term and coordinate. Particles start at rest.
    """

    inertia: float = setting(0.729, low=0, high=2, help="Share of its velocity that is kept.")
    cognitive: float = setting(1.49445, low=0, high=10, help="Pull toward a particle's own best.")
    social: float = setting(1.49445, low=0, high=10, help="Pull toward the swarm's best.")
    max_speed: float = setting(
        0.2, above=0, high=1, help="Longest move in one coordinate, as a share of its range."
    )

    def propose(self, box: Box, budget: Budget, rng: np.random.Generator) -> Proposals:
        limit = self.max_speed * (box.upper - box.lower)
        points = box.sample(self.population, rng)
        velocity = np.zeros_like(points)
        best, best_fitness = points, (yield points)
        for _ in budget:
            own, shared = rng.random((2, *points.shape))
            velocity *= self.inertia
            velocity += self.cognitive * own * (best - points)
            velocity += self.social * shared * (best[best_fitness.argmin()] - points)
            velocity = np.minimum(np.maximum(velocity, -limit), limit)
            points = box.clip(points + velocity)
            fitness = yield points
            best = np.where((fitness < best_fitness)[:, None], points, best)
            best_fitness = np.minimum(fitness, best_fitness)


@hookimpl
def inrush_optimizers(register: Register) -> None:
    register("pso", ParticleSwarm)
