"""The update rules, under MATLAB's names.

Each is a generator that yields (weights, loss, G) for all networks, first at the start and then
after every epoch. G is minus the gradient. What it yields is valid until it is resumed.
"""

from collections.abc import Iterator
from itertools import cycle
from typing import TypeAlias

import numpy as np

from inrush_core import Array
from inrush_plugins.learners.backprop.loss import Loss

Epochs: TypeAlias = Iterator[tuple[Array, Array, Array]]

_TOLERATED_RISE, _RATE_DOWN, _RATE_UP = 1.04, 0.7, 1.05
_FIRST_DAMPING, _LEAST_DAMPING, _MOST_DAMPING = 1e-3, 1e-20, 1e10


def fixed_rate(loss: Loss, weights: Array, rate: Array, momentum: Array, gain: Array) -> Epochs:
    """Δ = momentum·Δ + gain·rate·G, starting with Δ = rate·G."""
    push = gain * rate
    value, descent = loss(weights), loss.descent()
    step = rate * descent
    while True:
        yield weights, value, descent
        weights += step
        if loss.noisy:
            loss.redraw()
        value, descent = loss(weights), loss.descent()
        step *= momentum
        step += push * descent


def adaptive_rate(loss: Loss, weights: Array, rate: Array, momentum: Array, gain: Array) -> Epochs:
    """The same step, undone if the loss rises over 4%. The rate falls then, and else may grow."""
    value, descent = loss(weights), loss.descent()
    rate = np.broadcast_to(rate, (*value.shape, 1)).copy()
    step = rate * descent
    while True:
        yield weights, value, descent
        trial = weights + step
        new_value, new_descent = loss(trial), loss.descent()
        np.multiply(rate, _RATE_UP, out=rate, where=(new_value < value)[..., None])
        undone = np.nonzero(~(new_value <= _TOLERATED_RISE * value))
        if undoing := len(undone[0]):
            trial[undone], new_value[undone] = weights[undone], value[undone]
            new_descent[undone] = descent[undone]
            rate[undone] *= _RATE_DOWN
        weights, value, descent = trial, new_value, new_descent
        if loss.noisy:
            # A step is judged under one dropout mask, so that luck does not drive the rate.
            loss.redraw()
            value, descent = loss(weights), loss.descent()
        step *= momentum
        step += (gain * rate) * descent
        if undoing:
            step[undone] = rate[undone] * descent[undone]


def levenberg_marquardt(loss: Loss, weights: Array, training: Array, every: int) -> Epochs:
    """(JᵀJ + μI)Δ = Jᵀe, with μ raised until the loss falls. If it cannot, G is given as 0.

    `training` marks the networks that have not stopped; the caller keeps it up to date.
    JᵀJ is from one row in `every`, other ones in each epoch; Jᵀe and the loss are from all.
    """
    damping = np.full(training.shape, _FIRST_DAMPING)
    # Lowered tenfold, μ fails its next try nearly every time, at the cost of a pass over all rows.
    eased = 0.1 if every == 1 else 0.3
    diagonal = np.arange(weights.shape[-1])
    value = loss(weights)
    for first in cycle(range(every)):
        descent = loss.descent()
        yield weights, value, descent * (damping <= _MOST_DAMPING)[..., None]
        gram, cross = loss.normal_equations(descent, every, first)
        # Saturated units repeat a column of J, and a tiny μ would be rounded away beside it.
        gram[..., diagonal, diagonal] *= 1 + 1e-14
        trying, trial = training.copy(), weights.copy()
        while trying.any():
            damped = gram[trying]
            damped[:, diagonal, diagonal] += damping[trying][:, None]
            step = np.linalg.solve(damped, cross[trying][..., None])[..., 0]
            trial[trying] = weights[trying] + step
            new_value = loss(trial)
            fell = new_value < value
            damping[trying] *= np.where(fell[trying], eased, 10)
            trying &= ~fell & (damping <= _MOST_DAMPING)
        np.maximum(damping, _LEAST_DAMPING, out=damping)
        stuck = training & ~fell
        trial[stuck] = weights[stuck]
        weights, value = trial, new_value
        if loss.noisy:
            loss.redraw()
        if loss.noisy or stuck.any():
            value = loss(weights)
