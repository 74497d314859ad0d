"""Commands that look at the model and ask it questions."""

import re
from typing import Any

import numpy as np

from perceptron_repl.data import query as queries
from perceptron_repl.data import strings
from perceptron_repl.data.dataset import Origin
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.confusion import confusion
from perceptron_repl.learn.reasons import reasons
from perceptron_repl.shell.command import FILES, Parameter, Result, command
from perceptron_repl.shell.commands.loading import READING, check_source
from perceptron_repl.shell.commands.results import outcome_fields
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.tables import catalog
from perceptron_repl.view import answers, equation
from perceptron_repl.wording import listing

_MOST_GRAM_ROWS = 12


def _check_points(line: str, origin: Origin | None) -> None:
    """Beside decimal commas, on the line or in the training file, a point may be a thousands mark."""
    has_commas = (origin and origin.decimal == ",") or (";" in line and re.search(r"\d,\d", line))
    if has_commas and (found := re.search(r"(?<![\w.])[1-9]\d{0,2}(\.\d{3})+(?![\d.])", line)):
        whole = found[0].replace(".", "")
        raise PerceptronError(f"`{found[0]}` could be misread. Type {whole}, or add a 0 if it is a decimal.")


def query(workspace: Workspace, line: str) -> Result:
    model = workspace.outcome.model
    names, encoder = model.schema.answers, model.schema.encoder
    _check_points(line, model.schema.origin)
    try:
        point, notes = queries.read(line, encoder)
    except PerceptronError as error:
        hint = f"Type {listing(encoder.features, 6)}, as in `{queries.example(encoder)}`." * ("=" not in line)
        if line.isdecimal() and workspace.now.data:
            hint = f"To train more, type `train {line}`."
        raise PerceptronError(f"{error} {hint}".strip()) from error
    x = np.array([point])
    (code,), (score,) = model.answer(x)
    workspace.now = workspace.now._replace(query=point)
    fields: dict[str, Any] = {"label": names[code], "score": float(score)}
    if len(names) > 2:
        fields["scores"] = dict(zip(names, model.class_scores(x)[0].tolist(), strict=True))
    if notes:
        fields["notes"] = notes
    return Result(
        lambda: fields,
        lambda screen: [answers.answer(screen, model, x[0], "/" in line), *screen.wrap(*notes)],
    )


@command("why", "what swayed the last query")
def why(workspace: Workspace) -> Result:
    """Show the features that pushed the last query most, each way, against the average row."""
    model, point = workspace.outcome.model, workspace.now.query
    encoder = model.schema.encoder
    if point is None:
        raise PerceptronError(
            f"`why` explains the last query. Type one first, as in `{queries.example(encoder)}`."
        )
    found = reasons(model, point)

    def value_of(feature: int) -> float | str | None:
        values = encoder.categories.get(feature)
        return (*values, None)[int(point[feature])] if values else point[feature]

    def fields() -> dict[str, Any]:
        order = np.argsort(-np.abs(found.effects), kind="stable").tolist()
        return {
            "label": model.schema.answers[model.predict(np.array([point]))[0]],
            "towards": model.schema.answers[found.towards],
            "against": model.schema.answers[found.against],
            "average": found.average,
            "reasons": [
                {"feature": encoder.features[at], "value": value_of(at), "effect": float(found.effects[at])}
                for at in order
            ],
        }

    return Result(fields, lambda screen: answers.why(screen, model, point, found))


@command("model", "weights and settings", Parameter("--all", "", "list every weight, in full"))
def show_model(workspace: Workspace, all: bool = False) -> Result:
    """Show the equation or the strongest weights, and the settings; in dual form, alpha and Gram too."""
    outcome, run = workspace.outcome, workspace.now.run
    gram = run.form.gram() if run and len(run.data) <= _MOST_GRAM_ROWS else None
    extra = {"gram": None if gram is None else gram.tolist(), "features": outcome.model.schema.features}
    return Result(
        lambda: outcome_fields(outcome) | extra,
        lambda screen: equation.written_out(screen, outcome, gram, all),
    )


@command(
    "score",
    "accuracy and confusion table",
    Parameter("file", "FILE", "labelled rows with the same features", also_offers=FILES, takes_rest=True),
    *READING,
    examples=("score", "score test.csv"),
)
def score(workspace: Workspace, file: str | None = None, **reading: str) -> Result:
    """Show the accuracy and each class's recall, on the training data or on a file, beside the baseline."""
    model = workspace.outcome.model
    if file is not None:
        check_source(workspace, file)
        data = catalog.load_like(file, model.schema, f"score {strings.quoted(file)}", **reading)
    elif workspace.now.saved:
        raise PerceptronError("A saved model comes without its data. Name a file to score: `score FILE`.")
    elif reading:
        raise PerceptronError(f"--{next(iter(reading))} says how to read a file. Name one, or leave it out.")
    else:
        data = workspace.data
    counts, notes = confusion(model, data), data.notes if file else ()
    return Result(
        lambda: {
            "rows": counts.rows,
            "wrong": counts.wrong,
            "accuracy": counts.accuracy,
            "baseline": counts.baseline,
            "recall": counts.recall,
            "skipped": data.skipped,
            "notes": notes,
        },
        lambda screen: screen.wrap(*notes) + answers.accuracy(screen, data.name, counts),
    )
