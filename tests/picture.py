"""Reads a rendered plot back, as an eye would."""

import re

import numpy as np
import pyte

from perceptron_repl.shell.console import Console
from perceptron_repl.view.text import Screen

# A braille character's bits: across, up.
DOTS = [(0, 3), (0, 2), (0, 1), (1, 3), (1, 2), (1, 1), (0, 0), (1, 0)]
# The blocks that fill each quarter of a cell: across, up.
QUARTERS = {(0, 0): "▖▄▌▙▞▟▛█", (1, 0): "▗▄▚▙▐▟▜█", (0, 1): "▘▌▚▙▀▛▜█", (1, 1): "▝▞▐▟▀▛▜█"}


class Picture:
    """The first frame on an emulated screen. Places are in cells, from the frame's bottom left."""

    def __init__(self, shown):
        if isinstance(shown, str):
            text, shown = shown, pyte.Screen(300, shown.count("\n") + 1)
            pyte.Stream(shown).feed(text.replace("\n", "\r\n"))
        lines = shown.display
        top, self.bottom = (next(n for n, line in enumerate(lines) if corner in line) for corner in "┌└")
        self.left, right = lines[top].index("┌") + 1, lines[top].index("┐")
        self.size = right - self.left, self.bottom - top - 1
        self.cells = {
            (x + 0.5, y + 0.5): shown.buffer[self.bottom - 1 - y][self.left + x]
            for x, y in np.ndindex(self.size)
        }
        marks = [found.start() - self.left + 0.5 for found in re.finditer("┬", lines[self.bottom])]
        self.x_marks, self.x_labels = marks, lines[self.bottom + 1][: right + 1].split()
        beside = [line[: self.left] for line in lines[self.bottom - 1 : top : -1]]
        self.y_marks = [y + 0.5 for y, line in enumerate(beside) if "┤" in line]
        self.y_labels = [line[:-1].strip() for line in beside if "┤" in line]

    @property
    def scales(self):
        """Return, for each axis, the slope and the intercept that turn cells into the data's units."""
        ticks = (self.x_marks, self.x_labels), (self.y_marks, self.y_labels)
        numbers = (
            [pair for pair in zip(*each, strict=False) if re.match(r"-?\d", pair[1])] for each in ticks
        )
        return np.array([np.polyfit(*np.array(pairs, float).T, 1) for pairs in numbers]).T

    def in_data_units(self, places):
        slopes, intercepts = self.scales
        return np.asarray(places) * slopes + intercepts

    def on_screen(self, point):
        """Return the column and the line at which a point of the data's space is drawn."""
        slopes, intercepts = self.scales
        across, up = ((point - intercepts) / slopes).astype(int)
        return self.left + across, self.bottom - 1 - up

    def find(self, glyphs):
        return np.reshape([place for place, cell in self.cells.items() if cell.data in glyphs], (-1, 2))

    def blocks(self, colour=None):
        """Return the centres of the quarters of cells that solid lines fill."""
        found = [
            (x + (across - 0.5) / 2, y + (up - 0.5) / 2)
            for (x, y), cell in self.cells.items()
            for (across, up), glyphs in QUARTERS.items()
            if cell.data and cell.data in glyphs and colour in (None, cell.fg)
        ]
        return np.reshape(found, (-1, 2))

    def dots(self, colour=None):
        """Return the places of the braille dots."""
        braille = ((place, cell) for place, cell in self.cells.items() if "⠀" < cell.data <= "⣿")
        found = [
            (x + (across - 0.5) / 2, y + (up - 1.5) / 4)
            for (x, y), cell in braille
            for bit, (across, up) in enumerate(DOTS)
            if ord(cell.data) >> bit & 1 and colour in (None, cell.fg)
        ]
        return np.reshape(found, (-1, 2))


def direction(dots):
    """Return the direction of the line that best fits the dots, with cells twice as tall as wide."""
    seen = dots * (1, 2)
    return np.linalg.svd(seen - seen.mean(axis=0))[2][0]


def use_screen(monkeypatch, width=80, height=24, **abilities):
    """Make the `shell` fixture draw for a terminal."""
    monkeypatch.setattr(Console, "screen", Screen(width, height, wraps=True, **abilities))
