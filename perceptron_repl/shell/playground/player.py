"""Playing a board's run: pausing, stepping, jumping and the speed.

An update takes two beats: first its mistake, while the run still stands before it, and then its correction.
"""

import time

from perceptron_repl.learn import compile
from perceptron_repl.learn.explain import Explanation, explain
from perceptron_repl.learn.training import next_updates
from perceptron_repl.shell.playground.board import Board
from perceptron_repl.shell.playground.timeline import Timeline

SPEEDS = (0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)  # updates a second
_USUAL_SPEED = 5  # while the end is not known
_FILM_SECONDS, _ANSWER_SECONDS = 20, 4  # the most that a whole run takes to play, and the answer to an edit
_FRAMES_A_SECOND = 10
_CHORE_SECONDS = 0.004
_FAST = 5  # updates a second, from which the eye follows only the line, and the beats merge
_MANY_ROWS = 5000


class Player:
    def __init__(self, board: Board) -> None:
        self.board, self.is_paused = board, False
        self.timeline: Timeline | None = None
        self.mistake: Explanation | None = None  # of the coming update, during its first beat
        self.is_held = False  # while a row is dragged
        self._chosen_speed: float | None = None
        self._seconds = _FILM_SECONDS
        self._is_heading_for_end = self.has_ended = False
        self._last_frame = 0.0
        self.follow_board()

    def follow_board(self, is_answer: bool = False) -> None:
        """Start on the board's run, if it is a new one."""
        run = self.board.run
        if run is not (self.timeline and self.timeline.run):
            self.timeline = Timeline(run) if run else None
            self._seconds = _ANSWER_SECONDS if is_answer else _FILM_SECONDS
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
        return "finished" if self.has_ended else "paused" if self.is_paused else f"{self.speed:,} updates/s"

    def tick(self) -> bool:
        """Play on if a frame is due, or else do chores for a moment. Say whether anything may look new."""
        if self.timeline is None:
            return False
        if len(self.timeline.run.data) < _MANY_ROWS and not self._is_heading_for_end:
            compile.start_afresh()  # or small jobs would add up to a pause for compiling
        frames = min(self.speed, _FRAMES_A_SECOND) if self.is_fast else 2 * self.speed
        now = time.monotonic()
        if self.is_held or not self.is_playing or now - self._last_frame < 1 / frames:
            return self._do_chores(self.timeline)
        if self.is_fast:
            self._advance(round(self.speed / frames))
        else:
            self._next_beat()
        self._last_frame = now
        return True

    def _do_chores(self, timeline: Timeline) -> bool:
        was_explored, has_filled_in = timeline.is_explored, False
        give_up = time.monotonic() + _CHORE_SECONDS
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
            self.is_paused = not self.has_ended  # at the end, an edit is answered at once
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
