"""Commands that look at the model and ask it questions."""

import re
from collections.abc import Iterator
from typing import Any

from perceptron_repl.data import query as queries
from perceptron_repl.data import strings
from perceptron_repl.data.dataset import Origin
from perceptron_repl.data.numerals import Ratio
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.audit import far_outside
from perceptron_repl.learn.evaluate import evaluate
from perceptron_repl.learn.reasons import reasons
from perceptron_repl.shell.command import FILES, Parameter, Result, command
from perceptron_repl.shell.commands.loading import READING, check_source
from perceptron_repl.shell.commands.results import by_class, outcome_fields
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.tables import catalog
from perceptron_repl.view import answers, equation, reports, verdicts
from perceptron_repl.view.text import Screen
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
    _check_points(line if encoder.dense else "", model.schema.origin)
    try:
        point, notes = queries.read(line, encoder)
    except PerceptronError as error:
        hint = f"Type {listing(encoder.names, 6)}, as in `{queries.example(encoder)}`." * ("=" not in line)
        if line.isdecimal() and workspace.now.data:
            hint = f"To train more, type `train {line}`."
        raise PerceptronError(f"{error} {hint}".strip()) from error
    row = encoder.encode(encoder.from_cells([point]))
    prediction = model.answer(row)
    if model.calibration:
        notes += tuple(
            answers.outside_range(encoder, at, f"={point[at]:g} is") for at in far_outside(row.dense, encoder)
        )
    workspace.now = workspace.now._replace(query=point)
    fields: dict[str, Any] = {
        "label": names[prediction.classes[0]],
        "score": float(prediction.score[0]),
        "probabilities": by_class(names, prediction.probabilities)[0] if model.calibration else None,
    }
    if len(names) > 2:
        fields["scores"] = by_class(names, prediction.scores)[0]
    if notes:
        fields["notes"] = notes
    fractions = model.in_fractions or any(isinstance(cell, Ratio) for cell in point)
    return Result(
        lambda: fields,
        lambda screen: [answers.answer(screen, names, prediction, fractions), *screen.wrap(*notes)],
    )


@command("why", "what swayed the last query")
def why(workspace: Workspace) -> Result:
    """Show the features or words that pushed the last query most, each way, against the average row."""
    model, point = workspace.outcome.model, workspace.now.query
    encoder = model.schema.encoder
    if point is None:
        raise PerceptronError(
            f"`why` explains the last query. Type one first, as in `{queries.example(encoder)}`."
        )
    found, names = reasons(model, point), model.schema.answers
    fields = {
        "label": names[found.predicted],
        "towards": names[found.towards],
        "against": names[found.against],
        "average": found.average,
        "reasons": [
            {"feature": each.name, "value": each.value, "effect": each.effect} for each in found.each
        ],
    }
    return Result(lambda: fields, lambda screen: answers.why(screen, names, found))


@command("model", "weights and settings", Parameter("--all", "", "list every weight, in full"))
def show_model(workspace: Workspace, all: bool = False) -> Result:
    """Show the equation or the strongest weights, and the settings; in dual form, alpha and Gram too."""
    outcome, run = workspace.outcome, workspace.now.run
    gram = run.form.gram() if run and len(run.data) <= _MOST_GRAM_ROWS else None
    extra = {
        "gram": None if gram is None else gram.tolist(),
        "features": outcome.model.schema.encoder.input_names,
    }
    return Result(
        lambda: outcome_fields(outcome, every_weight=all) | extra,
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
    """Show the accuracy, recall, precision and AUC, on the data or a file, beside the baseline."""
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
    counts, notes = evaluate(model, data), data.notes if file else ()
    tested = evaluate(model, data.test) if data.test else None
    shown = {"the training rows": counts, "the test rows": tested} if tested else {data.name: counts}
    workspace.table = reports.Table("scores", lambda: reports.score_rows(shown))

    def text(screen: Screen) -> Iterator[str]:
        yield from screen.wrap(*notes)
        for name, each in shown.items():
            yield from answers.accuracy(screen, name, each)
        yield from screen.wrap(*verdicts.error_rates(workspace.outcome)) if tested else ()

    return Result(
        lambda: {
            "rows": counts.rows,
            "wrong": counts.wrong,
            "test_wrong": tested and tested.wrong,
            "accuracy": counts.accuracy,
            "baseline": counts.baseline,
            "recall": counts.recall,
            "precision": counts.precision,
            "auc": counts.auc,
            "skipped": data.skipped,
            "notes": notes,
        },
        text,
    )
