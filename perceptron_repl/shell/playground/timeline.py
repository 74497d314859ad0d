"""A run as a film: where it ends, and how many rows were wrong along the way.

Both are worked out a little at a time between frames, so that keys are answered at once.
"""

from functools import cached_property

from perceptron_repl.learn.run import Run
from perceptron_repl.learn.training import DEFAULT_EPOCHS, updates_to_end
from perceptron_repl.view.plot.axes import round_numbers

_FARTHEST_STEPS = 2_000_000
_STEPS_AT_A_TIME, _STEPS_IN_A_HURRY = 400, 10_000


class Timeline:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.total: int | None = None  # updates, once the run is known to settle
        self._seen_to, rows = run.state.step, len(run.data)
        self._last_step = run.state.step + min(DEFAULT_EPOCHS * rows, max(_FARTHEST_STEPS, 20 * rows))
        self._wrong: dict[int, int] = {}  # after so many updates
        self._wanted: list[int] = []

    @cached_property
    def _scout(self) -> Run:
        """A twin that goes ahead. The run itself would forget the states near its own, which frames need."""
        scout = Run(self.run.data, self.run.settings, self.run.seed)
        scout.state = self.run.state
        return scout

    @property
    def is_explored(self) -> bool:
        return self.total is not None or self._seen_to >= self._last_step

    @property
    def farthest(self) -> int:
        """The last update that has been seen."""
        return self._scout.state_at(self._seen_to).updates if self.total is None else self.total

    @property
    def length(self) -> int:
        """In updates: the total or, while there is none, a round number that lies ahead."""
        if self.total is not None:
            return max(self.total, 1)
        return int(next(round_numbers(max(self.run.state.updates + 1, 20))))

    def look_ahead(self, in_a_hurry: bool) -> bool:
        """Whether there was anything left to see."""
        if self.is_explored:
            return False
        steps = max(_STEPS_IN_A_HURRY if in_a_hurry else _STEPS_AT_A_TIME, len(self.run.data))
        self._seen_to = min(self._seen_to + steps, self._last_step)
        self.total = updates_to_end(self._scout, self._seen_to)
        return True

    def look_back(self) -> bool:
        """Fill in one bar of the curve, if any is missing."""
        if not self._wanted:
            return False
        updates = self._wanted.pop()
        self._wrong[updates] = self.run.verdict_at(self.run.state_at(updates=updates)).wrong
        return True

    def wrong_so_far(self, bars: int, now: int) -> list[int]:
        """At evenly spaced updates, as far as the run has come. `now` rows are wrong at the last."""
        updates = self.run.state.updates
        self._wrong[updates] = now
        places = [place for bar in range(bars) if (place := bar * (self.length + 1) // bars) <= updates]
        self._wanted = sorted(set(places) - set(self._wrong), reverse=True)
        counts = [0]
        for place in places:
            counts.append(self._wrong.get(place, counts[-1]))
        return counts[1:]
