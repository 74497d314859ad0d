"""What the playground works on: the rows and the run, and the changes that can be made to them."""

from itertools import count
from typing import Any

from perceptron_repl.data import classes
from perceptron_repl.data.dataset import Dataset, with_row, without_row
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings

_FIRST_CLASSES = "+1", "-1"


class Board:
    def __init__(self, data: Dataset | None, run: Run | None, settings: Settings, seed: int) -> None:
        self.data, self.run = data, run
        self._settings, self._seed = settings, seed
        kernel = settings.kernel if settings.is_curved else "rbf"
        self._curve: dict[str, Any] = {"kernel": kernel, "degree": settings.degree, "gamma": settings.gamma}
        self._chosen: str | None = None

    @property
    def is_editable(self) -> bool:
        """Whether a place on the plot is a whole row."""
        return self.data is None or (self.data.x.shape[1] == 2 and not self.data.schema.encoder.categories)

    @property
    def is_curved(self) -> bool:
        return self._settings.is_curved

    @property
    def classes(self) -> list[str]:
        """Those that a click can add, the chosen one first."""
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
        known = self._known_classes()
        self._chosen = next(name for name in map(str, count(2)) if classes.find(name, known) is None)

    def add(self, point: tuple[float, float], label: str) -> None:
        self._chosen = self.classes[0]  # a new class may change their order
        self._edit(with_row(self.data, point, label))

    def remove(self, row: int) -> None:
        """`row` counts from 0."""
        self._edit(self.data and without_row(self.data, row + 1))

    def _edit(self, data: Dataset | None) -> None:
        """Rows that cannot be trained on stay all the same, without a run."""
        run, self.data, self.run = self.run, data, None
        if run and data:
            self.run = run.carried_on(data)
            is_same_task = data.schema.answers == run.data.schema.answers
            self._settings = self.run.settings._replace(start=self._settings.start if is_same_task else None)
        elif data:
            self.run = Run(data, self._settings, self._seed)

    def rewind_if_finished(self) -> bool:
        """Nothing lies ahead of a finished run, so it is played from the start."""
        run = self.run
        if not (run and run.state.step and (run.settings.keep == "average" or run.is_settled(run.state))):
            return False
        run.seek(0)
        return True

    def restart(self) -> None:
        """From the settings' own start, not from weights that were carried on."""
        if self.run and self.run.settings == self._settings:
            self.run.seek(0)
        else:
            self._start_with(self._settings)

    def switch_kernel(self) -> None:
        if self.is_curved:
            self._start_with(self._settings._replace(kernel="linear", form=None, degree=None, gamma=None))
        else:
            self._start_with(self._settings._replace(start=None, form="dual", **self._curve))

    def _start_with(self, settings: Settings) -> None:
        self.run = Run(self.data, settings, self._seed) if self.data else None
        self._settings = settings
