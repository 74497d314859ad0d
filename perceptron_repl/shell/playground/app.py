"""The playground on prompt_toolkit: full screen, with the mouse, sending only what changed."""

import asyncio
import gc
import re
import time
from collections.abc import Callable
from functools import lru_cache, partial

from prompt_toolkit import ANSI, Application
from prompt_toolkit.data_structures import Point
from prompt_toolkit.formatted_text import StyleAndTextTuples, to_formatted_text
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, UIContent, UIControl, Window
from prompt_toolkit.layout.utils import explode_text_fragments
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from perceptron_repl import progress
from perceptron_repl.errors import PerceptronError
from perceptron_repl.shell.playground.controls import Playground
from perceptron_repl.shell.terminal import run_application
from perceptron_repl.view.text import pad

_LEAVING_KEYS = "q", "Q", "c-c", "c-d", "escape"
_TICK_SECONDS, _PATIENCE_SECONDS = 0.005, 0.5
_BUTTONS = MouseButton.LEFT, MouseButton.MIDDLE, MouseButton.RIGHT, MouseButton.NONE
_BUTTON_BITS, _MODIFIER_BITS, _MOTION_BIT, _WHEEL_BIT = 3, 28, 32, 64  # of a mouse report's code
_CODES, _RESET = re.compile(r"((?:\x1b\[[\d;]*m)+)"), "\x1b[0m"


@lru_cache(maxsize=4096)
def _style(codes: str) -> str:
    return to_formatted_text(ANSI(codes + " "))[0][0]


@lru_cache(maxsize=512)
def _fragments(line: str, width: int) -> StyleAndTextTuples:
    """Parse a line's escape codes, and fill it out, as Windows reports the mouse only over characters.

    `ANSI` alone goes a character at a time, which would take half of a frame's time.
    """
    plain, *parts = _CODES.split(pad(line, width, left=True))
    fragments: StyleAndTextTuples = [("", plain)]
    in_force = ""
    for codes, text in zip(parts[::2], parts[1::2], strict=True):
        in_force = (in_force + codes).rpartition(_RESET)[2]
        fragments.append((_style(in_force), text))
    return fragments


def mouse_event(report: str) -> MouseEvent:
    """Read a terminal's report in any of its three forms. Buttons pressed with Ctrl or the like are ignored.

    prompt_toolkit's own reader fails on such a report in the X10 form, and loses urxvt's buttons.
    """
    if report[2] == "M":  # X10, whose bytes past 127 come as surrogates
        code, column, line = (ord(character) % 0xDC00 - 32 for character in report[3:])
    else:
        code, column, line = map(int, [*re.findall(r"\d+", report), "0", "0", "0"][:3])
        code -= 0 if report[2] == "<" else 32  # SGR, or urxvt
    button, kind = _BUTTONS[code & _BUTTON_BITS], MouseEventType.MOUSE_DOWN
    if code & _MOTION_BIT or code >= _WHEEL_BIT:
        kind = MouseEventType.MOUSE_MOVE
    elif button == MouseButton.NONE or (report[2] == "<" and report[-1] == "m"):
        kind = MouseEventType.MOUSE_UP
    elif code & _MODIFIER_BITS or button == MouseButton.MIDDLE:
        kind = MouseEventType.MOUSE_MOVE
    return MouseEvent(Point(column - 1, line - 1), kind, button, frozenset())


class _Control(UIControl):
    def __init__(self, playground: Playground) -> None:
        self._playground = playground
        self._cursor_style = "bg:#000000 fg:#ffffff" if playground.screen().colour else "reverse"

    def create_content(self, width: int, height: int) -> UIContent:
        playground = self._playground
        lines = [_fragments(line, width) for line in playground.lines()]
        if playground.shows_cursor and playground.pointer:
            column, line = playground.pointer
            if (spot := playground.spot()) and line < len(lines):
                lines[line] = list(explode_text_fragments(lines[line]))
                lines[line][column] = self._cursor_style, "+" if spot.row is None else lines[line][column][1]
        return UIContent(lines.__getitem__, len(lines), show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> None:
        playground = self._playground
        playground.point_at(*mouse_event.position)
        if mouse_event.event_type == MouseEventType.MOUSE_DOWN:
            playground.do(partial(playground.press, is_right=mouse_event.button == MouseButton.RIGHT))
        elif mouse_event.event_type == MouseEventType.MOUSE_UP:
            playground.do(playground.release)


class _ProgressLine:
    """Shows the progress of work that holds up the frames, and lets the user leave it."""

    def __init__(self, app: Application[None]) -> None:
        self._app, self._has_written = app, False
        self._quiet_until = time.monotonic() + _PATIENCE_SECONDS

    def on_progress(self, text: str) -> None:
        """Read the keys and write a line, as the application can do neither meanwhile."""
        app = self._app
        if time.monotonic() < self._quiet_until:
            return
        keys = [] if app.is_done else app.input.read_keys()
        if not app.is_done and any(press.key in _LEAVING_KEYS for press in keys):
            app.exit()
        if app.is_done:
            raise PerceptronError("Stopped.")
        app.key_processor.feed_multiple(keys)
        lines, columns = app.output.get_size()
        app.output.cursor_goto(lines, 1)
        app.output.erase_end_of_line()
        app.output.write(f" {text} (q leaves)"[: columns - 1])
        app.output.flush()
        self._has_written, self._quiet_until = True, time.monotonic() + 0.1

    def clear(self) -> None:
        self._quiet_until = time.monotonic() + _PATIENCE_SECONDS
        if self._has_written:
            self._has_written = False
            self._app.renderer.clear()
            self._app.invalidate()
            self._app.key_processor.process_keys()


def _bindings(playground: Playground, control: _Control) -> KeyBindings:
    def on_key(action: Callable[[], None], event: KeyPressEvent) -> None:
        playground.do(action)

    bindings = KeyBindings()
    for keys in playground.key_table():
        for names, action in keys.actions.items():
            for name in names.split():
                bindings.add(name)(partial(on_key, action))
    for name in _LEAVING_KEYS:
        bindings.add(name, eager=True)(lambda event: event.app.exit())
    bindings.add(Keys.Vt100MouseEvent)(lambda event: control.mouse_handler(mouse_event(event.data)))
    return bindings


def play(playground: Playground) -> None:
    control = _Control(playground)
    app: Application[None] = Application(
        Layout(Window(control, always_hide_cursor=True)),
        key_bindings=_bindings(playground, control),
        full_screen=True,
        mouse_support=True,
        max_render_postpone_time=None,
        include_default_pygments_style=False,
    )

    async def keep_time() -> None:
        progress_line = _ProgressLine(app)
        progress.listeners.append(progress_line.on_progress)  # until the application ends
        while not app.is_done:
            progress_line.clear()
            gc.collect(0)  # a little at a time, or now and then it would hold up a key
            if playground.tick():
                app.invalidate()
            await asyncio.sleep(_TICK_SECONDS)

    run_application(app, pre_run=lambda: app.create_background_task(keep_time()))
