"""How far to trust a fitted model, and what to try next."""

from perceptron_repl.data import strings
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.numerals import number
from perceptron_repl.learn.audit import Outlier
from perceptron_repl.learn.evaluate import Evaluation, guessing
from perceptron_repl.learn.fitting import Fit
from perceptron_repl.learn.folds import Folds
from perceptron_repl.view import answers
from perceptron_repl.view.text import percent
from perceptron_repl.wording import counted, listing

_LEAST_ROWS_TO_BALANCE, _LEAST_ROWS_TO_JUDGE = 10, 20


def figures(done: Fit) -> list[str]:
    """Say how good the model is."""
    held_out, data = done.held_out, done.run.data
    if held_out is None:
        return [answers.baseline(guessing(data))]
    rows = "rows" if held_out.rows == len(data) else f"one fold of {held_out.rows:,} rows"
    return [
        f"Cross-validated accuracy, on {rows} left out of training: {percent(held_out.accuracy)}.",
        answers.baseline(guessing(data)),
        answers.shares("Recall (rows found)", held_out.recall),
        answers.shares("Precision (answers right)", held_out.precision),
        *answers.auc(held_out),
    ]


def notes(done: Fit, asked: str, leaks: list[str], outliers: list[Outlier]) -> list[str]:
    """Say how the model was tested and chosen, what is suspect in the data, and what to try."""
    if not (done.folds and done.held_out):
        return ["A class has under two rows, too few to cross-validate, so its probabilities say little."]
    (best, *others), lines = done.candidates, _how_tested(done.folds)
    if done.run.data.ids is not None:
        lines.append("Rows that share an id stayed in one fold.")
    if others:
        rivals = " and ".join(f"{percent(each.merit)} for {each.recipe.settings.kernel}" for each in others)
        lines.append(
            f"Took {best.recipe.settings.kernel}, which scored {percent(best.merit)}, against {rivals}."
        )
    if outliers:
        cells = (f"{each.feature} = {number(each.value)} in row {each.row + 1:,}" for each in outliers)
        lines.append(f"Far from all other values, and pulled in for training: {listing(cells, 3)}.")
    is_balanced = done.run.settings.order == "balanced"
    return [
        *lines,
        *_leaks(done.run.data, leaks),
        *([] if is_balanced else _what_to_try(done.held_out, asked)),
    ]


def _how_tested(folds: Folds) -> list[str]:
    line = f"The rows were dealt into {folds.fold_count} folds at random."
    if folds.in_time_order:
        line = f"The rows are in time order, so they were tested in {folds.fold_count} consecutive blocks."
    copies = f"Found {counted(folds.copies, 'copied row')}; copies stayed in one fold."
    return [line, copies] if folds.copies else [line]


def _what_to_try(held_out: Evaluation, asked: str) -> list[str]:
    if held_out.rows < _LEAST_ROWS_TO_JUDGE:
        return [f"{counted(held_out.rows, 'row')} are too few for these figures to say much."]
    sizes = dict(zip(held_out.answers, held_out.counts.sum(axis=1).tolist(), strict=True))
    rare = [
        name for name, size in sizes.items() if _LEAST_ROWS_TO_BALANCE <= size < 0.7 * max(sizes.values())
    ]
    if missed := [name for name in rare if held_out.recall[name] < 0.5]:
        line = "fit --balance" + f" --kernel {asked}" * (asked != "linear")
        return [f"Most rows of {listing(missed, 3)} are missed. `{line}` finds more, at some cost."]
    if held_out.accuracy > held_out.baseline + (1 - held_out.baseline) / 20:
        return []
    curve = ", or `fit --kernel auto`," * (asked == "linear")
    return [f"It is hardly better than a guess. Other features{curve} may help."]


def _leaks(data: Dataset, features: list[str]) -> list[str]:
    if not features:
        return []
    alone = "alone gives" if len(features) == 1 else "each give"
    line = f"{listing(features, 4)} {alone} the label away."
    origin = data.schema.origin
    if not (origin and data.private):
        return [line]
    names = [
        name if "," not in name else str(origin.features[data.schema.features.index(name)] + 1)
        for name in features[:4]
    ]
    return [
        f"{line} If that is not known in advance, load with `--ignore {strings.quoted(','.join(names))}`."
    ]
