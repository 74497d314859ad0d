"""`check`: whether the data can be separated, with the margin or the proof."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.numerals import number
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.run import Run
from perceptron_repl.shell.command import Result, choice, command
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import verdicts
from perceptron_repl.view.plot.page import plot_above
from perceptron_repl.view.plot.scene import Corridor, Scene
from perceptron_repl.wording import counted, listing

if TYPE_CHECKING:
    from perceptron_repl.learn.separability import Inseparable, Separable


@command(
    "check",
    "can any line separate it?",
    choice(
        "--bias",
        "HOW",
        "learn (default), or fixed at 0, for boundaries through the origin",
        ("learn", "fixed"),
    ),
    examples=("check", "check --bias fixed"),
)
def check(workspace: Workspace, bias: str = "learn") -> Result:
    """Decide whether any hyperplane separates the data, and give the margin or the proof."""
    from perceptron_repl.learn import separability

    data, has_bias = workspace.data, bias == "learn"
    answer = separability.decide(data, has_bias)
    if answer is None:
        raise PerceptronError(
            f"No answer could be verified: the data is too large for the limit of {separability.MAX_SECONDS} "
            "seconds, or too near the edge of floating-point precision. `fit` shows how well a line does."
        )
    workspace.separable.setdefault(data, {})[has_bias] = isinstance(answer, separability.Separable)
    if isinstance(answer, separability.Inseparable):
        return _proof(workspace, answer, has_bias)
    if data.schema.vectors > 1:
        line = f"Separable: some {verdicts.flat_name(data, not has_bias)} gets every row right."
        return Result(lambda: {"separable": True, "overlaps": []}, lambda screen: screen.wrap(line))
    return _margins(workspace, answer, has_bias)


def _why_not(data: Dataset, rows: list[int], has_bias: bool) -> str:
    if len(rows) == 2 and np.array_equal(*data.rows.take(np.array(rows) - 1).to_dense()):
        return f"rows {rows[0]} and {rows[1]} are the same point, with different classes"
    if len(rows) == 1:
        return f"row {rows[0]} is the origin itself"
    split = f"no {verdicts.flat_name(data, not has_bias)} can split even rows {listing(rows, 12)}"
    is_pair = len({data.targets[row - 1] for row in rows}) == 2
    return split + ", as their classes' convex hulls meet" * (has_bias and is_pair)


def _proof(workspace: Workspace, answer: "Inseparable", has_bias: bool) -> Result:
    data, run, names = workspace.data, workspace.now.run, workspace.data.schema.answers
    rows = (answer.witness + 1).tolist()
    overlaps = [[names[first], names[second]] for first, second in answer.overlaps]
    lines = [f"Not separable: {_why_not(data, rows, has_bias)}."]
    if len(names) > 2:
        pairs = listing(f"{first} with {second}" for first, second in overlaps)
        lines.append(f"Classes that overlap: {pairs}." if overlaps else "Yet no two classes overlap.")
    if not has_bias:
        lines.append("`check` tells whether a bias helps.")
    elif len(rows) > 2 and not (run and run.settings.is_curved):
        lines.append(verdicts.beyond_lines(data))
    fields = {"separable": False, "witness": rows} | ({"overlaps": overlaps} if len(names) > 2 else {})
    scene = workspace.show(Scene(data, proof=answer.witness.tolist()))
    return Result(lambda: fields, lambda screen: plot_above(screen, scene, screen.wrap(*lines)))


def _margins(workspace: Workspace, answer: "Separable", has_bias: bool) -> Result:
    from perceptron_repl.learn.separability import margins

    found, data = margins(answer), workspace.data
    least = "is" if found.is_largest else "is at least"
    verdict, bound = f"Separable{' through the origin' * (not has_bias)}.", number(found.bound)
    if found.geometric:
        verdict += f" The geometric margin, from best line to nearest row, {least} {number(found.geometric)}."
    lines = [
        verdict,
        f"Novikoff's margin{', with the bias as a weight,' * has_bias} {least} {number(found.margin)}; "
        f"the radius is {number(found.radius)}.",
        f"His bound, (radius/margin)^2, is {bound} update{'s' * (bound != '1')} from a zero start."
        + _beside_bound(workspace.now.run, has_bias),
    ]
    fields: dict[str, Any] = {
        "separable": True,
        "margin": found.margin,
        "geometric_margin": found.geometric,
        "radius": found.radius,
        "is_largest": found.is_largest,
        "bound": found.bound if math.isfinite(found.bound) else None,
    }
    if not found.geometric:
        return Result(lambda: fields, lambda screen: screen.wrap(*lines))
    scene = workspace.show(Scene(data, corridor=Corridor(found.plane, found.geometric)))
    return Result(lambda: fields, lambda screen: plot_above(screen, scene, screen.wrap(*lines)))


def _beside_bound(run: Run | None, has_bias: bool) -> str:
    if run is None:
        return ""
    settings = run.settings
    unlike = {
        "--scale": settings.scale,
        "--clip": settings.clip,
        "--pairs": settings.pairs,
        "--decay": settings.decay,
        "--kernel": settings.is_curved,
        "--start": settings.has_start,
        "--margin": settings.margin,
        "--batch": settings.batch,
        "--bias": has_bias != (settings.bias == "learn"),
    }
    names = [name for name, differs in unlike.items() if differs]
    caveat = f", but the bound is not for its {listing(names)}" if names else ""
    return f" This run has made {counted(run.state.updates, 'update')}{caveat}."
