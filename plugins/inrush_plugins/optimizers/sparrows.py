"""The moves of sparrow search (Xue and Shen, 2020), which `ssa` and `issa` share."""

import attrs
import numpy as np

from inrush_core import Array, Box, Budget, Optimizer, Proposals, setting

_LARGEST_EXPONENT = 50.0


@attrs.frozen(eq=False)
class Flock:
    """Each bird's best point so far, which is where it moves from."""

    points: Array
    fitness: Array

    def best_first(self) -> "Flock":
        order = np.argsort(self.fitness, kind="stable")
        return Flock(self.points[order], self.fitness[order])

    def keep_better(self, birds: Array, points: Array, fitness: Array) -> None:
        better = fitness < self.fitness[birds]
        self.points[birds[better]] = points[better]
        self.fitness[birds[better]] = fitness[better]


@attrs.frozen
class Sparrows(Optimizer):
    """Producers move first. Then scroungers follow the best bird or leave, and scouts dodge."""

    producers: float = setting(0.2, above=0, high=1, help="Share of birds that lead (PD).")
    scouts: float = setting(
        0.1, low=0, high=1, help="Share of birds that move once more in an iteration (SD)."
    )
    safety: float = setting(
        0.8, low=0, high=1, help="Chance of an iteration without an alarm (ST)."
    )

    def propose(self, box: Box, budget: Budget, rng: np.random.Generator) -> Proposals:
        count = self.population
        leading = max(1, round(self.producers * count))
        producers, scroungers = np.split(np.arange(count), [leading])
        start = box.clip(self.start(box, rng))
        flock = Flock(start.copy(), (yield start))
        for progress in budget:
            flock = flock.best_first()
            moved = box.clip(self.produce(flock.points[:leading], progress, rng))
            flock.keep_better(producers, moved, (yield moved))

            # Neither move needs the other's fitness, so the two are scored as one batch.
            scouts = rng.permutation(count)[: round(self.scouts * count)]
            moves = [self._scrounge(flock, leading, rng), self._scout(flock, scouts, rng)]
            moved = box.clip(np.concatenate(moves))
            if len(moved):
                fitness, cut = (yield moved), len(scroungers)
                flock.keep_better(scroungers, moved[:cut], fitness[:cut])
                flock.keep_better(scouts, moved[cut:], fitness[cut:])

    def start(self, box: Box, rng: np.random.Generator) -> Array:
        return box.sample(self.population, rng)

    def produce(self, best_first: Array, progress: float, rng: np.random.Generator) -> Array:
        """x·exp(−rank/(r·T)) while it is safe, and x + Q on an alarm."""
        count = len(best_first)
        if rng.random() >= self.safety:
            return best_first + rng.standard_normal((count, 1))
        rank = np.arange(1, count + 1)[:, None]
        shrink: Array = np.exp(-rank / ((1 - rng.random((count, 1))) * self._iteration_count()))
        return best_first * shrink

    def follow(self, points: Array, leader: Array, rng: np.random.Generator) -> Array:
        """The leader's point, plus one number in every coordinate: the mean of ±|x − leader|."""
        signs = np.where(rng.random(points.shape) < 0.5, -1, 1)
        offset: Array = (signs * np.abs(points - leader)).mean(axis=1, keepdims=True)
        return leader + offset

    def _iteration_count(self) -> float:
        if self.evaluations is None:
            return self.iterations
        return max(1, self.evaluations / (self.population * (1 + self.scouts)))

    def _scrounge(self, flock: Flock, leading: int, rng: np.random.Generator) -> Array:
        # The original cut, half the flock, leaves nobody to follow when over half are producers.
        cut = (self.population + leading) // 2
        leader, worst = flock.points[[flock.fitness.argmin(), flock.fitness.argmax()]]
        following = self.follow(flock.points[leading:cut], leader, rng)
        rank = np.arange(cut + 1, self.population + 1)[:, None]
        exponent = np.minimum((worst - flock.points[cut:]) / rank**2, _LARGEST_EXPONENT)
        return np.concatenate([following, rng.standard_normal(rank.shape) * np.exp(exponent)])

    @staticmethod
    def _scout(flock: Flock, birds: Array, rng: np.random.Generator) -> Array:
        best, worst = flock.fitness.argmin(), flock.fitness.argmax()
        points, fitness = flock.points[birds], flock.fitness[birds, None]
        spread = np.abs(points - flock.points[best])
        toward_best = flock.points[best] + rng.standard_normal(points.shape) * spread
        with np.errstate(invalid="ignore"):
            # fmax turns the NaN between two failed birds into the smallest lead.
            lead = np.fmax(flock.fitness[worst] - fitness, 1e-50)
        dodge = rng.uniform(-1, 1, fitness.shape) * np.abs(points - flock.points[worst]) / lead
        moved: Array = np.where(fitness > flock.fitness[best], toward_best, points + dodge)
        return moved
