"""The program in a real pseudo-terminal, read through a terminal emulator."""

import os
import re
import termios
import time

import pexpect
import pyte
from conftest import PROGRAM

LEFT, RIGHT, UP = "\x1b[D", "\x1b[C", "\x1b[A"
PATIENCE_SECONDS = 180  # enough for a first compilation on a busy machine


class Terminal:
    """It never answers a request for the cursor's position."""

    def __init__(self, *arguments, size=(80, 24), **env):
        self.screen = pyte.Screen(*size)
        self.stream, self.raw = pyte.ByteStream(self.screen), b""
        env = {
            name: value for name, value in (os.environ | {"TERM": "xterm-256color"} | env).items() if value
        }
        self.child = pexpect.spawn(PROGRAM[0], [*PROGRAM[1:], *arguments], env=env, dimensions=size[::-1])
        self.child.delaybeforesend = None
        self.modes = termios.tcgetattr(self.child.child_fd)
        self.wait("iterations>")

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def read(self):
        """Take in what has come, if anything. Return False once the program has closed the terminal."""
        try:
            received = self.child.read_nonblocking(1 << 16, 0.1)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += received
        self.stream.feed(received)
        return True

    def wait(self, pattern):
        give_up = time.monotonic() + PATIENCE_SECONDS
        while not (found := re.search(pattern, self.text)):
            self.read()
            assert time.monotonic() < give_up, f"no {pattern!r} in\n{self.text}"
        return found

    def press(self, keys, then):
        self.child.send(keys)
        return self.wait(then)

    def assert_left_as_found(self, status=0):
        give_up = time.monotonic() + PATIENCE_SECONDS
        while self.read() or self.child.isalive():
            assert time.monotonic() < give_up, f"it is still running:\n{self.text}"
        assert self.child.exitstatus == status and b"Traceback" not in self.raw
        assert termios.tcgetattr(self.child.child_fd) == self.modes and not self.screen.cursor.hidden
        assert self.raw.rfind(b"\x1b[?2004l") >= self.raw.rfind(b"\x1b[?2004h")  # bracketed paste is off

    def leave(self):
        self.child.send("q\r")
        self.assert_left_as_found()


def click(column, line, is_right=False):
    """Return what a terminal sends when a mouse button goes down and up there."""
    return "".join(f"\x1b[<{2 * is_right};{column + 1};{line + 1}{way}" for way in "Mm")


def drag(start, end):
    """Return what a terminal sends when the left button goes down, moves, and comes up elsewhere."""
    reports = (0, start, "M"), (32, end, "M"), (0, end, "m")
    return "".join(f"\x1b[<{code};{column + 1};{line + 1}{way}" for code, (column, line), way in reports)
