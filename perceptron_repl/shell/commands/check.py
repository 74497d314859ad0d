"""`check`: whether the data can be separated, with the margin or the proof."""

import math

from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.run import Run
from perceptron_repl.shell.command import Result, command
from perceptron_repl.shell.commands.common import plot_above
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import verdicts
from perceptron_repl.view.plot.scatter import Scene
from perceptron_repl.view.text import number
from perceptron_repl.wording import counted, listing

CHECK_SECONDS = 120
MARGIN_SECONDS = 15  # past this, a margin that is "at least" so large will do


@command("check", "can any line separate it?")
def check(workspace: Workspace) -> Result:
    """Decide whether any hyperplane separates the data, and give the margin or the proof."""
    from perceptron_repl.learn import separability

    data = workspace.data
    answer = separability.decide(data, CHECK_SECONDS)
    if answer is None:
        raise PerceptronError(
            f"No answer could be verified: the data is too large for the limit of {CHECK_SECONDS} seconds, "
            "or too near the edge of floating-point precision. `fit` shows how well a line does."
        )
    workspace.separable[data] = isinstance(answer, separability.Separable)
    if isinstance(answer, separability.Inseparable):
        rows = (answer.witness + 1).tolist()
        flat = verdicts.flat_name(data)
        why = f"no {flat} can split even rows {listing(rows, 12)}, as their classes' convex hulls meet"
        if len(rows) == 2:
            why = f"rows {rows[0]} and {rows[1]} are the same point, with different classes"
        tried = len(rows) == 2 or (workspace.now.run and workspace.run.problem.curved)
        lines = [f"Not separable: {why}.", *([] if tried else [verdicts.beyond_lines(data)])]
        scene = Scene(data, proof=answer.witness.tolist())
        return Result(
            lambda: {"separable": False, "witness": rows},
            lambda screen: plot_above(screen, scene, screen.wrap(*lines)),
        )

    found = separability.largest_margin(data, answer, MARGIN_SECONDS)
    least = "" if found.is_largest else "at least "
    lines = [
        f"Separable, with largest margin {least}{number(found.margin)} and radius {number(found.radius)}.",
        f"Novikoff's bound, (radius/margin)^2, is {number(found.bound)} updates from a zero start.",
        *_beside_bound(workspace.now.run),
    ]
    fields = {
        "separable": True,
        **found._asdict(),
        "bound": found.bound if math.isfinite(found.bound) else None,
    }
    return Result(lambda: fields, lambda screen: screen.wrap(*lines))


def _beside_bound(run: Run | None) -> list[str]:
    if run is None:
        return []
    unlike = run.settings.scale or run.problem.curved or any(run.settings.start or ())
    caveat = ", but the bound is not for its --scale, --kernel or --start" if unlike else ""
    return [f"This run has made {counted(run.state.updates, 'update')}{caveat}."]
