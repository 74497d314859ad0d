"""What the user is working on, and the way back to what it was."""

from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, ref

from perceptron_repl.data.dataset import Dataset, Schema
from perceptron_repl.data.features import Cell
from perceptron_repl.data.limits import MAX_CELLS
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.given import data_for_start
from perceptron_repl.learn.model import Outcome
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings, settings_from
from perceptron_repl.learn.training import Goal
from perceptron_repl.shell.console import Console
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.reports import Table
from perceptron_repl.view.text import Screen

MOST_UNDOS = 50


class Shown(NamedTuple):
    """A figure that was shown."""

    scene: Scene
    as_text: Callable[[Screen], list[str]] | None  # if the terminal showed it in a way of its own


class Work(NamedTuple):
    data: Dataset | None = None
    run: Run | None = None
    saved: Outcome | None = None  # a model without data: from a file, or of given weights
    trained: bool = False  # a run that was only reset has no model yet
    goal: Goal = Goal()  # the limits on the run's last `train` line
    query: tuple[Cell, ...] | None = None
    shown: Shown | None = None  # the last figure, unless that was just the model's

    @property
    def is_from_file(self) -> bool:
        return bool(self.saved and self.saved.verdict.rows)

    @property
    def query_point(self) -> list[float] | None:
        """Return the last query as a point to draw."""
        encoder = self.data and self.data.schema.encoder
        return (
            encoder.points(encoder.from_cells([self.query]))[0].tolist() if encoder and self.query else None
        )

    @property
    def cells(self) -> int:
        return max(self.data.rows.cells if self.data else 0, self.run.form.cells if self.run else 0)


class Workspace:
    def __init__(self, console: Console) -> None:
        self.console = console
        self.now = Work()
        self.earlier: tuple[Work, ...] = ()
        self.table: Table | None = None  # the last one shown
        # Whether each dataset is separable with a bias, and without one.
        self.separable: WeakKeyDictionary[Dataset, dict[bool, bool | None]] = WeakKeyDictionary()
        self._typed: Dataset | None = None  # the latest data with typed rows, until they are kept
        self._kept: Callable[[], Dataset | None] = lambda: None

    def replace(self, work: Work) -> None:
        earlier = (*self.earlier, self.now)[-MOST_UNDOS:]
        while len(earlier) > 1 and sum(each.cells for each in earlier) > MAX_CELLS // 4:
            earlier = earlier[1:]
        self._note_typed_rows()
        self.now, self.earlier = work, earlier

    def _note_typed_rows(self) -> None:
        data = self.now.data
        if data and data.has_typed_rows and len(data) > data.private:
            self._typed = data

    def keep_typed_rows(self) -> None:
        """Write the typed rows down, for `load last` in a later session."""
        self._note_typed_rows()
        if self._typed and self._typed is not self._kept():
            from perceptron_repl.shell import typed_rows

            typed_rows.keep(self._typed)
            self._kept = ref(self._typed)
        self._typed = None

    def show(self, scene: Scene, as_text: Callable[[Screen], list[str]] | None = None) -> Scene:
        """Note a figure as the one that `export plot` writes."""
        self.now = self.now._replace(shown=Shown(scene, as_text))
        return scene

    @property
    def has_model(self) -> bool:
        return self.now.trained or self.now.saved is not None

    @property
    def data(self) -> Dataset:
        if self.now.data is not None:
            return self.now.data
        if self.now.is_from_file:
            raise PerceptronError(
                "That needs data, and a saved model has none. `load` the data to train again."
            )
        raise PerceptronError("There is no data. `load` or `generate` some, or type a row: `add 3,3 +1`.")

    @property
    def run(self) -> Run:
        if self.now.run is None:
            self.data  # noqa: B018  # no data is the deeper cause
            raise PerceptronError("There is no model yet. Type a number of iterations, `train` or `fit`.")
        return self.now.run

    @property
    def schema(self) -> Schema:
        return self.now.saved.model.schema if self.now.saved else self.data.schema

    @property
    def outcome(self) -> Outcome:
        return self.now.saved or self.run.outcome

    def settings(self, given: dict[str, Any]) -> Settings:
        """Return the defaults plus the given settings or, if none is given, the current run's."""
        return self.now.run.settings if self.now.run and not given else settings_from(**given)

    def take(self, run: Run, trained: bool = True) -> Run:
        self.replace(Work(run.data, run, trained=trained))
        return run

    def run_for(self, given: dict[str, Any]) -> tuple[Run, bool]:
        """Return the run that a line with these settings works on, and whether it is new."""
        if given or self.now.run is None:
            run = Run(data_for_start(self.data, given.get("start")), settings_from(**given))
            return self.take(run), True
        self.now = self.now._replace(trained=True, shown=None)
        return self.run, False
