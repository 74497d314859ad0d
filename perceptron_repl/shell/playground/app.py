"""The playground on prompt_toolkit: full screen, with the mouse, sending only what changed."""

import asyncio
import gc
import re
from collections.abc import Callable
from functools import lru_cache, partial

from prompt_toolkit import ANSI, Application
from prompt_toolkit.formatted_text import StyleAndTextTuples, to_formatted_text
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Layout, UIContent, UIControl, Window
from prompt_toolkit.layout.utils import explode_text_fragments
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.output import ColorDepth

from perceptron_repl import progress
from perceptron_repl.shell.playground.controls import Playground
from perceptron_repl.shell.playground.waiting import LEAVING_KEYS, Waiting
from perceptron_repl.shell.terminal import run_application
from perceptron_repl.view.text import pad

_REST_SECONDS = 0.005
_CODES, _RESET = re.compile(r"((?:\x1b\[[\d;]*m)+)"), "\x1b[0m"


@lru_cache(maxsize=4096)
def _style(codes: str) -> str:
    return to_formatted_text(ANSI(codes + " "))[0][0]


@lru_cache(maxsize=512)
def _fragments(line: str, width: int) -> StyleAndTextTuples:
    """`ANSI` alone goes a character at a time, which would take half of a frame's time.

    The mouse is heard only over characters, so the line is filled out.
    """
    plain, *parts = _CODES.split(pad(line, width, left=True))
    fragments: StyleAndTextTuples = [("", plain)]
    in_force = ""
    for codes, text in zip(parts[::2], parts[1::2], strict=True):
        in_force = (in_force + codes).rpartition(_RESET)[2]
        fragments.append((_style(in_force), text))
    return fragments


class _Control(UIControl):
    def __init__(self, playground: Playground, in_colour: bool) -> None:
        self._playground = playground
        self._cursor_style = "bg:#000000 fg:#ffffff" if in_colour else "reverse"

    def create_content(self, width: int, height: int) -> UIContent:
        playground = self._playground
        lines = [_fragments(line, width) for line in playground.lines()]
        if playground.shows_cursor and playground.pointer:
            column, line = playground.pointer
            if (spot := playground.stage.spot(column, line)) and line < len(lines):
                lines[line] = list(explode_text_fragments(lines[line]))
                lines[line][column] = self._cursor_style, "+" if spot.row is None else lines[line][column][1]
        return UIContent(lines.__getitem__, len(lines), show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> None:
        playground, button = self._playground, mouse_event.button
        playground.point_at(*mouse_event.position)
        if mouse_event.event_type == MouseEventType.MOUSE_DOWN and button != MouseButton.MIDDLE:
            playground.do(partial(playground.click, is_right=button == MouseButton.RIGHT))


def _bindings(playground: Playground) -> KeyBindings:
    def on_key(action: Callable[[], None], event: KeyPressEvent) -> None:
        playground.do(action)

    bindings = KeyBindings()
    for keys in playground.key_table():
        for names, action in keys.actions.items():
            for name in names.split():
                bindings.add(name)(partial(on_key, action))
    for name in LEAVING_KEYS:
        bindings.add(name, eager=True)(lambda event: event.app.exit())
    return bindings


def play(playground: Playground, in_colour: bool, true_colour: bool) -> None:
    app: Application[None] = Application(
        Layout(Window(_Control(playground, in_colour), always_hide_cursor=True)),
        key_bindings=_bindings(playground),
        full_screen=True,
        mouse_support=True,
        max_render_postpone_time=None,
        include_default_pygments_style=False,
        color_depth=ColorDepth.DEPTH_24_BIT if true_colour else ColorDepth.DEPTH_8_BIT,
    )

    async def keep_time() -> None:
        waiting = Waiting(app)
        progress.listeners.append(waiting.on_progress)  # until the application ends
        while not app.is_done:
            waiting.on_rest()
            gc.collect(0)  # a little at a time, or now and then it would hold up a key
            if playground.tick():
                app.invalidate()
            await asyncio.sleep(_REST_SECONDS)

    run_application(app, pre_run=lambda: app.create_background_task(keep_time()))
