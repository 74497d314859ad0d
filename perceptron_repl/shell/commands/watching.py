"""`watch`: opening the playground, and keeping what was done there."""

from typing import Any

from perceptron_repl.data import classes
from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.run import Run
from perceptron_repl.shell.command import Result, command
from perceptron_repl.shell.commands.results import SETTINGS, ending, new_run_line, outcome_fields
from perceptron_repl.shell.playground.board import Board
from perceptron_repl.shell.workspace import Work, Workspace
from perceptron_repl.view.plot.scene import check_drawable


def _board(workspace: Workspace, given: dict[str, Any]) -> Board:
    data, run, settings = workspace.now.data, workspace.now.run, workspace.settings(given)
    if given or run is None:
        names = data.schema.classes if data else ()
        # Rows of one class, whose name does not say its side, wait for a click to bring the other.
        run = Run(data, settings) if data and (len(names) > 1 or classes.sides_around(names[0])) else None
    return Board(data, run, settings, run.seed if run else seed_or_fresh(settings.seed))


@command("watch", "play the run; click to edit", *SETTINGS, examples=("watch", "watch --order cyclic"))
def watch(workspace: Workspace, **settings: Any) -> Result:
    """Play the run full screen, and add, move or remove rows with the mouse. There, `?` lists the keys."""
    console, before = workspace.console, workspace.now
    if not console.can_edit:
        raise PerceptronError(
            "`watch` needs a terminal that can redraw; over SSH, add -t. `next` shows each update here."
        )
    from perceptron_repl.shell.playground.app import play
    from perceptron_repl.shell.playground.controls import Playground

    if before.data:
        check_drawable(before.data)
    board = _board(workspace, settings)
    state = before.run and before.run.state
    is_replay = board.run is before.run and board.rewind_if_finished()
    try:
        play(Playground(board, lambda: console.screen))
    finally:
        is_changed = board.data is not before.data or board.run is not before.run
        if before.run and state and (is_changed or is_replay):
            before.run.state = state
        if is_changed:
            workspace.replace(Work(board.data, board.run, trained=board.run is not None))
        elif board.run:
            workspace.now = before._replace(trained=True, shown=None)
    if not (run := board.run):
        return Result(dict, lambda screen: screen.wrap("There is no run yet. `watch` goes back to the plot."))
    is_new = run is not before.run
    return Result(
        lambda: outcome_fields(run.outcome),
        lambda screen: [*(new_run_line(screen, run) if is_new else ()), *ending(screen, workspace, run)],
    )
