"""Playing a board's run: pausing, stepping, jumping and the speed.

An update takes two beats: first its mistake, while the run still stands before it, and then its correction.
"""

import math
import time
from functools import cached_property
from typing import NamedTuple

from perceptron_repl.learn import compile
from perceptron_repl.learn.explain import Explanation, explain
from perceptron_repl.learn.loop import State
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.training import DEFAULT_EPOCHS, next_updates, updates_to_end
from perceptron_repl.shell.playground.board import Board
from perceptron_repl.view import verdicts
from perceptron_repl.view.plot.axes import round_numbers

_FARTHEST_STEPS = 2_000_000
_STEPS_AT_A_TIME, _STEPS_TO_THE_END = 400, 10_000
_SEARCH_GROWTH = 1.1  # a cycle is looked for again when the updates have grown by this factor
SPEEDS = (0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)  # updates a second
_USUAL_SPEED = 5  # while the end is not known
_RUN_SECONDS, _AFTER_EDIT_SECONDS = 20, 4  # the longest that a run takes to play
_FRAMES_A_SECOND = 10
_BETWEEN_FRAMES_SECONDS = 0.004
_FAST = 5  # updates a second, from which the eye follows only the line, and the beats merge
_MANY_ROWS = 5000


class Errors(NamedTuple):
    wrong: int
    test_wrong: int | None


class Timeline:
    """Finds where a run ends, its errors along the way, and whether it repeats.

    It works a little at a time between frames, so that keys are answered at once.
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self.total: int | None = None  # updates, once the run is known to settle
        self._seen_to, rows = run.state.step, len(run.data)
        self._last_step = run.state.step + min(DEFAULT_EPOCHS * rows, max(_FARTHEST_STEPS, 20 * rows))
        self._errors: dict[int, Errors] = {}  # after so many updates
        self._wanted: list[int] = []  # the updates whose errors the chart still lacks
        self._cycles: dict[int, list[str]] = {}  # by `_search_number`

    @cached_property
    def _run_ahead(self) -> Run:
        """Return a copy that goes ahead, as the run itself would forget the states that frames need."""
        copy = Run(self.run.data, self.run.settings, self.run.seed)
        copy.form, copy.state = self.run.form, self.run.state
        return copy

    @property
    def is_explored(self) -> bool:
        return self.total is not None or self._seen_to >= self._last_step

    @property
    def farthest(self) -> int:
        """Return the last update that has been seen."""
        return self._run_ahead.state_at(self._seen_to).updates if self.total is None else self.total

    @property
    def length(self) -> int:
        """Return the total of updates or, while that is unknown, a round number that lies ahead."""
        if self.total is not None:
            return max(self.total, 1)
        return int(next(round_numbers(max(self.run.state.updates + 1, 20))))

    def look_ahead(self, to_the_end: bool) -> bool:
        """Follow the run a little further, and say whether there was anything left to see."""
        if self.is_explored:
            return False
        steps = max(_STEPS_TO_THE_END if to_the_end else _STEPS_AT_A_TIME, len(self.run.data))
        self._seen_to = min(self._seen_to + steps, self._last_step)
        self.total = updates_to_end(self._run_ahead, self._seen_to)
        return True

    def fill_in(self) -> bool:
        """Work out one thing that the last frame lacked, and say whether there was any."""
        if self._search_number not in self._cycles:
            self._cycles[self._search_number] = verdicts.repeats(self.run)
            return bool(self.repeats) or self.fill_in()
        if not self._wanted:
            return False
        updates = self._wanted.pop()
        self._errors[updates] = self._errors_at(self.run.state_at(updates=updates))
        return True

    @property
    def _search_number(self) -> int:
        return int(math.log(self.run.state.updates + 1, _SEARCH_GROWTH))

    @property
    def repeats(self) -> list[str]:
        """Return a sentence on the cycle, if the run has been found in one by now."""
        so_far = (found for search, found in self._cycles.items() if search <= self._search_number)
        return next(filter(None, so_far), [])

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


class Player:
    def __init__(self, board: Board) -> None:
        self.board, self.is_paused = board, False
        self.timeline: Timeline | None = None
        self.mistake: Explanation | None = None  # of the coming update, during its first beat
        self.is_held = False  # while a row is dragged
        self._chosen_speed: float | None = None
        self._seconds = _RUN_SECONDS
        self._is_heading_for_end = self.has_ended = False
        self._last_frame = 0.0
        self.follow_board()

    def follow_board(self, is_after_edit: bool = False) -> None:
        """Start on the board's run, if it is a new one."""
        run = self.board.run
        if run is not (self.timeline and self.timeline.run):
            self.timeline = Timeline(run) if run else None
            self._seconds = _AFTER_EDIT_SECONDS if is_after_edit else _RUN_SECONDS
            self._is_heading_for_end = False
            self._moved()

    @property
    def speed(self) -> float:
        if self._chosen_speed:
            return self._chosen_speed
        if not self.timeline or self.timeline.total is None:
            return _USUAL_SPEED
        least = max(self.timeline.total / self._seconds, 1)
        return next((speed for speed in SPEEDS if speed >= least), SPEEDS[-1])

    @property
    def is_playing(self) -> bool:
        return self.timeline is not None and not (self.is_paused or self.has_ended)

    @property
    def is_fast(self) -> bool:
        return self.is_playing and self.speed >= _FAST

    @property
    def mode(self) -> str:
        if self.timeline is None:
            return "waiting"
        if self._is_heading_for_end:
            return "to the end..."
        playing = f"{self.speed:,} {'update' if self.speed == 1 else 'updates'}/s"
        return "finished" if self.has_ended else "paused" if self.is_paused else playing

    def tick(self) -> bool:
        """Play on if a frame is due, or else work on the timeline. Say whether anything may look new."""
        if self.timeline is None:
            return False
        if len(self.timeline.run.data) < _MANY_ROWS and not self._is_heading_for_end:
            compile.start_afresh()  # or small jobs would add up to a pause for compiling
        frames = min(self.speed, _FRAMES_A_SECOND) if self.is_fast else 2 * self.speed
        now = time.monotonic()
        if self.is_held or not self.is_playing or now - self._last_frame < 1 / frames:
            return self._work_between_frames(self.timeline)
        if self.is_fast:
            self._advance(round(self.speed / frames))
        else:
            self._next_beat()
        self._last_frame = now
        return True

    def _work_between_frames(self, timeline: Timeline) -> bool:
        was_explored, has_filled_in = timeline.is_explored, False
        give_up = time.monotonic() + _BETWEEN_FRAMES_SECONDS
        while time.monotonic() < give_up:
            if timeline.fill_in():
                has_filled_in = True
            elif not timeline.look_ahead(self._is_heading_for_end):
                break
        if self._is_heading_for_end and timeline.is_explored:
            self.to_end()
            return True
        return (has_filled_in or timeline.is_explored != was_explored) and not self.is_playing

    def _moved(self) -> None:
        run = self.board.run
        self.has_ended = run is not None and run.is_settled(run.state)
        self.mistake, self._last_frame = None, time.monotonic()

    def _advance(self, updates: int) -> None:
        if self.board.run and not self.has_ended:
            next_updates(self.board.run, updates)
            self._moved()

    def _next_beat(self) -> None:
        run = self.board.run
        if self.mistake or not run:
            self._advance(1)
        elif not self.has_ended:
            began = run.state
            try:
                next_updates(run, 1)
                self.mistake = explain(run) if run.state.updates > began.updates else None
            finally:
                run.state = began

    def step_on(self) -> None:
        self.is_paused, self._is_heading_for_end = True, False
        self._next_beat()

    def step_back(self) -> None:
        updates = self.board.run.state.updates if self.board.run else 0
        if self.mistake or not updates:
            self.go_to(updates)
        else:
            self.go_to(updates - 1)
            self._next_beat()

    def go_to(self, updates: int) -> None:
        self.is_paused, self._is_heading_for_end = True, False
        if not (run := self.board.run):
            return
        if updates > run.state.updates:
            self._advance(updates - run.state.updates)
        else:
            run.seek(updates=max(updates, 0))
            self._moved()

    def to_end(self) -> None:
        """Go to the last update or, in a run that does not settle, as far as the timeline looks."""
        if not (timeline := self.timeline):
            return
        if timeline.is_explored:
            self.go_to(max(timeline.farthest, timeline.run.state.updates))
            self.is_paused = not self.has_ended  # at the end, an edit starts training at once
        else:
            self.is_paused = self._is_heading_for_end = True

    def play(self) -> None:
        self.is_paused = self._is_heading_for_end = False
        self._moved()

    def play_or_pause(self) -> None:
        if self.has_ended:
            self.go_to(0)
        self.is_paused, self._is_heading_for_end = not self.is_paused, False

    def change_speed(self, change: int) -> None:
        self._chosen_speed = SPEEDS[min(max(SPEEDS.index(self.speed) + change, 0), len(SPEEDS) - 1)]
