"""Parameters and results that several commands share."""

from collections.abc import Iterable, Iterator
from typing import Any

from perceptron_repl.data import spelling
from perceptron_repl.learn.model import Outcome
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import CHOICES
from perceptron_repl.shell.command import Parameter, choice, whole
from perceptron_repl.view.log import Excerpt
from perceptron_repl.view.plot.scatter import Scene, scatter
from perceptron_repl.view.text import PROMPT_LINES, Screen


def _order(text: str) -> str | tuple[int, ...]:
    if not text[:1].isdecimal():
        return text.lower()
    return tuple(spelling.whole_number(row.strip()) for row in spelling.plain(text).split(","))


SEED = whole("--seed", "N", "the same seed repeats the run (a fresh one)")
SETTINGS = (
    Parameter(
        "--order",
        "ORDER",
        "random (default), cyclic, shuffled, first-mistake, random-mistake, or rows such as 1,3,3,2",
        _order,
        CHOICES["order"],
    ),
    Parameter("--rate", "X", "the learning rate (0.1)", spelling.number),
    Parameter("--start", "W1,W2,B", "the first weights and bias (zeros)", spelling.numbers),
    SEED,
    choice(
        "--tie",
        "RULE",
        "a score of 0 is a mistake (default), or predicts negative or positive",
        CHOICES["tie"],
    ),
    choice("--keep", "WHICH", "last (default), pocket (the best so far) or average weights", CHOICES["keep"]),
    choice("--form", "FORM", "primal (default) or dual", CHOICES["form"]),
    choice("--kernel", "KERNEL", "linear (default), or poly or rbf for a curved boundary", CHOICES["kernel"]),
    whole("--degree", "N", "of the poly kernel (2)"),
    Parameter("--gamma", "X", "of the rbf kernel (1 / (features * variance))", spelling.number),
    Parameter("--scale", "", "standardise the features; results stay in the data's own units"),
)
LIMITS = (
    whole("--epochs", "E", "stop after this many epochs, or when separated"),
    whole("--updates", "U", "stop after this many updates, or when separated"),
)


def new_run_line(screen: Screen, run: Run) -> list[str]:
    return screen.wrap("New run: " + run.settings._replace(seed=run.seed).typed("order", "rate"))


def plot_above(screen: Screen, scene: Scene, below: list[str], above: Iterable[str] = ()) -> list[str]:
    """The plot with its text, sized so that all of it and the prompt fit one screen."""
    above = list(above)
    lines = screen.height - PROMPT_LINES - screen.height_of(above + below)
    return [*above, *scatter(screen, scene, lines, steady=bool(above)), *below]


def log_entries(excerpt: Excerpt) -> Iterator[list[dict[str, Any]]]:
    sides = excerpt.run.data.schema.sides
    for steps in excerpt.chunks():
        columns = steps.step, steps.row + 1, steps.score, steps.predicted > 0, steps.updated
        yield [
            {"step": step, "row": row, "score": score, "predicted": sides[positive], "updated": updated}
            for step, row, score, positive, updated in zip(
                *(column.tolist() for column in columns), strict=True
            )
        ]


def outcome_fields(outcome: Outcome, excerpt: Excerpt | None = None) -> dict[str, Any]:
    model = outcome.model
    return {
        "steps": outcome.steps,
        "updates": outcome.updates,
        "seed": outcome.settings.seed,
        "weights": None if model.curve else model.weights.tolist(),
        "bias": model.bias,
        "wrong": outcome.verdict.wrong,
        "separated": outcome.verdict.separated,
        "alpha": None if outcome.alpha is None else outcome.alpha.tolist(),
        "log": log_entries(excerpt) if excerpt else [],
    }
