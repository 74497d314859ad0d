"""What the playground works on: the rows and the run, and the changes that can be made to them."""

import re
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from perceptron_repl.data import classes
from perceptron_repl.data.dataset import Dataset, with_row, with_row_moved, without_row
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.loop import State
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings

_FIRST_CLASSES = "+1", "-1"
_RATES = [float(f"{digit}e{power}") for power in range(-4, 3) for digit in (1, 2, 5)]
_KERNEL_SETTINGS = "kernel", "form", "degree", "gamma", "trees"
_MOST_UNDOS = 100


class _Snapshot(NamedTuple):
    """The rows, the settings and the run as they were before an edit."""

    data: Dataset | None
    settings: Settings
    run: Run | None
    state: State | None


def new_class_name(known: Sequence[str]) -> str:
    """Return a name that goes on from those of the other classes.

    >>> [new_class_name(known) for known in (["+1", "-1"], ["0", "1"], ["A", "B"], ["cat", "dog"])]
    ['+2', '2', 'C', 'other']
    """
    if all(re.fullmatch(r"[-+]?[0-9]{1,9}", name) for name in known):
        return format(max(map(int, known)) + 1, "+" if any(name[0] == "+" for name in known) else "")
    is_lettered = all(re.fullmatch("[a-yA-Y]", name) for name in known)
    first = chr(ord(max(known, key=str.lower)) + 1) if is_lettered else "other"
    names = (first if number == 1 else f"other{number}" for number in count(1))
    return next(name for name in names if classes.find(name, known) is None)


class Board:
    def __init__(self, data: Dataset | None, run: Run | None, settings: Settings, seed: int) -> None:
        self.data, self.run = data, run
        self.settings, self._seed = settings, seed
        curve = settings if settings.is_curved else Settings(kernel="rbf", form="dual")
        self._curve = {name: getattr(curve, name) for name in _KERNEL_SETTINGS}
        self._chosen: str | None = None
        self._earlier: list[_Snapshot] = []

    @property
    def is_editable(self) -> bool:
        """Say whether a place on the plot is a whole row."""
        return self.data is None or (self.data.x.shape[1] == 2 and not self.data.schema.encoder.categories)

    @property
    def classes(self) -> list[str]:
        """Return the classes that a click can add, the chosen one first."""
        names = self._known_classes()
        chosen = classes.find(self._chosen or names[0], names)
        if chosen is None:
            return [str(self._chosen), *names]
        return names[chosen:] + names[:chosen]

    def _known_classes(self) -> list[str]:
        if self.data is None:
            return list(_FIRST_CLASSES)
        schema = self.data.schema
        if schema.positive is None:
            return list(schema.answers)
        if len(schema.classes) <= 2:
            return list(schema.answers[::-1])
        return sorted(schema.classes, key=lambda name: name != schema.answers[1])  # one faces the rest

    def choose_next_class(self) -> None:
        self._chosen = self.classes[1]

    def choose_new_class(self) -> None:
        self._chosen = new_class_name(self._known_classes())

    def add(self, point: tuple[float, float], label: str) -> None:
        self._chosen = self.classes[0]  # a new class may change their order
        self._remember()
        self._carry_on(with_row(self.data, point, label))

    def remove(self, row: int) -> None:
        """Remove a row, counted from 0."""
        self._remember()
        self._carry_on(self.data and without_row(self.data, row + 1))

    def move(self, row: int, point: tuple[float, float], is_same_drag: bool) -> None:
        """Move a row, counted from 0. All the moves of one drag are one edit."""
        if not is_same_drag:
            self._remember()
        self._carry_on(self.data and with_row_moved(self.data, row + 1, point))

    def undo(self) -> None:
        """Take back the last edit, and what was learned since, unless the settings have changed."""
        if not self._earlier:
            raise PerceptronError("There is no edit to take back.")
        then = self._earlier.pop()
        if then.settings._replace(start=None) != self.settings._replace(start=None):
            self._carry_on(then.data)
            return
        self.data, self.settings, self.run = then.data, then.settings, then.run
        if then.run and then.state:
            then.run.state = then.state

    def _remember(self) -> None:
        now = _Snapshot(self.data, self.settings, self.run, self.run.state if self.run else None)
        self._earlier = [*self._earlier, now][-_MOST_UNDOS:]

    def _carry_on(self, data: Dataset | None) -> None:
        """Train on from the current weights. Rows that cannot be trained on stay, without a run."""
        run, self.data, self.run = self.run, data, None
        if run and data:
            self.run = run.carried_on(data)
            is_same_task = data.schema.answers == run.data.schema.answers
            self.settings = self.run.settings._replace(start=self.settings.start if is_same_task else None)
        elif data:
            self.run = Run(data, self.settings, self._seed)

    def rewind_if_finished(self) -> bool:
        """Go back to the start if nothing lies ahead, and say whether that was so."""
        run = self.run
        if not (run and run.state.step and (run.settings.keep == "average" or run.is_settled(run.state))):
            return False
        run.seek(0)
        return True

    def restart(self) -> None:
        """Train again from the settings' own start, not from weights that were carried on."""
        if self.run and self.run.settings == self.settings:
            self.run.seek(0)
        else:
            self._start_with(self.settings)

    def switch_kernel(self) -> None:
        line = {name: Settings._field_defaults[name] for name in _KERNEL_SETTINGS}
        kernel = line if self.settings.is_curved else self._curve
        self._start_with(self.settings._replace(start=None, **kernel))

    def change_rate(self, is_raised: bool) -> None:
        """Go on from the current weights at the next round rate."""
        rate = self.settings.rate
        if is_raised:
            rate = min((each for each in _RATES if each > rate), default=rate)
        else:
            rate = max((each for each in _RATES if each < rate), default=rate)
        if self.run:
            carried = self.run.carried_on(self.run.data).settings
            self.run = Run(self.run.data, carried._replace(rate=rate), self._seed)
        self.settings = self.settings._replace(rate=rate)

    def _start_with(self, settings: Settings) -> None:
        self.run = Run(self.data, settings, self._seed) if self.data else None
        self.settings = settings
