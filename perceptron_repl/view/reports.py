"""The tables of a lab report: epochs, trials, comparisons and scores, on the screen and as CSV."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from perceptron_repl.data.numerals import number
from perceptron_repl.learn.evaluate import Evaluation
from perceptron_repl.learn.history import Epoch, norm
from perceptron_repl.learn.model import Model
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.trials import Trial, measured, statistics
from perceptron_repl.view import csv_cells
from perceptron_repl.view.log import weight_names
from perceptron_repl.view.text import Screen, percent

_MOST_WEIGHTS = 30
Row: TypeAlias = list[tuple[str, str | float | None]]  # each cell with its heading; None leaves a cell empty


class Table(NamedTuple):
    """A table that was shown. Its rows are worked out only if it is exported."""

    name: str
    rows: Callable[[], Iterable[Row]]

    def sheet(self) -> Iterator[str]:
        for place, row in enumerate(self.rows()):
            if not place:
                yield csv_cells.header(*csv_cells.distinct([head for head, _ in row], ()))
            yield ",".join(_csv_cell(cell) for _, cell in row) + "\n"


def _csv_cell(cell: str | float | None) -> str:
    if isinstance(cell, float):
        return f"{cell + 0.0:.12g}"
    return "" if cell is None else str(int(cell)) if isinstance(cell, int) else csv_cells.text(cell)


def _weight_names(run: Run) -> list[str]:
    """Name the weights, unless there are too many to list."""
    schema = run.form.schema
    is_listed = not run.settings.is_curved and schema.vectors * (schema.encoder.width + 1) <= _MOST_WEIGHTS
    return weight_names(schema) if is_listed else []


def _weights(model: Model, names: list[str]) -> list[float]:
    return model.planes.ravel().tolist() if names and model.planes is not None else []


def _close_rows_name(run: Run) -> str:
    """Name the rows that are right and still cause an update."""
    return "close" if run.settings.margin or run.settings.multiclass == "one-vs-rest" else "ties"


def epoch_lines(screen: Screen, run: Run, epochs: Iterable[Epoch]) -> list[str]:
    """Show the updates made in each epoch, and how things stand at its end."""
    names, test, keep = _weight_names(run), run.data.test, run.settings.keep
    has_errors = bool(test) or keep != "last"
    heads = ["epoch", "updates", "wrong", _close_rows_name(run)]
    heads += ["training error"] * has_errors + ["test error"] * bool(test)
    heads += ["|w|"] * (not run.settings.is_curved) + names

    @lru_cache(maxsize=16)
    def weight_cells(model: Model) -> list[str]:
        lengths = [] if (length := norm(model)) is None else [number(length, 4)]
        return lengths + [number(each, 6, model.in_fractions) for each in _weights(model, names)]

    rows, last, has_close = [heads], 0, False
    for epoch, updates, model, verdict, kept_wrong, test_wrong in epochs:
        if epoch > last + 1:
            rows.append(["..."] + [""] * (len(heads) - 1))
        counts = epoch, updates, verdict.wrong, verdict.mistakes - verdict.wrong
        errors = [kept_wrong / verdict.rows] * has_errors + ([(test_wrong or 0) / len(test)] if test else [])
        rows.append([*map(str, counts), *map(percent, errors), *weight_cells(model)])
        last, has_close = epoch, has_close or verdict.mistakes > verdict.wrong
    notes = [f"{heads[3].capitalize()}: rows that are right, but would cause an update."] * has_close
    notes += [f"The errors are the {keep}'s; the rest is of the latest weights."] * (keep != "last")
    rows = rows if has_close else [row[:3] + row[4:] for row in rows]
    return screen.table(rows, keep_last=1) + screen.wrap(*notes)


def epoch_rows(run: Run, epochs: Iterable[Epoch]) -> Iterator[Row]:
    names, test_rows = _weight_names(run), len(run.data.test or ())
    for epoch, updates, model, verdict, kept_wrong, test_wrong in epochs:
        tested = (
            [] if test_wrong is None else [("test_wrong", test_wrong), ("test_error", test_wrong / test_rows)]
        )
        yield [
            ("epoch", epoch),
            ("updates", updates),
            ("wrong", verdict.wrong),
            (_close_rows_name(run), verdict.mistakes - verdict.wrong),
            ("training_error", kept_wrong / verdict.rows),
            *tested,
            ("norm", norm(model)),
            *zip(names, _weights(model, names), strict=True),
        ]


def trial_rows(trials: Sequence[Trial]) -> Iterator[Row]:
    for place, trial in enumerate(trials, 1):
        cells = trial._asdict().items()
        yield [("trial", place), *((name, cell) for name, cell in cells if isinstance(cell, int | float))]


def means(trials: Sequence[Trial]) -> dict[str, float | None]:
    """Return each measure's mean over the trials, or None if it was not measured."""
    names = "epochs", "updates", "wrong", "training_error", "test_wrong", "test_error"
    found = {name: statistics(measured(trials, name)) for name in names}
    return {name: figures and figures.mean for name, figures in found.items()}


def comparison_lines(screen: Screen, setting: str, results: dict[str, list[Trial]]) -> list[str]:
    """Show a line for each value. A mean of many runs comes with its standard error."""

    def cells(trials: list[Trial]) -> Iterator[tuple[str, str]]:
        for name in ("epochs", "updates", "training_error", "test_error"):
            if figures := statistics(measured(trials, name)):
                write = percent if name.endswith("error") else lambda count: number(round(count, 1))
                spread = f" {'+-' if screen.ascii else '±'} {write(figures.stderr)}"
                yield name.replace("_", " "), write(figures.mean) + spread * (figures.stderr > 0)

    rows = [[(setting, screen.shorten(value, 20)), *cells(trials)] for value, trials in results.items()]
    return screen.table([[head for head, _ in rows[0]], *([cell for _, cell in row] for row in rows)], left=1)


def comparison_rows(setting: str, results: dict[str, list[Trial]]) -> Iterator[Row]:
    for value, trials in results.items():
        row: Row = [(setting, value), ("runs", len(trials))]
        for name, mean in means(trials).items():
            if mean is not None and (figures := statistics(measured(trials, name))):
                row += [(name, mean), *[(f"{name}_stderr", figures.stderr)] * (len(trials) > 1)]
        yield row


def score_rows(evaluations: dict[str, Evaluation]) -> Iterator[Row]:
    """Yield the confusion table of each named set of rows."""
    for name, counts in evaluations.items():
        for answer, line in zip(counts.answers, counts.counts.tolist(), strict=True):
            yield [
                ("data", name),
                ("class", answer),
                ("rows", sum(line)),
                ("recall", counts.recall.get(answer)),
                ("precision", counts.precision.get(answer)),
                *zip((f"predicted {each}" for each in counts.answers), line, strict=True),
            ]
