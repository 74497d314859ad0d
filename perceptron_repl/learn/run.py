"""A run: the endless sequence of states that data and settings give, and a place in it."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data import classes
from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.randomness import START, Rng, seed_or_fresh
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import jit, loop
from perceptron_repl.learn.forms import form_for
from perceptron_repl.learn.loop import Plan, Record, State
from perceptron_repl.learn.model import Model, Outcome, Verdict
from perceptron_repl.learn.order import Schedule
from perceptron_repl.learn.settings import Settings
from perceptron_repl.learn.steps import Steps, read_steps

ENDLESS = 2**62
MOST_CHECKPOINTS = 64
_MOST_WEIGHTS_REMEMBERED = 1 << 22
_UNUSED = np.empty((0, 0))
_NO_RECORD = Record(np.empty((0, 0), np.int64), _UNUSED, _UNUSED)
_advance = jit.Loop(loop.advance)


class Run:
    def __init__(self, data: Dataset, settings: Settings, seed: int | None = None) -> None:
        _check_trainable(data, settings)
        self.data, self.settings = data, settings
        seed = settings.seed if seed is None else seed
        self.seed = seed_or_fresh(seed) if settings.is_random else seed or 0
        self.schedule = Schedule(settings.order, data.targets, self.seed)
        self.start = (
            _random_start(data, self.seed) if isinstance(settings.start, str) else settings.start or ()
        )
        self.form = form_for(data, settings, self.start)
        self.state = self._first_state()
        self._checkpoints, self._gap = [self.state], 1
        self._most_checkpoints = min(
            max(_MOST_WEIGHTS_REMEMBERED // self.state.weights.size, 4), MOST_CHECKPOINTS
        )
        self._recent: deque[State] = deque(maxlen=self._most_checkpoints // 8 + 1)
        self._judged: tuple[State, Outcome] | None = None

    def _first_state(self) -> State:
        weights, keep = self.form.first_weights(), self.settings.keep
        return State(
            weights,
            pocket=weights if keep == "pocket" else _UNUSED,
            lag=np.zeros_like(weights) if keep == "average" else _UNUSED,
            pending=weights if self.settings.batch else _UNUSED,
            pocket_mistakes=self.form.model(weights).judge(self.data).mistakes if keep == "pocket" else 0,
        )

    def carried_on(self, data: Dataset) -> "Run":
        """A run on edited data: from these weights where the form allows, else from the start."""
        settings, planes = self.settings, self.model_at(self.state).planes
        if not isinstance(settings.order, str) and len(data) != len(self.data):
            settings = settings._replace(order="cyclic")  # the listed rows are no longer the same ones
        if settings.form == "dual" or planes is None:
            return Run(data, settings, self.seed)
        is_same_task = data.schema.answers == self.data.schema.answers
        start = tuple(planes.ravel().tolist()) if is_same_task and planes.any() else None
        return Run(data, settings._replace(start=start), self.seed)

    def epoch_of(self, step: int) -> int:
        return -(-step // len(self.data))

    def seek(self, step: int = ENDLESS, updates: int = ENDLESS, until_settled: bool = False) -> None:
        """Move to a step, or to the step of an update, whichever is sooner.

        Each block is worked out on a copy and then taken on whole, so Ctrl-C leaves a true state.
        """
        for state in self._walk(step, updates, until_settled):
            arrived = state.step == step or state.updates == updates
            if arrived or state.step > self.state.step:  # going back, it stays put until it is there
                self.state = state

    def rewind_to(self, step: int) -> None:
        """Go back over steps that met no mistake, which takes no replay."""
        was, self.state = self.state, self.state._replace(step=step)
        if self._judged and self._judged[0] is was and self.settings.keep != "average":
            self._judged = self.state, self._judged[1]._replace(steps=step)

    def state_at(self, step: int = ENDLESS, updates: int = ENDLESS, until_settled: bool = False) -> State:
        """Where `seek` would go."""
        return deque(self._walk(step, updates, until_settled or step == ENDLESS), maxlen=1)[0]

    def replay(self, after: int, last: int) -> Iterator[Steps]:
        """The log from the step after `after` to `last`."""
        state = self.state_at(after)
        vectors, size = state.weights.shape
        while state.step < last:
            room = min(last - state.step, 1 << 13, (1 << 20) // state.weights.size + 1)
            record = Record(
                np.empty((room, 4), np.int64), np.zeros((room, 2)), np.empty((room * vectors, size))
            )
            before, (state, _) = state, self._block(state, room, last, record=record)
            if state.step == before.step:
                return
            yield read_steps(record, self.form, before, state)

    def model_at(self, state: State) -> Model:
        """The weights as they stand there, whatever is kept."""
        return self.form.model(state.weights)

    def _kept(self, state: State) -> tuple[Floats, int]:
        """The weights to keep, and of how many steps they are the sum."""
        if len(state.lag) and state.step:
            return state.weights * state.step - state.lag, state.step
        return state.pocket if len(state.pocket) else state.weights, 1

    @property
    def model(self) -> Model:
        """The kept model."""
        return self.form.model(*self._kept(self.state))

    @property
    def outcome(self) -> Outcome:
        state = self.state
        if self._judged is None or self._judged[0] is not state:
            (model, verdict), settings = (
                self.form.judged(*self._kept(state)),
                self.settings._replace(seed=self.seed),
            )
            epoch, alpha = self.epoch_of(state.last_update), self.form.alpha(state.weights)
            self._judged = state, Outcome(model, settings, state.step, state.updates, epoch, verdict, alpha)
        return self._judged[1]

    def verdict_at(self, state: State) -> Verdict:
        """On the weights as they stand there, whatever is kept."""
        if state is self.state and self.settings.keep == "last":
            return self.outcome.verdict
        return self.form.judged(state.weights)[1]

    def is_settled(self, state: State) -> bool:
        """Whether no row that the order can visit would cause another update."""
        order = self.settings.order
        if isinstance(order, str):
            return self.verdict_at(state).separated
        return self.model_at(state).judge(self.data.subset(np.array(order) - 1)).separated

    def _walk(self, step: int, updates: int, until_settled: bool) -> Iterator[State]:
        """The nearest known state, and then one state for each block up to the goal."""
        known = (*self._checkpoints, *self._recent, self.state)
        state = max((each for each in known if _is_on_way(each, step, updates)), key=lambda each: each.step)
        first = state.step
        yield state
        while state.step < step and state.updates < updates:
            # Where visits cost something to make, blocks start small, since most runs are short.
            room = min(step - state.step, max(16 * len(self.data), 64 * state.step, self.schedule.free_steps))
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
        order, rows, task = self.schedule.order, len(self.data), self.form.task
        scans = order.pick != loop.AS_GIVEN or len(state.pocket) > 0
        cost = jit.step_cost(task, scans, is_recorded=record is not _NO_RECORD)
        steps = jit.steps_in_block(cost, room, ahead=last - state.step, may_end=until_settled or scans)
        visits = self.schedule.after(state.step, steps)
        plan = Plan(
            order.pick, updates, rows if until_settled else ENDLESS, jit.should_fetch(task, order.repeats)
        )

        arrays = [jit.aligned_copy(each) if len(each) else each for each in state[:4]]
        task = self.form.task_for(state.weights, len(visits) + rows * len(state.pending))
        counts = _advance(task, plan, State._make([*arrays, *state[4:]]), visits, record)
        new = State._make([*arrays, *counts][: len(state)])

        cut_short = new.step - state.step < len(visits) and new.updates < updates
        is_listed = not isinstance(self.settings.order, str)
        stuck = until_settled and is_listed and new.step - new.last_update >= self.schedule.period
        return new, cut_short or stuck

    def _remember(self, state: State) -> None:
        self._recent.append(state)
        if state.step >= self._checkpoints[-1].step + self._gap:
            if len(self._checkpoints) >= self._most_checkpoints:
                self._checkpoints = self._checkpoints[::2]
                self._gap = state.step // len(self._checkpoints)
            self._checkpoints.append(state)


def _is_on_way(state: State, step: int, updates: int) -> bool:
    is_that_update = state.updates == updates and state.step == state.last_update
    return state.step <= step and (state.updates < updates or is_that_update)


def _check_trainable(data: Dataset, settings: Settings) -> None:
    names = data.schema.classes
    if len(names) == 1 and not classes.sides_around(names[0]):
        raise PerceptronError(
            f"Every row is {names[0]}. `add` a row of the other class first, or call this one +1 or -1."
        )
    is_listed = not isinstance(settings.order, str)
    if settings.batch and is_listed and sorted(settings.order) != list(range(1, len(data) + 1)):
        raise PerceptronError("--batch scores every row once, so --order must list each row once.")


def _random_start(data: Dataset, seed: int) -> tuple[float, ...]:
    """Hundredths from -0.5 to 0.5."""
    hundredths = Rng(seed, START).uniform(data.schema.vectors * (data.schema.encoder.width + 1)) * 101 // 1
    return tuple(((hundredths - 50) / 100).tolist())
