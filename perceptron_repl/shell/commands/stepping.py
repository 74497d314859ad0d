"""Commands that move through a run."""

from collections.abc import Iterator
from typing import Any

from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.training import check_steps, next_updates
from perceptron_repl.shell.command import Result, command, whole
from perceptron_repl.shell.commands.common import (
    SETTINGS,
    log_entries,
    new_run_line,
    outcome_fields,
    plot_above,
)
from perceptron_repl.shell.commands.training import ending
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import log as logs
from perceptron_repl.view import verdicts
from perceptron_repl.view.blackboard import lesson
from perceptron_repl.view.log import Excerpt
from perceptron_repl.view.text import Screen


def _lesson(run: Run, is_new: bool = False, several: Excerpt | None = None, lead: str = "Step") -> Result:
    """The step that the run stands at, after the log of `several` updates that led there."""
    outcome = run.outcome

    def text(screen: Screen) -> Iterator[str]:
        yield from new_run_line(screen, run) if is_new else ()
        yield from logs.table(screen, several) if several else ()
        lines, scene = lesson(screen, run, lead)
        yield "\n".join(plot_above(screen, scene, verdicts.verdict(screen, outcome), above=lines))

    this_step = Excerpt(run, ((max(outcome.steps - 1, 0), outcome.steps),))
    return Result(lambda: outcome_fields(outcome, several or this_step), text)


@command(
    "next",
    "one update, worked out",
    whole("count", "N", "how many updates (1)"),
    *SETTINGS,
    examples=("next", "next --order cyclic --rate 1", "next 3"),
)
def next_update(workspace: Workspace, count: int = 1, **settings: Any) -> Result:
    """Make the next update and show its arithmetic."""
    run, is_new = workspace.run_for(settings)
    began = run.state
    next_updates(run, count)
    if count and run.state.updates == began.updates:
        outcome = run.outcome
        return Result(
            lambda: outcome_fields(outcome),
            lambda screen: screen.wrap(
                *verdicts.verdict(screen, outcome),
                "No update is left. `back` steps back; `reset` starts again.",
            ),
        )
    return _lesson(run, is_new, logs.updates_since(run, began, abridge=True) if count > 1 else None)


@command(
    "back",
    "take an update back",
    whole("count", "N", "how many updates (1)"),
    examples=("back", "back 3"),
)
def back(workspace: Workspace, count: int = 1) -> Result:
    """Take back the last update."""
    run = workspace.run
    if count:
        run.seek(updates=max(0, run.state.updates - count))
    return _lesson(run, lead="Back at step")


@command(
    "goto",
    "move to a step",
    whole("step", "STEP", "0 is the start", required=True),
    examples=("goto 5",),
)
def goto(workspace: Workspace, step: int) -> Result:
    """Move to a step, back or ahead."""
    run, is_new = workspace.run_for({})
    run.seek(check_steps(step))
    return _lesson(run, is_new)


@command("watch", "animate the run", *SETTINGS, examples=("watch", "watch --order cyclic"))
def watch(workspace: Workspace, **settings: Any) -> Result:
    """Play the run as an animation. Space pauses, left and right step, + and - set the speed."""
    if not workspace.console.can_edit:
        raise PerceptronError(
            "`watch` needs a terminal that can redraw; over SSH, add -t. `next` shows each update here."
        )
    from perceptron_repl.shell.player import Player

    run, is_new = workspace.run_for(settings)
    if run.is_settled(run.state):  # nothing lies ahead, so it plays from the start
        run.seek(0)
    if is_new:
        workspace.console.write("\n".join(new_run_line(workspace.console.screen, run)))
    Player(workspace.console, run).play()
    return Result(lambda: outcome_fields(run.outcome), lambda screen: ending(screen, workspace, run))


@command(
    "log",
    "any part of the log",
    whole("first", "FROM", "the first step to show"),
    whole("last", "TO", "the last (where the run stands)"),
    examples=("log", "log 1 10"),
)
def show_log(workspace: Workspace, first: int | None = None, last: int | None = None) -> Result:
    """Show any part of the run's log."""
    run = workspace.run
    end = run.state.step
    if first is None:
        excerpt = logs.steps_since(run, 0, abridge=True)
    elif 1 <= first <= (last := end if last is None else min(last, end)):
        excerpt = Excerpt(run, ((first - 1, last),))
    else:
        raise PerceptronError(f"The run stands at step {end:,}. Give FROM and then TO, from 1 up to that.")
    return Result(
        lambda: {"steps": end, "log": log_entries(excerpt)},
        lambda screen: logs.table(screen, excerpt) if end else ["The run has taken no step yet."],
    )
