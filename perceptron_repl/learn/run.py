"""A run: the endless sequence of states that data and settings give, and a place in it."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data import classes
from perceptron_repl.data.arrays import Floats, Ints, Mask
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.randomness import START, Rng, seed_or_fresh
from perceptron_repl.data.rows import Rows
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import compile, loop
from perceptron_repl.learn.calibration import Calibration
from perceptron_repl.learn.form import Kernelised, form_for
from perceptron_repl.learn.inputs import Inputs
from perceptron_repl.learn.loop import Plan, Record, State
from perceptron_repl.learn.model import Model, Outcome, Verdict, cost_of_row, finite
from perceptron_repl.learn.order import Schedule
from perceptron_repl.learn.settings import DECAYS, Settings
from perceptron_repl.learn.task import NONE, Task
from perceptron_repl.learn.trees import USUAL_TREES

ENDLESS = 2**62
MOST_CHECKPOINTS = 64
_MOST_WEIGHTS_REMEMBERED = 1 << 22
# A block is about a tenth of a second of work at most, so that Ctrl-C is heard at once.
_INTERPRETED_BLOCK, _COMPILED_BLOCK, _MOST_STEPS_IN_BLOCK = 1 << 16, 1 << 27, 1 << 18
_CACHED_CELLS = 200_000  # rows that have more do not all stay in the processor's cache
_UNUSED = np.empty((0, 0))
_advance, _advance_plainly = compile.Loop(loop.advance), compile.Loop(loop.advance_plainly)


def _record(steps: int, vectors: int, width: int) -> Record:
    facts, signs = np.zeros((steps, 4), np.int64), np.zeros((steps, vectors), np.int8)
    return Record(facts, np.zeros((steps, 3)), signs, np.empty((steps, vectors, width)))


_NO_RECORD = _record(0, 0, 0)


class Steps(NamedTuple):
    """A stretch of the log, with an entry for each step. Classes are places in the schema's answers."""

    step: Ints
    row: Ints  # from 0
    rival: Ints
    predicted: Ints
    score: Floats  # as a query would give it
    lead: Floats  # of the row's own class over its rival; of two classes, y times the score
    rate: Floats
    signs: Ints  # the y with which each vector takes the row, or 0
    mistake: Mask
    updated: Mask  # the same, but for the batch rule
    weights: Floats  # the loop's, after each of the updates; see `Record`

    def only(self, kept: Mask) -> "Steps":
        return Steps._make([*(column[kept] for column in self[:-1]), self.weights])


class Run:
    def __init__(self, data: Dataset, settings: Settings, seed: int | None = None) -> None:
        _check_trainable(data, settings)
        self.data, self.settings = data, settings
        seed = settings.seed if seed is None else seed
        self.seed = seed_or_fresh(seed) if settings.is_random else seed or 0
        self.schedule = Schedule(settings.order, data.targets, self.seed)
        self.start = (
            _random_start(data.with_pairs if settings.pairs else data, self.seed)
            if isinstance(settings.start, str)
            else settings.start or ()
        )
        self.form = form_for(data, settings, self.start, self.seed)
        self.state = self._first_state()
        self._checkpoints, self._gap = [self.state], 1
        self._most_checkpoints = min(
            max(_MOST_WEIGHTS_REMEMBERED // self.state.weights.size, 2), MOST_CHECKPOINTS
        )
        self._recent: deque[State] = deque(maxlen=self._most_checkpoints // 8 + 1)
        self._judged: tuple[State, Outcome] | None = None
        self._calibrated: tuple[int, Calibration | None] = 0, None

    def _first_state(self) -> State:
        weights, keep = self.form.first_weights(), self.settings.keep
        return State(
            weights,
            pocket=weights if keep == "pocket" else _UNUSED,
            lag=np.zeros_like(weights) if keep == "average" else _UNUSED,
            pending=weights if self.settings.batch else _UNUSED,
            pocket_mistakes=self.form.verdict(weights).mistakes if keep == "pocket" else 0,
        )

    def carried_on(self, data: Dataset) -> "Run":
        """Return a run on edited data: from these weights where the form allows, else from the start."""
        settings, planes = self.settings, self.model_at(self.state).planes
        if not isinstance(settings.order, str) and len(data) != len(self.data):
            settings = settings._replace(order="cyclic")  # the listed rows are no longer the same ones
        if settings.form == "dual" or planes is None or not data.schema.encoder.is_drawable:
            return Run(data, settings, self.seed)
        is_same_task = (data.schema.answers, data.schema.encoder.terms) == (
            self.form.schema.answers,
            self.form.schema.encoder.terms,
        )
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
        """Return the state that `seek` would go to."""
        return deque(self._walk(step, updates, until_settled or step == ENDLESS), maxlen=1)[0]

    def states_at(self, steps: Sequence[int]) -> Iterator[State]:
        """Yield the state at each of these rising steps, which the run has reached. It replays just once."""
        state = self.state_at(steps[0] if steps else 0)
        for step in progress.each("Replaying", steps):
            while state.step < step:
                self.schedule.after(state.step, 1 << 12)  # has visits drawn for many short blocks at once
                state, _ = self._block(state, step - state.step, steps[-1])
            yield state

    def replay(self, after: int, last: int, with_weights: bool = False) -> Iterator[Steps]:
        """Yield the log from the step after `after` to `last`."""
        state = self.state_at(after)
        vectors, width = len(state.weights), state.weights.shape[1] if with_weights else 2
        while state.step < last:
            record = _record(
                min(last - state.step, 1 << 13, (1 << 20) // (vectors * width) + 1), vectors, width
            )
            before, (state, _) = state, self._block(state, len(record.facts), last, record=record)
            if not (taken := state.step - before.step):
                return
            (rows, rivals, predicted, updated), signs = record.facts[:taken].T, record.signs[:taken]
            leads, scores = finite(self.form.scores(record.figures[:taken, :2])).T
            yield Steps(
                step=np.arange(before.step, state.step) + 1,
                row=rows,
                rival=rivals,
                predicted=predicted,
                score=scores,
                lead=leads,
                rate=self.form.rates(record.figures[:taken, 2]),
                signs=signs,
                mistake=np.asarray(signs.any(axis=1)),
                updated=updated > 0,
                weights=record.weights[: state.updates - before.updates],
            )

    def model_at(self, state: State) -> Model:
        """Return the model of the weights as they stand there, whatever is kept."""
        return self.form.model(state.weights)

    def kept_at(self, state: State) -> tuple[Floats, int]:
        """Return the weights to keep, and of how many steps they are the sum."""
        if len(state.lag) and state.step:
            return state.weights * state.step - state.lag, state.step
        return state.pocket if len(state.pocket) else state.weights, 1

    @property
    def model(self) -> Model:
        """Return the kept model."""
        return self._with_calibration(self.form.model(*self.kept_at(self.state)))

    @property
    def outcome(self) -> Outcome:
        state = self.state
        if self._judged is None or self._judged[0] is not state:
            model, verdict = self.form.model_and_verdict(*self.kept_at(state))
            settings, epoch = self.settings._replace(seed=self.seed), self.epoch_of(state.last_update)
            alpha = self.form.alpha(state.weights)
            tested = len(self.data.test or ()), self.test_wrong_at(state)
            outcome = Outcome(model, settings, state.step, state.updates, epoch, verdict, alpha, *tested)
            self._judged = state, outcome
        return self._judged[1]._replace(model=self._with_calibration(self._judged[1].model))

    def calibrate(self, calibration: Calibration | None) -> None:
        """Give probabilities to the kept model at this step. They would not hold at any other."""
        self._calibrated = self.state.step, calibration

    def _with_calibration(self, model: Model) -> Model:
        step, calibration = self._calibrated
        return replace(model, calibration=calibration) if calibration and step == self.state.step else model

    def verdict_at(self, state: State) -> Verdict:
        """Judge the weights as they stand there, whatever is kept, on the rows as training has them."""
        if state is self.state and self.settings.keep == "last" and not self.settings.clip:
            return self.outcome.verdict
        return self.form.verdict(state.weights)

    def test_wrong_at(self, state: State) -> int | None:
        """Count the test rows that the kept model gets wrong there, if there are any."""
        if not self.data.test:
            return None
        model = self.form.model(*self.kept_at(state))
        rest = Inputs(layer=model.inputs.layer if self.settings.has_kernel else None)
        predicted = replace(model, inputs=rest).predict(self._test_inputs)
        return int(np.count_nonzero(predicted != self.data.test.targets))

    @cached_property
    def _test_inputs(self) -> Rows:
        """Prepare the test rows once. Only a kernel's part in that changes as the run goes."""
        assert self.data.test
        with np.errstate(over="ignore", invalid="ignore"):
            return self.form.inputs.of(self.model_at(self.state).rows_of(self.data.test))

    def is_settled(self, state: State) -> bool:
        """Say whether no row that the order can visit would cause another update."""
        order = self.settings.order
        if isinstance(order, str):
            return self.verdict_at(state).separated
        return self.model_at(state).judge(self.form.data.subset(np.array(order) - 1)).separated

    def _walk(self, step: int, updates: int, until_settled: bool) -> Iterator[State]:
        """Yield the nearest known state, and then one state for each block up to the goal."""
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
        """Take up to `room` steps on the way to `last`, and say if the run has found itself at its end."""
        order, rows = self.schedule.order, len(self.data)
        is_recorded = record is not _NO_RECORD
        advance, cost = (
            _advance if is_recorded else loop_for(self.settings),
            step_cost(self.form.data, self.settings, is_recorded),
        )
        advance.expect(cost * (last - state.step), may_end_soon=until_settled or self.settings.scans)
        budget = _COMPILED_BLOCK if advance.is_compiled else _INTERPRETED_BLOCK
        visits = self.schedule.after(state.step, min(room, budget // cost + 1, _MOST_STEPS_IN_BLOCK))
        task = self.form.task_for(state.weights, len(visits) + rows * len(state.pending))
        plan = Plan(
            visits,
            first_step=state.step,
            first_update=state.updates,
            rate=float(self.form.rate),
            decay=DECAYS.get(self.settings.decay or "", loop.NO_DECAY),
            pick=order.pick,
            most_updates=updates,
            patience=rows if until_settled else ENDLESS,
            rows_ahead=_rows_ahead(task, self.settings),
        )
        arrays = list(map(_aligned_copy, state[:4]))
        *counts, wanted = advance(task, plan, State._make([*arrays, *state[4:]]), record)
        while wanted != NONE and isinstance(self.form, Kernelised):
            self.form.fill_gram(wanted, arrays[0])
            *counts, wanted = advance(task, plan, State._make([*arrays, *counts]), record)
        new = State._make([*arrays, *counts])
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


def loop_for(settings: Settings) -> compile.Loop[[Task, Plan, State, Record], tuple[int, ...]]:
    is_plain = not (settings.scans or settings.batch or settings.decay or settings.has_kernel)
    return _advance_plainly if is_plain else _advance


def step_cost(data: Dataset, settings: Settings, is_recorded: bool = False) -> int:
    """Return about how many multiplications a step takes."""
    trees = (settings.trees or USUAL_TREES) * (settings.kernel == "trees")
    terms = 1 if settings.has_kernel else data.rows.cells // len(data) + trees
    judging, adding = cost_of_row(terms, data.schema.vectors), len(data) if settings.has_kernel else terms
    return (
        judging * (1 + settings.scans * len(data) // 2)
        + adding // 2
        + is_recorded * (3 * judging + 12 * adding)
    )


def _rows_ahead(task: Task, settings: Settings) -> int:
    """Say how far ahead to fetch rows. In file order the processor foresees all but long ones by itself."""
    cells, terms = task.rows.cells, task.rows.cells // task.rows.height
    is_foreseen = settings.order == "cyclic" and (terms < 64 or cells < 10 * _CACHED_CELLS)
    if cells < _CACHED_CELLS or is_foreseen or str(settings.order).endswith("mistake"):
        return 0
    return min(12, 1 + 1500 // max(terms, 1))


def _aligned_copy(weights: Floats) -> Floats:
    """Copy weights to the start of a cache line, from which vector instructions read them a tenth faster."""
    if weights.size < 64:
        return weights.copy() if weights.size else weights
    room = np.empty(weights.size + 8)
    copy = room[-room.ctypes.data % 64 // 8 :][: weights.size].reshape(weights.shape)
    copy[...] = weights
    return copy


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
    """Draw hundredths from -0.5 to 0.5."""
    hundredths = Rng(seed, START).uniform(data.schema.vectors * (data.schema.encoder.width + 1)) * 101 // 1
    return tuple(((hundredths - 50) / 100).tolist())
