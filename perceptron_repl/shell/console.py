"""Standard output and standard error: what they can show, and writing to them."""

import io
import os
import sys
import time
from typing import TextIO

from perceptron_repl.data import spelling
from perceptron_repl.view.text import RED, Screen

_PATIENCE_SECONDS = 0.5  # work that ends sooner shows no progress


def is_capable(stream: TextIO) -> bool:
    """Whether it is a terminal that obeys escape codes."""
    kind = os.environ.get("TERM", "windows" if os.name == "nt" else "")
    return stream.isatty() and kind not in ("", "dumb", "unknown")


def _size() -> tuple[int, int]:
    """The window's own, else what the environment says, else the classic one."""
    columns, lines = os.get_terminal_size() if sys.stdout.isatty() else (0, 0)
    stated = [
        int(text) if text.isdecimal() else 0
        for text in (os.environ.get(name, "") for name in ("COLUMNS", "LINES"))
    ]
    return min(max(columns or stated[0] or 80, 20), 1000), min(lines or stated[1] or 24, 300)


class Console:
    def __init__(self, ascii_only: bool, json: bool) -> None:
        self.json = json
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="surrogateescape" if stream is sys.stdin else "backslashreplace")
        self._encoding = sys.stdout.encoding or "utf-8"
        # Python writes UTF-8 even in the C locale, but nothing says that the terminal reads it.
        bare_locale = (os.environ.get("LC_ALL") or os.environ.get("LANG")) in ("C", "POSIX")
        self._ascii = ascii_only or bare_locale or not self._encoding.lower().startswith("utf")
        self._quiet_until = 0.0
        self._shows_progress = False

    @property
    def screen(self) -> Screen:
        colour = is_capable(sys.stdout) and not os.environ.get("NO_COLOR")
        return Screen(*_size(), colour, self._ascii, sys.stdout.isatty(), self._encoding)

    @property
    def can_edit(self) -> bool:
        """Whether line editing and animation are possible."""
        return sys.stdin.isatty() and is_capable(sys.stdout) and not self.json

    def write(self, text: str, end: str = "\n") -> None:
        self.clear_progress()
        sys.stdout.write(text + end)
        sys.stdout.flush()

    def fail(self, message: str) -> None:
        self.clear_progress()
        lines = [spelling.printable(line) for line in message.split("\n")]
        if self.json:
            import json

            self.write(json.dumps({"error": "\n".join(lines)}))
            return
        if sys.stderr.isatty():
            screen = self.screen._replace(colour=self.screen.colour and is_capable(sys.stderr))
            first = (screen.paint(line, RED) for line in screen.wrap(lines[0]))
            lines = [*first, *lines[1:]]  # the rest are lines to type, which must stay whole
        print("\n".join(lines), file=sys.stderr, flush=True)

    def clear_progress(self) -> None:
        """Also starts the wait before progress is shown again."""
        if self._shows_progress:
            self._overwrite("")
        self._shows_progress, self._quiet_until = False, time.monotonic() + _PATIENCE_SECONDS

    def show_progress(self, text: str) -> None:
        if time.monotonic() >= self._quiet_until and sys.stderr.isatty():
            self._shows_progress, self._quiet_until = True, time.monotonic() + 0.1
            self._overwrite(f"{text} (Ctrl-C stops)")

    def _overwrite(self, text: str) -> None:
        room = min(_size()[0] - 1, 79)
        print(f"\r{text[:room]:{room}}\r", end="", file=sys.stderr, flush=True)
