"""Standard output and standard error: what they can show, and writing to them."""

import io
import json
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TextIO

from perceptron_repl.data import strings
from perceptron_repl.errors import PerceptronError, Question
from perceptron_repl.view.text import RED, Screen

_PATIENCE_SECONDS = 0.5  # work that ends sooner shows no progress


def is_capable(stream: TextIO) -> bool:
    """Say whether the stream is a terminal that obeys escape codes."""
    kind = os.environ.get("TERM", "windows" if os.name == "nt" else "")
    return stream.isatty() and kind not in ("", "dumb", "unknown")


def colour_bits() -> int:
    """Return the terminal's colour depth: 1, 4, 8 or 24.

    It goes by name, since terminfo gives 8 colours to `xterm` and `screen`, which nearly always have 256.
    """
    kind = os.environ.get("TERM", "")
    if re.match(r"vt\d", kind):
        return 1
    if re.match(r"linux|ansi|cons\d|.*-(8|16)?color$", kind):
        return 4
    return 24 if os.environ.get("COLORTERM") in ("truecolor", "24bit") else 8


def _size(stream: TextIO) -> tuple[int, int]:
    """Return the window's columns and lines, or else those that the environment gives, or else 80x24."""
    try:
        columns, lines = os.get_terminal_size(stream.fileno())
    except OSError:  # it is no terminal, though Windows' NUL claims to be one
        columns = lines = 0
    columns, lines = columns or _stated("COLUMNS") or 80, lines or _stated("LINES") or 24
    return min(max(columns, 20), 1000), min(lines, 300)


def _stated(variable: str) -> int:
    text = os.environ.get(variable, "")
    return int(text) if text.isdecimal() else 0


def _print(text: str, stream: TextIO) -> None:
    if sys.platform == "win32" and "\x1b" in text:
        from perceptron_repl.shell.terminal import print_in_colour

        print_in_colour(text, stream)
    else:
        stream.write(text)
        stream.flush()


class Console:
    def __init__(self, ascii_only: bool, json: bool, stdin_is_free: bool = False) -> None:
        self.json = json
        self.stdin_is_free = stdin_is_free  # to bring a table, as the lines come from elsewhere
        self.is_interactive = False
        self.pending_fields: dict[str, Any] = {}  # to be added to the next line of JSON
        self._has_standard_output = True
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="surrogateescape" if stream is sys.stdin else "backslashreplace")
        self._encoding = sys.stdout.encoding or "utf-8"
        # Python writes UTF-8 even in the C locale, but nothing says that the terminal reads it.
        bare_locale = (os.environ.get("LC_ALL") or os.environ.get("LANG")) in ("C", "POSIX")
        self._ascii = ascii_only or bare_locale or not self._encoding.lower().startswith("utf")
        self._quiet_until = 0.0
        self._shows_progress = False

    def give_up_standard_output(self) -> None:
        """Send all text to standard error, as a file is to be written to standard output."""
        self._has_standard_output = False

    @property
    def _out(self) -> TextIO:
        return sys.stdout if self._has_standard_output else sys.stderr

    @property
    def screen(self) -> Screen:
        is_terminal, bits = is_capable(self._out), colour_bits()
        colour = is_terminal and bits > 1 and not os.environ.get("NO_COLOR")
        return Screen(
            *_size(self._out),
            colour=colour,
            ascii=self._ascii or (is_terminal and bits < 8),  # such terminals have no braille either
            wraps=self._out.isatty(),
            encoding=self._encoding,
            true_colour=colour and bits == 24,
            eight_colours=colour and bits == 4,
        )

    @property
    def can_edit(self) -> bool:
        """Say whether line editing and animation are possible."""
        return sys.stdin.isatty() and is_capable(sys.stdout) and not self.json

    def write(self, text: str, end: str = "\n") -> None:
        self.clear_progress()
        _print(text + end, self._out)

    def write_json(self, fields: dict[str, Any]) -> None:
        """Write one line of JSON. An iterator among the values yields a long list in batches."""
        fields = self.pending_fields | fields
        streams = {name: value for name, value in fields.items() if isinstance(value, Iterator)}
        text = json.dumps({name: value for name, value in fields.items() if name not in streams})[:-1]
        for name, batches in streams.items():
            text += f', "{name}": ['
            for place, batch in enumerate(batches):
                self.write(text + (", " if place else "") + json.dumps(batch)[1:-1], end="")
                text = ""
            text += "]"
        self.write(text + "}")
        self.pending_fields = {}

    def complain(self, message: str) -> None:
        """Write to standard error, unless that is gone too."""
        with suppress(OSError):
            _print(message + "\n", sys.stderr)

    def fail(self, error: PerceptronError) -> None:
        self.clear_progress()
        lines = [strings.printable(line) for line in str(error).split("\n")]
        if self.json:
            offers = {"lines": error.lines} if isinstance(error, Question) else {}
            self.write_json({"error": "\n".join(lines)} | offers)
            return
        if isinstance(error, Question) and self.is_interactive:
            lines.append("The first is typed in for you: Enter takes it, and Ctrl-C clears it.")
        if sys.stderr.isatty():
            screen = self.screen._replace(colour=self.screen.colour and is_capable(sys.stderr))
            first = (screen.paint(line, RED) for line in screen.wrap(lines[0]))
            lines = [*first, *lines[1:]]  # the rest are lines to type, which must stay whole
        _print("\n".join(lines) + "\n", sys.stderr)

    def clear_progress(self) -> None:
        """Wipe the line of progress, and start the wait before it is shown again."""
        if self._shows_progress:
            self._overwrite("")
        self._shows_progress, self._quiet_until = False, time.monotonic() + _PATIENCE_SECONDS

    def show_progress(self, text: str) -> None:
        if time.monotonic() >= self._quiet_until and sys.stderr.isatty():
            self._shows_progress, self._quiet_until = True, time.monotonic() + 0.1
            self._overwrite(f"{text} (Ctrl-C stops)")

    def _overwrite(self, text: str) -> None:
        room = min(_size(sys.stderr)[0] - 1, 79)
        print(f"\r{text[:room]:{room}}\r", end="", file=sys.stderr, flush=True)
