"""The program in a real pseudo-terminal, read through a terminal emulator."""

import os
import re
import termios
import time

import pexpect
import pyte
from conftest import PROGRAM

LEFT, RIGHT, UP = "\x1b[D", "\x1b[C", "\x1b[A"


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
        try:
            received = self.child.read_nonblocking(1 << 16, 0.1)
        except (pexpect.TIMEOUT, pexpect.EOF):
            return False
        self.raw += received
        self.stream.feed(received)
        return True

    def wait(self, pattern):
        give_up = time.monotonic() + 40
        while not (found := re.search(pattern, self.text)):
            self.read()
            assert time.monotonic() < give_up, f"no {pattern!r} in\n{self.text}"
        return found

    def press(self, keys, then):
        self.child.send(keys)
        return self.wait(then)

    def settle(self):
        while self.read():
            pass

    def assert_left_as_found(self, status=0):
        while self.child.isalive():
            self.read()
        self.settle()
        assert self.child.exitstatus == status and b"Traceback" not in self.raw
        assert termios.tcgetattr(self.child.child_fd) == self.modes and not self.screen.cursor.hidden
        assert self.raw.rfind(b"\x1b[?2004l") >= self.raw.rfind(b"\x1b[?2004h")  # bracketed paste is off

    def leave(self):
        self.child.send("q\r")
        self.assert_left_as_found()


def click(column, line, is_right=False):
    """What a terminal sends when a mouse button goes down and up there."""
    return "".join(f"\x1b[<{2 * is_right};{column + 1};{line + 1}{way}" for way in "Mm")
