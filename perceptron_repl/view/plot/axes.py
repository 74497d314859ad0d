"""An axis: its range and its round ticks."""

import math
from typing import NamedTuple

from perceptron_repl.data.arrays import Floats
from perceptron_repl.view.text import number


class Axis(NamedTuple):
    name: str  # empty for an axis that measures nothing
    low: float
    high: float
    whole: bool = False  # whether it counts something

    def to_cells(self, values: Floats, cells: int) -> Floats:
        return (values - self.low) * (cells / (self.high - self.low))

    def widened(self, share: float) -> "Axis":
        room = (self.high - self.low) * share if self.name else 0
        return self._replace(low=self.low - room, high=self.high + room)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """About `most` of them at 1, 2 or 5 times a power of ten."""
        if not self.name:
            return []
        rough = max((self.high - self.low) / max(most, 2), self.whole)
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(factor * unit for factor in (1, 2, 5, 10) if factor * unit >= rough * 0.999)
        digits = max(6, math.ceil(math.log10(max(-self.low, self.high) / step)) + 1)
        values = (
            count * step for count in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        )
        return [(value, number(value, digits)) for value in values]


def around(name: str, low: float, high: float, whole: bool = False) -> Axis:
    """An axis with a little room at each end, which takes in 0 if that is near."""
    size, span = max(-low, high), high - low
    if span <= max(size * 1e-13, 1e-200):
        room = max(1.0, size / 10)
        return Axis(name, low - room, high + room, whole)
    low, high = 0 if 0 < low <= span / 2 else low, 0 if -span / 2 <= high < 0 else high
    room = (high - low) * 0.06
    return Axis(name, float(low - room), float(high + room), whole)
