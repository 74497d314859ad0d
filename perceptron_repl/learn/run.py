"""A run: the endless sequence of states that data and settings give, and a place in it."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, Mask, aligned_copy
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.learn import rule
from perceptron_repl.learn.engine import ENGINE, Loop
from perceptron_repl.learn.model import Model, Outcome, finite, signs
from perceptron_repl.learn.order import Schedule
from perceptron_repl.learn.problem import Problem
from perceptron_repl.learn.rule import Record, State
from perceptron_repl.learn.settings import Settings

ENDLESS = 2**62
MOST_CHECKPOINTS = 64
# A block is a few milliseconds of work, counted in multiplications, so Ctrl-C is heard at once.
_INTERPRETED_WORK, _COMPILED_WORK = 1 << 17, 1 << 25
_MOST_STEPS_IN_BLOCK = 1 << 18
_NO_RECORD = Record(np.empty(0, np.int64), np.empty(0), np.empty((0, 0)))
_advance = Loop(rule.advance)


class Steps(NamedTuple):
    """A stretch of the log."""

    step: Ints
    row: Ints  # from 0
    score: Floats
    predicted: Ints
    updated: Mask
    weights: Floats  # the rule's, after each of the updates

    def only_updates(self) -> "Steps":
        made = self.updated
        return Steps(
            self.step[made], self.row[made], self.score[made], self.predicted[made], made[made], self.weights
        )


class Run:
    def __init__(self, data: Dataset, settings: Settings, seed: int | None = None) -> None:
        self.data, self.settings = data, settings
        self.seed = seed_or_fresh(settings.seed) if seed is None else seed
        self._schedule = Schedule(settings.order, len(data), self.seed)
        self.problem = Problem(data, settings, self._schedule.order)
        self.state = self.problem.first_state()
        self._checkpoints, self._gap = [self.state], 1
        self._recent: deque[State] = deque(maxlen=8)
        self._judged: tuple[State, Outcome] | None = None

    def seek(self, step: int = ENDLESS, updates: int = ENDLESS, until_settled: bool = False) -> None:
        """Move to a step, or to the step of an update, whichever is sooner.

        Each block is worked out on a copy and then taken on whole, so Ctrl-C leaves a true state.
        """
        for state in self._walk(step, updates, until_settled):
            arrived = state.step == step or state.updates == updates
            if arrived or state.step > self.state.step:  # going back, it stays put until it is there
                self.state = state

    def rewind_to(self, step: int) -> None:
        """Go back over steps that made no update, which takes no replay."""
        was, self.state = self.state, self.state._replace(step=step)
        if self._judged and self._judged[0] is was and self.settings.keep != "average":
            self._judged = self.state, self._judged[1]._replace(steps=step)

    def state_at(self, step: int = ENDLESS, updates: int = ENDLESS) -> State:
        """Where `seek` would go."""
        return deque(self._walk(step, updates, until_settled=step == ENDLESS), maxlen=1)[0]

    def replay(self, after: int, last: int) -> Iterator[Steps]:
        """The log from the step after `after` to `last`."""
        state, task = self.state_at(after), self.problem.task
        while state.step < last:
            room = min(last - state.step, 1 << 13, (1 << 20) // len(state.weights) + 1)
            record = Record(np.empty(room, np.int64), np.empty(room), np.empty((room, len(state.weights))))
            before, (state, _) = state, self._block(state, room, last, record=record)
            if not (taken := state.step - before.step):
                return
            rows, scores = record.rows[:taken], record.scores[:taken]
            updated = rule.is_mistake(scores, task.labels[rows], task.tolerance, task.tie)
            with np.errstate(over="ignore"):
                scores = finite(np.where(np.abs(scores) <= task.tolerance, 0.0, scores * self.settings.rate))
            steps = np.arange(before.step, state.step) + 1
            weights = record.weights[: state.updates - before.updates]
            yield Steps(steps, rows, scores, signs(scores, task.tie), updated, weights)

    def model_at(self, state: State) -> Model:
        """The weights as they stand there, whatever is kept."""
        return self.problem.model(state.weights)

    @property
    def model(self) -> Model:
        """The kept model."""
        return self.problem.model(*self.problem.kept(self.state))

    @property
    def outcome(self) -> Outcome:
        state = self.state
        if self._judged is None or self._judged[0] is not state:
            model = self.model
            alpha = self.problem.alpha(state.weights) if self.problem.dual else None
            settings = self.settings._replace(seed=self.seed)
            verdict = model.judge(self.data)
            self._judged = state, Outcome(model, settings, state.step, state.updates, verdict, alpha)
        return self._judged[1]

    def is_settled(self, state: State) -> bool:
        """Whether no row that the order can visit would cause another update."""
        order = self.settings.order
        if isinstance(order, str) and state is self.state and self.settings.keep != "average":
            return self.outcome.verdict.separated
        data = self.data if isinstance(order, str) else self.data.subset(np.array(order) - 1)
        return self.model_at(state).judge(data).separated

    def _walk(self, step: int, updates: int, until_settled: bool) -> Iterator[State]:
        """The nearest known state, and then one state for each block up to the goal."""
        known = (*self._checkpoints, *self._recent, self.state)
        state = max((each for each in known if _is_on_way(each, step, updates)), key=lambda each: each.step)
        first = state.step
        yield state
        while state.step < step and state.updates < updates:
            # Blocks start small, since most runs are short.
            room = min(step - state.step, max(16 * len(self.data), 64 * state.step), _MOST_STEPS_IN_BLOCK)
            ahead = min(step, state.step + (updates - state.updates) * 4)
            state, settled = self._block(state, room, ahead, updates, until_settled)
            self._remember(state)
            yield state
            if settled:
                return
            share = max((state.step - first) / (step - first), state.updates / updates)
            progress.report(f"Step {state.step:,}, {state.updates:,} updates: {share:.0%}")

    def _block(
        self,
        state: State,
        room: int,
        last: int,
        updates: int = ENDLESS,
        until_settled: bool = False,
        record: Record = _NO_RECORD,
    ) -> tuple[State, bool]:
        """Take up to `room` steps on the way to `last`. Also says if the run has found itself at its end."""
        task, order, spent = self.problem.task, self.settings.order, ENGINE.interpreted_seconds
        work = task.rows.shape[1] + 6
        if task.pick != rule.AS_GIVEN or task.keep == rule.POCKET:  # a step may score every row
            work += len(self.data) * (6 if task.dual else work)
        budget = _COMPILED_WORK if ENGINE.compiling else _INTERPRETED_WORK
        visits = self._schedule.after(state.step, min(room, budget // work + 1))
        if not ENGINE.compiling and work > 16 * _INTERPRETED_WORK:
            ENGINE.compile_now()

        weights, memory = aligned_copy(state.weights), state.memory.copy()
        patience = len(self.data) if until_settled else ENDLESS
        counts = _advance(task, State(weights, memory, *state[2:]), visits, updates, patience, record)
        new = State(weights, memory, *counts)

        taken = new.step - state.step
        cut_short = taken < len(visits) and new.updates < updates
        stuck = until_settled and not isinstance(order, str) and new.step - new.last_update >= len(order)
        if taken and not (cut_short or stuck):
            ENGINE.expect((ENGINE.interpreted_seconds - spent) * (last - new.step) / taken)
        return new, cut_short or stuck

    def _remember(self, state: State) -> None:
        self._recent.append(state)
        if state.step >= self._checkpoints[-1].step + self._gap:
            if len(self._checkpoints) == MOST_CHECKPOINTS:
                self._checkpoints, self._gap = self._checkpoints[::2], state.step // (MOST_CHECKPOINTS // 2)
            self._checkpoints.append(state)


def _is_on_way(state: State, step: int, updates: int) -> bool:
    is_that_update = state.updates == updates and state.step == state.last_update
    return state.step <= step and (state.updates < updates or is_that_update)
