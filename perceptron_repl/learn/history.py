"""Looking back over a run: its states along the way, its epochs, and whether it goes round in circles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.learn.loop import State
from perceptron_repl.learn.model import Model
from perceptron_repl.learn.run import Run

_STEPS_SEARCHED = 64, 1024, 16384  # for a cycle; most are short, so the search starts small
_MOST_WEIGHTS_SEARCHED = 1 << 20


def sampled_states(run: Run, most: int) -> Iterator[State]:
    """Yield the state at every update or, of a long run, at evenly spaced steps."""
    last = run.state
    if last.updates > most:
        yield from (
            run.state_at(last.step * part // most) for part in progress.each("Replaying", range(most))
        )
    else:
        yield from (
            run.state_at(updates=count) for count in progress.each("Replaying", range(last.updates + 1))
        )
    yield last


class Epoch(NamedTuple):
    epoch: int
    updates: int  # made in it
    wrong: int  # rows, by the weights at its end
    model: Model


def epochs(run: Run, wanted: range) -> Iterator[Epoch]:
    """Yield these epochs, of which the last may end early, where the run stands."""
    rows = len(run.data)
    before = run.state_at((wanted.start - 1) * rows)
    for epoch in progress.each("Replaying", wanted):
        state = run.state_at(min(epoch * rows, run.state.step))
        model = run.model_at(state)
        yield Epoch(epoch, state.updates - before.updates, run.verdict_at(state).wrong, model)
        before = state


def cycle_length(run: Run) -> int | None:
    """Return how many updates ago a run in a fixed order last had these weights, at this place in it."""
    now, task = run.state, run.form.task
    if not run.schedule.order.repeats or not now.updates or run.settings.decay:
        return None
    columns, end = np.r_[: task.rows.width, -1], now.last_update  # alpha only ever grows
    tolerance = 8 * task.noise.weight + 1024 * task.noise.value * run.settings.has_kernel

    def is_repeat(steps: np.ndarray, weights: np.ndarray) -> np.ndarray:
        same = (np.abs(weights[..., columns] - now.weights[:, columns]) <= tolerance).all(axis=(1, 2))
        return np.asarray(same & ((end - steps) % run.schedule.period == 0) & (steps < end))

    for reach in _STEPS_SEARCHED:
        if not run.schedule.period <= reach <= _MOST_WEIGHTS_SEARCHED // now.weights.size:
            continue
        first = max(0, end - reach)
        stretches = list(run.replay(first, end, with_weights=True))
        steps = np.concatenate([each.step[each.updated] for each in stretches])
        repeats = np.flatnonzero(is_repeat(steps, np.concatenate([each.weights for each in stretches])))
        if len(repeats):
            return len(steps) - 1 - int(repeats[-1])
        if not first:
            return now.updates if is_repeat(np.zeros(1, int), run.state_at(0).weights[None])[0] else None
    return None
