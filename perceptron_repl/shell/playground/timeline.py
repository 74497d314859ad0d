"""What is known of a whole run: where it ends, how wrong it was along the way, and whether it repeats.

All are worked out a little at a time between frames, so that keys are answered at once.
"""

import math
from functools import cached_property
from typing import NamedTuple

from perceptron_repl.learn.loop import State
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.training import DEFAULT_EPOCHS, updates_to_end
from perceptron_repl.view import verdicts
from perceptron_repl.view.plot.axes import round_numbers

_FARTHEST_STEPS = 2_000_000
_STEPS_AT_A_TIME, _STEPS_IN_A_HURRY = 400, 10_000
_SEARCH_GROWTH = 1.1  # a cycle is looked for again when the updates have grown by this factor


class Errors(NamedTuple):
    wrong: int
    test_wrong: int | None


class Timeline:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.total: int | None = None  # updates, once the run is known to settle
        self._seen_to, rows = run.state.step, len(run.data)
        self._last_step = run.state.step + min(DEFAULT_EPOCHS * rows, max(_FARTHEST_STEPS, 20 * rows))
        self._errors: dict[int, Errors] = {}  # after so many updates
        self._wanted: list[int] = []  # the updates whose errors the chart still lacks
        self._cycles: dict[int, list[str]] = {}  # by `_stretch`

    @cached_property
    def _scout(self) -> Run:
        """Return a copy that goes ahead, as the run itself would forget the states that frames need."""
        scout = Run(self.run.data, self.run.settings, self.run.seed)
        scout.form, scout.state = self.run.form, self.run.state
        return scout

    @property
    def is_explored(self) -> bool:
        return self.total is not None or self._seen_to >= self._last_step

    @property
    def farthest(self) -> int:
        """Return the last update that has been seen."""
        return self._scout.state_at(self._seen_to).updates if self.total is None else self.total

    @property
    def length(self) -> int:
        """Return the total of updates or, while that is unknown, a round number that lies ahead."""
        if self.total is not None:
            return max(self.total, 1)
        return int(next(round_numbers(max(self.run.state.updates + 1, 20))))

    def look_ahead(self, in_a_hurry: bool) -> bool:
        """Follow the run a little further, and say whether there was anything left to see."""
        if self.is_explored:
            return False
        steps = max(_STEPS_IN_A_HURRY if in_a_hurry else _STEPS_AT_A_TIME, len(self.run.data))
        self._seen_to = min(self._seen_to + steps, self._last_step)
        self.total = updates_to_end(self._scout, self._seen_to)
        return True

    def fill_in(self) -> bool:
        """Work out one thing that the last frame lacked, and say whether there was any."""
        if self._stretch not in self._cycles:
            self._cycles[self._stretch] = verdicts.repeats(self.run)
            return bool(self.repeats) or self.fill_in()
        if not self._wanted:
            return False
        updates = self._wanted.pop()
        self._errors[updates] = self._errors_at(self.run.state_at(updates=updates))
        return True

    @property
    def _stretch(self) -> int:
        return int(math.log(self.run.state.updates + 1, _SEARCH_GROWTH))

    @property
    def repeats(self) -> list[str]:
        """Return a sentence on the cycle, if the run has been found in one by now."""
        return next(
            (found for stretch, found in self._cycles.items() if found and stretch <= self._stretch), []
        )

    def _errors_at(self, state: State) -> Errors:
        return Errors(self.run.verdict_at(state).wrong, self.run.test_wrong_at(state))

    def errors_so_far(self, columns: int) -> list[Errors]:
        """Return the errors at evenly spaced updates, ending with those where the run stands."""
        updates = self.run.state.updates
        self._errors[updates] = now = self._errors_at(self.run.state)
        span = min(int(next(round_numbers(max(updates + 1, columns)))), self.length)
        spaced = (column * (span + 1) // columns for column in range(columns))
        places = [place for place in spaced if place <= updates][:-1]
        self._wanted = sorted(set(places) - set(self._errors), reverse=True)
        errors = [now]
        for place in reversed(places):  # one that is still missing takes its neighbour's
            errors.append(self._errors.get(place, errors[-1]))
        return errors[::-1]
