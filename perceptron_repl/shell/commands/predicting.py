"""The command that answers for a whole file, and what the commands that write files share."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from typing import IO

import numpy as np

from perceptron_repl import files, progress
from perceptron_repl.data import strings
from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.dataset import Schema
from perceptron_repl.data.query import is_all_text, texts
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.audit import far_outside
from perceptron_repl.learn.model import Model
from perceptron_repl.shell.command import FILES, Parameter, Result, command
from perceptron_repl.shell.commands.loading import READING, check_source
from perceptron_repl.shell.commands.results import by_class
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.tables import catalog
from perceptron_repl.tables.options import Options
from perceptron_repl.tables.table import Table
from perceptron_repl.view import answers, csv_export
from perceptron_repl.wording import counted, listing

FORCE = Parameter("--force", "", "replace the file if it exists")
_DRAFT_IN_MEMORY = 1 << 22  # characters


def file_parameter(help: str) -> Parameter:
    return Parameter("file", "FILE", help, also_offers=FILES, required=True, takes_rest=True)


def destination(file: str) -> str:
    return "standard output" if file == files.STANDARD_OUTPUT else strings.printable(file)


def check_ending(file: str, ending: str) -> None:
    if file.lower().endswith((".xlsx", ".xls", ".gz", ".json", ".png", ".jpg", ".svg", ".pdf")):
        raise PerceptronError(f"This can only be written as {ending}. Give a name with that ending.")


def write_sheet(file: str, lines: Iterable[str], schema: Schema, force: bool, is_ascii: bool = True) -> None:
    """Write CSV. `is_ascii` says whether any text that the schema does not hold is ASCII."""
    check_ending(file, ".csv")
    # Excel takes text for UTF-8 only if it starts with a byte-order mark.
    names = chain(schema.features, [schema.label], schema.classes, *schema.encoder.categories.values())
    is_ascii &= not texts(schema.encoder)
    is_plain = file == "-" or (is_ascii and all(map(str.isascii, names)))
    files.write(file, lines, force, "utf-8" if is_plain else "utf-8-sig")


class _Predictions:
    """The answers for a file, which is read a part at a time so that it is never all in memory.

    The sheet waits in `draft`, since a fault in a later part must leave nothing written.
    """

    def __init__(self, model: Model, options: Options, draft: IO[str] | None) -> None:
        self.model, self.options, self.draft, self.is_ascii = model, options, draft, True
        self.parts: list[
            tuple[Ints, Floats, Floats]
        ] = []  # classes, scores and probabilities; -1 is no answer
        self.wordless = 0  # rows of text with no word that training saw
        self.far: Counter[int] = Counter()  # by feature, the rows far outside its range in training

    def add(self, table: Table) -> None:
        from perceptron_repl.tables.match import SecondFile

        schema = self.model.schema
        if not self.parts:
            self.file = SecondFile(table, schema, self.options)
            features = dict(zip(self.file.found.features, schema.features, strict=True))
            self.sheet = csv_export.PredictionSheet(
                table, features, schema.answers, self.model.calibration is not None
            )
        values, lacking = self.file.read(table)
        rows = schema.encoder.encode(values)
        prediction = self.model.answer(rows)
        if is_all_text(schema.encoder):
            self.wordless += int(np.count_nonzero(rows.sparse.sizes == 0))
        picks, scores, chances = prediction.classes, prediction.score.copy(), prediction.probabilities
        picks[lacking], scores[lacking] = -1, np.nan
        if chances is not None:
            chances[lacking] = np.nan
            self.far.update(
                {at: len(rows) for at, rows in far_outside(values.numbers, schema.encoder).items()}
            )
        self.parts.append((picks, scores, np.empty((len(picks), 0)) if chances is None else chances))
        self.notes = self.file.notes(table)
        if self.draft:
            self._write(self.draft, self.sheet.lines(table, picks, scores, chances))

    def _write(self, draft: IO[str], lines: Iterable[str]) -> None:
        try:
            for text in lines:
                self.is_ascii &= text.isascii()
                draft.write(text)
                progress.report("Writing the predictions")
            draft.flush()
        except OSError as error:
            raise PerceptronError(
                f"Cannot draft the answers: {error.strerror}. Set TMPDIR to another folder."
            ) from error


def _predictions(
    model: Model, file: str, out: str | None, force: bool, given: dict[str, str]
) -> _Predictions:
    from tempfile import SpooledTemporaryFile

    line = (
        f"predict {strings.quoted(file)}"
        + (f" --out {strings.quoted(out)}" if out else "")
        + " --force" * force
    )
    with ExitStack() as drafts:

        def start(options: Options) -> _Predictions:
            if out is None:
                return _Predictions(model, options, None)
            spool = SpooledTemporaryFile(_DRAFT_IN_MEMORY, "w+", encoding="utf-8", newline="")  # noqa: SIM115
            return _Predictions(model, options, drafts.enter_context(spool))

        made = catalog.read_in_parts(file, model.schema, line, start, out is not None, given)
        if out is not None and (draft := made.draft):
            draft.seek(0)
            write_sheet(out, iter(lambda: draft.read(1 << 20), ""), model.schema, force, made.is_ascii)
    return made


@command(
    "predict",
    "classify the rows of a file",
    file_parameter("rows with the model's features, with or without labels"),
    Parameter(
        "--out", "FILE", "write them as CSV, instead of showing them; - is standard output", also_offers=FILES
    ),
    FORCE,
    Parameter("--features", "A,B", "the columns that hold the features, where names do not tell"),
    *READING,
    examples=("predict test.csv", "predict test.csv --out answers.csv"),
)
def predict(
    workspace: Workspace, file: str, out: str | None = None, force: bool = False, **options: str
) -> Result:
    """Give a class, a score and, after `fit`, probabilities for each row of a file."""
    model = workspace.outcome.model
    schema = model.schema
    check_source(workspace, file)
    catalog.locate(file, "For one point, type just its values; to write the answers, add `--out FILE`.")
    made = _predictions(model, file, out, force, options)
    notes, (picks, scores, chances) = made.notes, map(np.concatenate, zip(*made.parts, strict=True))
    for at, count in made.far.most_common(3):
        notes.append(answers.outside_range(schema.encoder, at, f", in {counted(count, 'row')}, is"))
    if made.wordless:
        notes.append(
            f"Training saw no word of {counted(made.wordless, 'row')}, so the answer there is a guess."
        )
    if gaps := (np.flatnonzero(picks < 0) + 1).tolist():
        notes.append(
            f"No prediction for {counted(len(gaps), 'row')} with a missing value: {listing(gaps, 3)}."
        )
    if out is not None:
        notes.append(f"Wrote {counted(len(picks), 'row')} to {destination(out)}.")
    unseen: dict[str, list[str]] = {}
    for feature, value in made.file.unseen:
        unseen.setdefault(feature, []).append(value)

    def labels() -> list[str | None]:
        return list(map([*schema.answers, None].__getitem__, picks.tolist()))

    def probabilities() -> list[dict[str, float] | None]:
        return [
            each if pick >= 0 else None
            for pick, each in zip(picks, by_class(schema.answers, chances), strict=True)
        ]

    sure = chances.max(axis=1) if model.calibration and not out else None
    return Result(
        lambda: {
            "labels": labels(),
            "scores": np.where(picks >= 0, scores.astype(object), np.array(None)).tolist(),
            "probabilities": probabilities() if model.calibration else None,
            "path": out,
            "filled": made.file.filled.total(),
            "unseen": unseen,
            "notes": notes,
        },
        lambda screen: chain(
            screen.wrap(*notes), () if out else answers.predictions(screen, labels(), scores, sure)
        ),
    )
