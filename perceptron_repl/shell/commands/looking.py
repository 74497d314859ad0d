"""Commands that look at the model and ask it questions."""

import numpy as np

from perceptron_repl.data import spelling
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.model import signs
from perceptron_repl.shell.command import FEATURES, FILES, Parameter, Result, command
from perceptron_repl.shell.commands.common import outcome_fields, plot_above
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.tables import catalog
from perceptron_repl.view import answers, equation, verdicts
from perceptron_repl.view.plot import curves
from perceptron_repl.view.plot.scatter import Scene
from perceptron_repl.view.text import PROMPT_LINES, Screen
from perceptron_repl.wording import listing

_CURVES = {"errors": curves.errors, "weights": curves.weights}
_MOST_GRAM_ROWS = 12


def query(workspace: Workspace, line: str) -> Result:
    model = workspace.outcome.model
    features = model.schema.features
    try:
        point = spelling.numbers(line)
        model.schema.check_point(point)
    except PerceptronError as error:
        example = ",".join(str(value) for value in (2, 5, 1, 3, 4, 6)[: len(features)])
        like = f"like {example}" if len(features) <= 6 else "with commas between them"
        hint = f"Type {listing(features, 6)} as numbers, {like}."
        if line.isdecimal():
            hint = f"To train more, type `train {line}`."
        raise PerceptronError(f"{error} {hint}") from error
    scores = model.scores(np.array([point]))
    sign, score = signs(scores, model.tie)[0], float(scores[0])
    workspace.now = workspace.now._replace(query=point)
    return Result(
        lambda: {"label": model.schema.side(sign), "score": score},
        lambda screen: [answers.answer(screen, model, sign, score)],
    )


def picture(
    screen: Screen, workspace: Workspace, first: str | None = None, second: str | None = None
) -> list[str]:
    data, features = workspace.data, None
    if first in _CURVES and second is None:
        return _CURVES[first](screen, workspace.run, screen.height - PROMPT_LINES)
    if first is not None:
        from perceptron_repl.tables.columns import find_column

        names = [first, second] if second is not None else first.split(",")
        if len(names) != 2:
            raise PerceptronError("`plot` takes two features, as in `plot 1 2`, or `errors`, or `weights`.")
        across, up = (find_column(name.strip(), data.schema.features) for name in names)
        if across == up:
            raise PerceptronError("`plot` needs two different features. `data` shows them.")
        features = across, up
    if not workspace.has_model:
        return plot_above(screen, Scene(data, features=features), [])
    scene = Scene(data, workspace.outcome.model, workspace.now.query, features)
    return plot_above(screen, scene, verdicts.verdict(screen, workspace.outcome))


def as_plain_text(screen: Screen) -> Screen:
    return screen._replace(colour=False, wraps=False, encoding="utf-8")


@command(
    "plot",
    "data, errors or weights",
    Parameter(
        "first",
        "A",
        "the feature to draw across; or errors, or weights",
        offers=tuple(_CURVES),
        also_offers=FEATURES,
    ),
    Parameter("second", "B", "the feature to draw upwards", also_offers=FEATURES),
    examples=("plot", "plot x2 x1", "plot errors", "plot weights"),
)
def plot(workspace: Workspace, **names: str) -> Result:
    """Draw the data and the boundary, or the run's curves."""
    return Result(
        lambda: {"plot": "\n".join(picture(as_plain_text(workspace.console.screen), workspace, **names))},
        lambda screen: ["\n".join(picture(screen, workspace, **names))],
    )


@command("model", "equation and settings")
def show_model(workspace: Workspace) -> Result:
    """Show the equation and the settings; in dual form, alpha and the Gram matrix too."""
    outcome, run = workspace.outcome, workspace.now.run
    gram = run.problem.task.rows if run and run.problem.dual and len(run.data) <= _MOST_GRAM_ROWS else None
    extra = {"gram": None if gram is None else gram.tolist(), "features": outcome.model.schema.features}
    return Result(
        lambda: outcome_fields(outcome) | extra, lambda screen: equation.written_out(screen, outcome, gram)
    )


@command(
    "score",
    "accuracy and confusion table",
    Parameter("file", "FILE", "labelled rows with the same features", also_offers=FILES, takes_rest=True),
    examples=("score", "score test.csv"),
)
def score(workspace: Workspace, file: str | None = None) -> Result:
    """Show the accuracy on the training data or on a file, beside the baseline."""
    model = workspace.outcome.model
    if file is None and workspace.now.saved:
        raise PerceptronError("A saved model comes without its data. Name a file to score: `score FILE`.")
    data = workspace.data if file is None else catalog.load_like(file, model.schema)
    predicted = model.predict(data.x)
    wrong = int(np.count_nonzero(predicted != data.y))
    notes = [" ".join(data.notes)] if file else []
    return Result(
        lambda: {
            "rows": len(data),
            "wrong": wrong,
            "accuracy": (len(data) - wrong) / len(data),
            "baseline": data.baseline,
        },
        lambda screen: screen.wrap(*notes) + answers.accuracy(screen, data, predicted),
    )
