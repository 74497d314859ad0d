"""An axis: its range, and round ticks that fall evenly on a grid of cells or pixels."""

import math
from collections.abc import Iterator
from itertools import count, islice
from typing import NamedTuple

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.numerals import number

_WORTH_FEWER_TICKS = 1.15  # how much larger the picture must get


class Axis(NamedTuple):
    name: str
    low: float
    high: float
    whole: bool = False  # whether it counts something
    values: tuple[str, ...] = ()  # if it lists things, the names of 0, 1, 2, ...
    step: float = 1  # between ticks

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    def to_cells(self, values: Floats, cells: int) -> Floats:
        return (values - self.low) * (cells / self.span)

    def from_cells(self, places: Floats, cells: int) -> Floats:
        return self.low + places * (self.span / cells)

    def widened(self, share: float) -> "Axis":
        room = 0 if self.values else self.span * share
        return self._replace(low=self.low - room, high=self.high + room)

    def ticks(self) -> list[tuple[float, str]]:
        multiples = range(math.ceil(self.low / self.step), math.floor(self.high / self.step) + 1)
        places = [multiple * self.step for multiple in multiples]
        if self.values:
            return [(place, self.values[int(place)]) for place in places if 0 <= place < len(self.values)]
        digits = max(6, math.ceil(math.log10(max(-self.low, self.high) / self.step)) + 1)
        return [(place, number(place, digits)) for place in places]

    def fitted(self, cells: int, gap: int) -> "Axis":
        """Stretch the axis a little, so that its ticks are a whole number of cells apart: `gap` or more.

        >>> Axis("x", -0.2, 4.2).fitted(10, 2)[1:3]
        (-0.25, 4.75)
        """
        finest = self.span / cells
        if self.values and finest <= 1:
            each = int(1 / finest + 1e-9)
            return self._on_grid(cells, 1 / each, math.ceil(gap / 2 / each))  # names can be shortened
        first, *coarser = islice(round_numbers(max(finest * gap, self.whole)), 3)
        step, size = first, first / int(first / finest + 1e-9)
        for other in coarser:
            apart = int(other / finest + 1e-9)
            if apart < cells / 2.2 and other / apart * _WORTH_FEWER_TICKS < size:
                step, size = other, other / apart
        return self._on_grid(cells, size, step)

    def at_scale(self, cells: int, gap: int, size: float) -> "Axis":
        """Fit the axis to cells of a size that the other axis has chosen."""
        steps = round_numbers(size * gap)
        return self._on_grid(cells, size, next(each for each in steps if (each / size + 1e-3) % 1 < 2e-3))

    def _on_grid(self, cells: int, size: float, step: float) -> "Axis":
        """Shift the range so that multiples of `size` lie at the cells' centres."""
        start = self.low if self.whole and not self.values else self.middle - size * (cells - 1) / 2
        low = (round(start / size) - 0.5) * size
        return self._replace(low=low, high=low + size * cells, step=step)


def round_numbers(least: float) -> Iterator[float]:
    """Yield 1, 2 and 5 times the powers of ten, from `least` upwards.

    >>> list(islice(round_numbers(3), 3))
    [5.0, 10.0, 20.0]
    """
    for power in count(math.floor(math.log10(least))):
        yield from (value for digit in (1, 2, 5) if (value := digit * 10.0**power) >= least * (1 - 1e-12))


def around(name: str, low: float, high: float) -> Axis:
    """Return an axis with a little room at each end, which takes in 0 if that is near."""
    size, span = max(-low, high), high - low
    if span <= max(size * 1e-11, 1e-200):
        room = max(1.0, size / 10)
        return Axis(name, float(low - room), float(high + room))
    low, high = 0 if 0 < low <= span / 2 else low, 0 if -span / 2 <= high < 0 else high
    return Axis(name, float(low), float(high)).widened(0.05)


def listing_axis(name: str, values: tuple[str, ...]) -> Axis:
    return Axis(name, -0.5, len(values) - 0.5, whole=True, values=values)


def at_equal_scale(x: Axis, y: Axis, columns: int, rows: int, tallness: int) -> Axis:
    """Stretch `y` until `x` fits at the same scale. A cell is `tallness` times as tall as it is wide."""
    needed = x.span / columns * tallness * rows
    return y.widened(max(needed / y.span - 1, 0) / 2)
