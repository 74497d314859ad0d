"""Looking back over a run: its states along the way, its epochs, and whether it goes round in circles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.learn.loop import State
from perceptron_repl.learn.model import Model, Verdict
from perceptron_repl.learn.run import Run

_STEPS_SEARCHED = 64, 1024, 16384  # for a cycle; most are short, so the search starts small
_MOST_WEIGHTS_SEARCHED = 1 << 20
_MOST_WEIGHTS_REUSED = 1 << 16
_COST_OF_SAMPLES = 3 * 10**8  # multiplications, to judge them all
EPOCHS_IN_FULL = 100


def sampled_states(run: Run) -> Iterator[State]:
    """Yield the state at every update or, of a long run, at evenly spaced steps: fewer if they cost much."""
    last, cost = run.state, run.data.rows.cells * run.data.schema.vectors
    most = min(max(_COST_OF_SAMPLES // (cost + 1), 20), 150)
    if last.updates > most:
        yield from run.states_at([last.step * part // most for part in range(most)])
    else:
        for count in progress.each("Replaying", range(last.updates + 1)):
            yield run.state_at(updates=count)
    yield last


def sampled_epochs(run: Run, in_full: int = EPOCHS_IN_FULL) -> Iterator[State]:
    """Yield the state at the end of each epoch. Past `in_full` epochs, the gaps grow with the run."""
    last, epoch, steps = run.state, 1, []
    while epoch * len(run.data) < last.step:
        steps.append(epoch * len(run.data))
        epoch += 1 + epoch // in_full
    yield from run.states_at(steps)
    yield last


def wrong_at(run: Run, state: State) -> int:
    """Count the training rows that the kept model gets wrong there."""
    kept = run.kept_at(state)
    return (run.form.model_and_verdict(*kept)[1] if run.settings.clip else run.form.verdict(*kept)).wrong


class Epoch(NamedTuple):
    epoch: int
    updates: int  # made in it
    model: Model  # of the weights at its end
    verdict: Verdict  # on that model
    kept_wrong: int  # the training rows that the kept model gets wrong
    test_wrong: int | None  # and the test rows


def epochs(run: Run, wanted: range, last_step: int) -> Iterator[Epoch]:
    """Yield these epochs, of which the last may end early, at `last_step`."""
    ends = [min(epoch * len(run.data), last_step) for epoch in range(wanted.start - 1, wanted.stop)]
    states = run.states_at(ends)
    judged: dict[bytes, tuple[Model, Verdict]] = {}
    before = next(states)
    for epoch, state in zip(wanted, states, strict=True):
        key = state.weights.tobytes()  # a run that never ends mostly comes back to the same weights
        if key not in judged:
            judged = judged if len(judged) * state.weights.size < _MOST_WEIGHTS_REUSED else {}
            judged[key] = run.form.model_and_verdict(state.weights)
        model, verdict = judged[key]
        kept_wrong = verdict.wrong if run.settings.keep == "last" else wrong_at(run, state)
        updates, before = state.updates - before.updates, state
        yield Epoch(epoch, updates, model, verdict, kept_wrong, run.test_wrong_at(state))


def norm(model: Model) -> float | None:
    """Return the length of w without the bias, taking all the classes' vectors as one. A curve has none."""
    return None if model.planes is None else float(np.hypot.reduce(model.planes[:, :-1], None, initial=0))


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
