"""How far to trust a fitted model, and what to try next."""

from perceptron_repl.data import strings
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.learn.confusion import Confusion
from perceptron_repl.learn.fitting import Candidate, guessing
from perceptron_repl.learn.kernels import MAX_DUAL_ROWS
from perceptron_repl.view import answers
from perceptron_repl.view.text import percent
from perceptron_repl.wording import listing

_LEAST_ROWS_TO_BALANCE = 10


def report(data: Dataset, best: Candidate, others: list[Candidate], asked: str) -> list[str]:
    held_out, baseline = best.held_out, answers.baseline(guessing(data))
    if held_out is None:
        return ["A class has under two rows, too few to cross-validate.", baseline]
    rows = "rows" if held_out.rows == len(data) else f"one fold of {held_out.rows:,} rows"
    accuracy = f"Cross-validated accuracy, on {rows} left out of training: {percent(held_out.accuracy)}."
    choice = [
        f"Took {best.settings.kernel}, which scored {percent(best.merit)} "
        f"to {each.settings.kernel}'s {percent(each.merit)}."
        for each in others
    ]
    if asked == "auto" and not others:
        choice = [f"Took linear, as a kernel's limit is {MAX_DUAL_ROWS:,} rows."]
    return [*choice, accuracy, answers.recall(held_out), baseline, *_what_to_try(data, best, held_out, asked)]


def _what_to_try(data: Dataset, best: Candidate, held_out: Confusion, asked: str) -> list[str]:
    if best.settings.order == "balanced":
        return []
    sizes = dict(zip(held_out.answers, held_out.counts.sum(axis=1).tolist(), strict=True))
    rare = [
        name for name, size in sizes.items() if _LEAST_ROWS_TO_BALANCE <= size < 0.7 * max(sizes.values())
    ]
    if missed := [name for name in rare if held_out.recall[name] < 0.5]:
        line = "fit --balance" + f" --kernel {asked}" * (asked != "linear")
        return [f"Most rows of {listing(missed, 3)} are missed. `{line}` finds more, at some cost."]
    if held_out.accuracy > held_out.baseline + (1 - held_out.baseline) / 20:
        return []
    curve = ", or `fit --kernel auto`," * (asked == "linear" and len(data) <= MAX_DUAL_ROWS)
    return [f"So it is hardly better than a guess. Other features{curve} may help."]


def leaks(data: Dataset, features: list[str]) -> list[str]:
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
