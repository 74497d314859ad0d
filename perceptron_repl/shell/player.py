"""`watch`: a run played as an animation, in place."""

import asyncio
from collections.abc import Callable
from functools import partial

from prompt_toolkit import ANSI, Application
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.output import ColorDepth

from perceptron_repl import progress
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.engine import ENGINE
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.training import DEFAULT_EPOCHS, next_updates
from perceptron_repl.shell import prompt  # noqa: F401  # for its setting about cursor requests
from perceptron_repl.shell.console import Console
from perceptron_repl.view import verdicts
from perceptron_repl.view.blackboard import lesson
from perceptron_repl.view.plot.scatter import scatter
from perceptron_repl.view.text import Screen

SPEEDS = (0.5, 1, 2, 5, 10, 20, 50, 100, 1000)  # updates a second
_MOST_FRAMES_A_SECOND = 10
_LESSON_LINES = 4


def frame(screen: Screen, run: Run, mode: str, moving: bool) -> str:
    """Every part keeps its height from frame to frame, so nothing jumps."""
    # Long lines are cut off, not wrapped, for the same reason.
    text, scene = lesson(screen._replace(wraps=False), run)
    if moving:  # the eye still has the old line, and leaving it out saves a third of the bytes
        scene = scene._replace(before=None)
    space = "space pause" if moving else "space play "
    keys = screen.fill([f"{mode:<16}", space, "left/right step", "+/- speed", "q leave"], "   ")
    footer = [
        verdicts.standing(screen, run.outcome.verdict),
        *(screen.paint(line, inverse=True) for line in keys),
    ]
    text = [*text, *[""] * _LESSON_LINES][: _LESSON_LINES if screen.height >= 18 else 1]
    plot = scatter(screen, scene, screen.height - len(text) - len(footer), steady=True)
    return "\n".join([*[*text, *plot][: max(0, screen.height - len(footer))], *footer])


class Player:
    def __init__(self, console: Console, run: Run) -> None:
        self._console, self._run = console, run
        self._last_step = run.state.step + DEFAULT_EPOCHS * len(run.data)
        self._speed, self._playing, self._ended = SPEEDS.index(2), True, False
        keys = KeyBindings()
        for names, action in (
            ((" ",), self._pause),
            (("right",), lambda: self._step(1)),
            (("left",), lambda: self._step(-1)),
            (("+", "=", "up"), lambda: self._change_speed(1)),
            (("-", "_", "down"), lambda: self._change_speed(-1)),
            (("q", "Q", "c-c", "c-d", "escape"), self._leave),
        ):
            for name in names:
                keys.add(name)(partial(self._on_key, action))
        self._view = FormattedTextControl(show_cursor=False)
        self._app: Application[None] = Application(
            Layout(Window(self._view)),
            key_bindings=keys,
            erase_when_done=True,
            color_depth=ColorDepth.DEPTH_8_BIT,
            before_render=lambda app: self._safely(self._draw),
        )

    def play(self) -> None:
        with progress.silenced():  # it would write over the frame
            self._app.run(pre_run=self._start_clock)

    def _start_clock(self) -> None:
        self._app.create_background_task(self._tick())

    def _on_key(self, action: Callable[[], None], event: object) -> None:
        self._safely(action)

    async def _tick(self) -> None:
        while True:
            frames = min(SPEEDS[self._speed], _MOST_FRAMES_A_SECOND)
            await asyncio.sleep(1 / frames)
            if self._playing:
                self._safely(lambda: self._move(max(1, int(SPEEDS[self._speed] / _MOST_FRAMES_A_SECOND))))
                self._app.invalidate()

    def _safely(self, action: Callable[[], None]) -> None:
        """An error ends the animation and is shown as that of any other command."""
        try:
            action()
        except PerceptronError as error:
            if self._app.future and not self._app.future.done():
                self._app.exit(exception=error)

    def _draw(self) -> None:
        speed = SPEEDS[self._speed]
        mode = "finished" if self._ended else f"{speed} updates/s" if self._playing else f"paused, {speed}/s"
        self._view.text = ANSI(frame(self._console.screen, self._run, mode, self._playing))

    def _move(self, updates: int) -> None:
        run, was = self._run, self._run.state
        ENGINE.start_afresh()
        if updates > 0:
            next_updates(run, updates)
        else:
            run.seek(updates=max(0, was.updates + updates))
        self._ended = updates > 0 and (run.is_settled(run.state) or run.state.step >= self._last_step)
        self._playing &= not self._ended

    def _step(self, updates: int) -> None:
        self._playing = False
        self._move(updates)

    def _pause(self) -> None:
        if self._ended:
            self._move(-self._run.state.updates)
        self._playing = not self._playing

    def _change_speed(self, change: int) -> None:
        self._speed = min(max(self._speed + change, 0), len(SPEEDS) - 1)

    def _leave(self) -> None:
        self._playing = False
        if not self._app.is_done:
            self._app.exit()
