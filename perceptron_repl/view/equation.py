"""A model written out, to compare with one worked by hand."""

from collections.abc import Callable
from itertools import chain

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints
from perceptron_repl.data.encoder import Typical
from perceptron_repl.data.numerals import number
from perceptron_repl.data.query import texts
from perceptron_repl.data.text import Text
from perceptron_repl.learn.kernels import Support
from perceptron_repl.learn.model import Model, Outcome
from perceptron_repl.learn.reasons import strengths
from perceptron_repl.learn.trees import Forest
from perceptron_repl.view.log import short_name
from perceptron_repl.view.text import FULL_DIGITS, Screen, percent, total, vector, width
from perceptron_repl.view.verdicts import verdict
from perceptron_repl.wording import counted, listing

_MOST_TERMS_IN_EQUATION, _MOST_TERMS_OF_TEXT = 6, 30
_LINES_BESIDE_TABLE = 10
_ALL_DIGITS = 17


def _digits_for(model: Model, planes: Floats, least: int) -> int:
    """Return enough digits for the rounded planes to put the rows where the true ones do."""
    encoder = model.schema.encoder
    if encoder.seen is None:
        return least
    numbers = np.array([encoder.seen.medians]) if isinstance(encoder.seen, Typical) else encoder.seen
    numbers = numbers[:: len(numbers) * encoder.width // 100_000 + 1]
    terms = np.pad(numbers, ((0, 0), (0, encoder.width - len(encoder.dense))))[:, encoder.column_of_term]

    def leads(planes: Floats) -> Floats:
        scores = terms @ planes[:, :-1].T + planes[:, -1]
        return scores if len(planes) == 1 else scores - np.roll(scores, 1, axis=1)

    with np.errstate(all="ignore"):
        true, noise = leads(planes), 1e-13 * (np.abs(terms) @ np.abs(planes[:, :-1]).max(axis=0))[:, None]
        allowed = np.where(np.abs(true) <= noise, np.inf, np.abs(true)).clip(
            0, np.abs(true).max() / 1000 or np.inf
        )
        rounded: Callable[..., Floats] = np.vectorize(lambda value, digits: float(f"{value:.{digits}g}"))
        enough = (n for n in range(least, 16) if (np.abs(leads(rounded(planes, n)) - true) < allowed).all())
        return next(enough, _ALL_DIGITS)


def weights_line(screen: Screen, model: Model) -> list[str]:
    """Show the weights in brief."""
    planes, fractions, names = model.planes, model.in_fractions, model.schema.answers
    screen = screen._replace(wraps=True)
    if planes is None:
        bias = vector(model.biases, 3, fractions=fractions).strip("()")
        return screen.wrap(f"A curve from {_made_of(model)}, b = {bias}")
    if planes.size > 15 or len(planes) > 4:
        shown = f"w = {vector(planes[0, :-1], 3, 3)}, b = {number(planes[0, -1], 3)}; " * (len(planes) == 1)
        shown *= model.schema.encoder.is_drawable
        return screen.wrap(f"{shown}`model` lists the {planes[:, :-1].size:,} weights.")
    digits = _digits_for(model, planes, 6 if planes.size <= 4 else 4)
    encoder = model.schema.encoder

    def written(w: list[float], b: float) -> list[str]:
        if encoder.is_drawable:
            return [f"w = {vector(w, len(w), digits, fractions)},", f"b = {number(b, digits, fractions)}"]
        named = [*(f"w[{short_name(encoder, term)}]" for term in range(len(w))), "b"]
        parts = [
            f"{name} = {number(each, digits, fractions)}" for name, each in zip(named, [*w, b], strict=True)
        ]
        return [*(f"{part}," for part in parts[:-1]), parts[-1]]

    owners = [[]] if len(planes) == 1 else [[f"{screen.shorten(name, 12)}:"] for name in names]
    lines = (
        screen.fill(owner + written(w, b), " ")
        for owner, (*w, b) in zip(owners, planes.tolist(), strict=True)
    )
    return screen.wrap(*chain.from_iterable(lines))


def written_out(screen: Screen, outcome: Outcome, gram: Floats | None, every_weight: bool) -> list[str]:
    model, fractions = outcome.model, outcome.model.in_fractions
    if model.planes is None:
        lines = screen.wrap(*_curve(model))
    elif (
        model.schema.encoder.width > _MOST_TERMS_OF_TEXT and texts(model.schema.encoder) and not every_weight
    ):
        lines = _strongest_words(screen, model, model.planes)
    elif model.schema.encoder.width > _MOST_TERMS_IN_EQUATION:
        lines = _table(screen, model, model.planes, every_weight)
    else:
        lines = screen.wrap(*_equations(model, model.planes))
    lines += screen.wrap(_how_it_predicts(model), *_alphas(outcome))
    if gram is not None:
        rows = [
            [str(place + 1), *(number(value, 6, fractions) for value in row)]
            for place, row in enumerate(gram)
        ]
        lines += screen.table([["Gram", *(row[0] for row in rows)], *rows], keep_last=1)
    settings = outcome.settings.typed("order", "rate", "tie")
    accuracy = model.calibration and model.calibration.accuracy
    standing = [f"Cross-validated accuracy: {percent(accuracy)}."] if accuracy else verdict(screen, outcome)
    return lines + screen.wrap(f"Settings: {settings}", *standing)


def _owners(model: Model) -> list[str]:
    return [""] if model.schema.vectors == 1 else [f" of {name}" for name in model.schema.answers]


def _how_it_predicts(model: Model) -> str:
    if model.schema.vectors > 1:
        return f"The highest score wins; on a tie, the {'last' if model.tie > 0 else 'first'} class."
    negative, positive = model.schema.answers
    above = "of 0 or more" if model.tie > 0 else "above 0"
    return f"A score {above} predicts {positive}; any other predicts {negative}."


def _made_of(model: Model) -> str:
    if isinstance(layer := model.inputs.layer, Forest):
        return f"{counted(layer.leaf_count, 'leaf unit')} of {counted(len(layer.depths), 'random tree')}"
    return counted(model.weights.shape[1] - 1, "row")


def _curve(model: Model) -> list[str]:
    biases = listing(number(bias, FULL_DIGITS, model.in_fractions) for bias in model.biases)
    if isinstance(layer := model.inputs.layer, Support):
        return [
            f"score = sum of alpha*y*K(x, z) over {_made_of(model)} z, plus b",
            f"K(x, z) = {layer.kernel}, b = {biases}",
        ]
    return [
        f"score = w.x + b, over the {counted(model.schema.encoder.width, 'term')} and {_made_of(model)}",
        f"b = {biases}. A single weight says little here; `why` shows what moves an answer.",
    ]


def _strongest_words(screen: Screen, model: Model, planes: Floats) -> list[str]:
    """List the words that speak most for each class, and then the weights of any other terms."""
    encoder, names = model.schema.encoder, model.schema.answers
    planes = planes[:, encoder.column_of_term.argsort()]  # in the order of `spans`
    by_class, lines = np.vstack([-planes, planes]) if len(planes) == 1 else planes, []
    for at, feature in encoder.sparse.items():
        if isinstance(feature, Text):
            lines.append(screen.paint(f"The strongest words in {feature.name}, for each class:", bold=True))
            for name, weights in zip(
                names, by_class[:, len(encoder.dense) :][:, encoder.spans[at]], strict=True
            ):
                best = [
                    term for term in np.argsort(-weights)[: 15 if len(names) <= 4 else 5] if weights[term] > 0
                ]
                lines += screen.wrap(f"  {name}: {', '.join(map(feature.wording, best))}")
    if others := [at for at in range(len(encoder.features)) if at not in texts(encoder)]:
        terms = np.flatnonzero(np.isin(np.sort(encoder.feature_of), others))
        lines += _table(screen._replace(height=0), model, np.asarray(model.planes), False, terms)[:-1]
    return lines + screen.wrap(f"`model --all` lists the weights of all {encoder.width:,} terms.")


def _equations(model: Model, planes: Floats) -> list[str]:
    names = [f"*({name})" if {*"=:"} & {*name} else f"*{name}" for name in model.schema.encoder.terms]
    digits = _digits_for(model, planes, FULL_DIGITS)
    sums = (total(zip(plane, [*names, ""], strict=True), digits, model.in_fractions) for plane in planes)
    lines = [f"score{owner} = {text}" for owner, text in zip(_owners(model), sums, strict=True)]
    is_flat = len(planes) == 1 and len(names) <= 2 and not model.schema.encoder.sparse
    return [*lines, _boundary(model, planes[0].tolist())] if is_flat else lines


def _boundary(model: Model, plane: list[float]) -> str:
    """Write the boundary as one meets a line at school."""
    names, (*weights, bias) = model.schema.features, plane
    if not any(weights):
        return "There is no line: the weights are 0."
    solved = np.array(plane) / (weights[-1] or weights[0])
    digits, fractions = _digits_for(model, solved[None], 6), model.in_fractions
    if len(names) == 1 or not weights[1]:
        shape = "The boundary is at" if len(names) == 1 else "The line is vertical:"
        return f"{shape} {names[0]} = {number(-bias / weights[0], max(digits, FULL_DIGITS), fractions)}"
    slope, intercept = -solved[0], -solved[2]
    line = total([(slope, f"*{names[0]}"), (intercept, "")], digits, fractions)
    parts = f"slope {number(slope, digits, fractions)}, intercept {number(intercept, digits, fractions)}"
    return f"The line is {names[1]} = {line}: {parts}."


def _table(
    screen: Screen, model: Model, planes: Floats, every_weight: bool, among: Ints | None = None
) -> list[str]:
    """List the weights, with the terms that move the scores most first."""
    terms, strength = model.schema.encoder.terms, strengths(model, planes)
    among = np.arange(len(terms)) if among is None else among
    most = len(terms) if every_weight else max(screen.height - _LINES_BESIDE_TABLE, 8)
    shown = among[np.argsort(-strength[among], kind="stable")[: most + (len(among) == most + 1)]]
    heads = [screen.shorten(name, 12) for name in model.schema.answers]
    if len(planes) == 1:
        heads = ["weight", *["strength"] * (len(among) < len(terms) or model.schema.encoder.is_drawable)]
        planes = np.vstack([planes, np.append(strength, 0)])[: len(heads)]
    digits = FULL_DIGITS if every_weight else 6 if len(planes) <= 2 else 3
    names = [screen.shorten(terms[term], max(screen.width // 2, 12)) for term in shown]
    cells = (
        [number(value, digits, model.in_fractions) for value in planes[:, term]] for term in [*shown, -1]
    )
    rows = [["term", *heads], *([name, *row] for name, row in zip([*names, "(bias)"], cells, strict=True))]
    is_wide = sum(max(map(width, column)) + 2 for column in zip(*rows, strict=True)) > screen.width
    lines = screen.table(rows, left=1, keep_last=int(is_wide and not every_weight))
    if len(shown) < len(terms):
        return lines + screen.wrap(
            f"These are the strongest of {len(terms):,}; `model --all` lists every weight."
        )
    return lines


def _alphas(outcome: Outcome) -> list[str]:
    if outcome.alpha is None:
        return []
    fractions, keep = outcome.model.in_fractions, outcome.settings.keep
    lines = [f"The {keep} is kept, but alpha is that of the last step."] * (keep != "last")
    for owner, alpha in zip(_owners(outcome.model)[:8], outcome.alpha, strict=False):
        used = [f"row {row + 1}: {number(alpha[row], 6, fractions)}" for row in np.flatnonzero(alpha)]
        if len(alpha) <= 20:
            lines.append(f"alpha{owner} = {vector(alpha, len(alpha), FULL_DIGITS, fractions)}")
        else:
            lines.append(
                f"alpha{owner} is 0 "
                + (f"but for {listing(used, 20 // len(outcome.alpha) + 1)}" if used else "for every row")
            )
    return lines
