"""What the commands that train share: the settings, and a run's first line, ending and JSON."""

from collections.abc import Iterator
from typing import Any

from perceptron_repl.data.arrays import Floats
from perceptron_repl.data.limits import MAX_CELLS, MOST_TERMS_LISTED
from perceptron_repl.learn.model import Model, Outcome, one_or_each
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import ABOUT, About
from perceptron_repl.shell.command import Parameter, whole
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import verdicts
from perceptron_repl.view.log import Excerpt
from perceptron_repl.view.plot.page import plot_with_weights
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import Screen, vector

_MOST_WEIGHTS_CHECKED = 64  # so that the solver answers at once


def _option(name: str, about: About) -> Parameter:
    """Make a setting's option. A word is left for `settings_from` to check."""

    def parse(text: str) -> Any:
        is_word = about.words and text[:1].isalpha()
        return about.parse(text) if about.parse and not is_word else text.lower()

    return Parameter(f"--{name}", about.shown, about.help, parse, about.words)


SETTING = {name: _option(name, about) for name, about in ABOUT.items()}
SETTINGS = tuple(SETTING.values())
LIMITS = (
    whole("--epochs", "E", "stop after this many epochs, or when separated"),
    whole("--updates", "U", "stop after this many updates, or when separated"),
)


def new_run_line(screen: Screen, run: Run) -> list[str]:
    """Announce a run, with the options that repeat it."""
    line = "New run: " + run.settings._replace(seed=run.seed).typed("order", "rate")
    drawn = f", which gives {vector(run.start, 30)}" * (run.settings.start == "random")
    return screen.wrap(line + drawn)


def _is_separable(workspace: Workspace, run: Run) -> bool | None:
    """Say whether the data is separable, if that can be told at once."""
    data, settings = run.data, run.settings
    has_bias = settings.bias != "fixed" or bool(run.outcome.model.biases.any())
    known = workspace.separable.setdefault(data, {})
    is_small = data.schema.vectors * (run.form.schema.encoder.width + 1) <= _MOST_WEIGHTS_CHECKED
    is_small &= len(data) * data.schema.encoder.width <= MAX_CELLS
    if has_bias not in known and is_small and not settings.is_curved:
        from perceptron_repl.learn import separability

        answer = separability.decide(data, has_bias, all_pairs=False)
        known[has_bias] = None if answer is None else isinstance(answer, separability.Separable)
    return known.get(has_bias)


def ending(screen: Screen, workspace: Workspace, run: Run) -> list[str]:
    """Show how a run ends: the plot, the weights, the verdict and, if it is not separated, what to try."""
    outcome = run.outcome
    lines = verdicts.verdict(screen, outcome)
    if not outcome.verdict.separated:
        lines.append(verdicts.advice(run, _is_separable(workspace, run)))
    return plot_with_weights(
        screen, Scene(run.data, outcome.model, workspace.now.query_point), run, screen.wrap(*lines)
    )


def log_entries(excerpt: Excerpt) -> Iterator[list[dict[str, Any]]]:
    """Yield the log's steps as JSON objects, many at a time."""
    run = excerpt.run
    name_of = run.data.schema.answers.__getitem__
    for steps in excerpt.chunks():
        columns = {
            "step": steps.step.tolist(),
            "row": (steps.row + 1).tolist(),
            "score": steps.score.tolist(),
            "predicted": list(map(name_of, steps.predicted.tolist())),
            "updated": steps.updated.tolist(),
        }
        if run.data.schema.vectors > 1:
            columns |= {"rival": list(map(name_of, steps.rival.tolist())), "lead": steps.lead.tolist()}
        if run.settings.decay:
            columns["rate"] = steps.rate.tolist()
        if run.settings.batch:
            columns["mistake"] = steps.mistake.tolist()
        yield [dict(zip(columns, entry, strict=True)) for entry in zip(*columns.values(), strict=True)]


def by_class(names: tuple[str, ...], figures: Floats | None) -> list[dict[str, float]]:
    """Return an object for each row, from an array with a column for each class."""
    return [] if figures is None else [dict(zip(names, row, strict=True)) for row in figures.tolist()]


def weight_fields(model: Model, every_weight: bool = False) -> dict[str, Any]:
    """Return the bias, and the weights unless they are too many to list unasked."""
    is_listed = every_weight or model.schema.encoder.width <= MOST_TERMS_LISTED
    return model.stated() if is_listed else {"bias": one_or_each(model.biases)}


def outcome_fields(
    outcome: Outcome, excerpt: Excerpt | None = None, every_weight: bool = False
) -> dict[str, Any]:
    model, weights = outcome.model, weight_fields(outcome.model, every_weight)
    return {
        "steps": outcome.steps,
        "updates": outcome.updates,
        "epoch": outcome.epoch,
        "seed": outcome.settings.seed,
        **weights,
        **({"terms": model.schema.encoder.terms} if "weights" in weights else {}),
        "classes": model.schema.answers,
        "wrong": outcome.verdict.wrong,
        "test_wrong": outcome.test_wrong,
        "separated": outcome.verdict.separated,
        "alpha": one_or_each(outcome.alpha),
        "log": log_entries(excerpt) if excerpt else [],
    }
