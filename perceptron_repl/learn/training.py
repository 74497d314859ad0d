"""How far a run goes."""

from typing import NamedTuple

from perceptron_repl import progress
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.run import ENDLESS, Run, loop_for, step_cost
from perceptron_repl.learn.settings import Settings

MAX_STEPS = 10**10
DEFAULT_EPOCHS = 1000


class Goal(NamedTuple):
    """How much more to train. With nothing set: until separated, within a limit."""

    steps: int | None = None
    epochs: int | None = None
    updates: int | None = None

    def typed(self) -> list[str]:
        return [f"--{name} {value}" for name, value in self._asdict().items() if value is not None]


def check_steps(steps: int) -> int:
    if steps > MAX_STEPS:
        raise PerceptronError(f"That is past the limit of {MAX_STEPS:,} steps or updates. Ask for fewer.")
    return steps


def averaging_steps(rows: int) -> int:
    """Return the steps of 20 epochs. A few rows need more, and on very many the average settles sooner."""
    return max(min(20, max(2, 2_000_000 // rows)) * rows, 2000)


def train(run: Run, goal: Goal) -> None:
    began, rows = run.state, len(run.data)
    if goal.steps is not None:
        if goal.epochs is not None or goal.updates is not None:
            raise PerceptronError(
                "A number of steps cannot go with --epochs or --updates. Give one or the other."
            )
        run.seek(began.step + check_steps(goal.steps))
        return

    averaging = run.settings.keep == "average"
    usual = averaging_steps(rows) if averaging else DEFAULT_EPOCHS * rows
    steps = usual if goal.epochs is None else check_steps(goal.epochs * rows)
    if goal.updates is None and averaging:
        run.seek(began.step + steps)
        return
    updates = ENDLESS if goal.updates is None else began.updates + check_steps(goal.updates)
    limit = MAX_STEPS if goal.epochs is None and goal.updates is not None else steps
    run.seek(began.step + limit, updates, until_settled=True)

    ended = run.state
    if ended.step > max(began.step, ended.last_update) and run.is_settled(ended):
        # The steps since the last update changed nothing, so the run ends there.
        run.rewind_to(max(began.step, ended.last_update))
    if averaging and run.state.updates < updates:  # none is coming, but the average still gains from steps
        run.seek(max(run.state.step, began.step + steps))


def threads_for(data: Dataset, settings: Settings, steps: int) -> int:
    """Get ready for runs of so many steps in all, and return how many threads should share them."""
    loop = loop_for(settings)
    loop.expect(steps * step_cost(data, settings))
    # Interpreted loops would only take turns, and each kernel's inner products may take 800 MB.
    return min(progress.cores(), 2 if settings.has_kernel else 8) if loop.is_compiled else 1


def next_updates(run: Run, count: int) -> None:
    """Move on by `count` updates, or by as many as are left."""
    began = run.state
    run.seek(updates=began.updates + check_steps(count), until_settled=True)
    run.rewind_to(max(began.step, run.state.last_update))


def updates_to_end(run: Run, most_steps: int) -> int | None:
    """Return how many updates the run makes in all, if it makes its last within so many steps."""
    end = run.state_at(max(most_steps, run.state.step), until_settled=True)
    return end.updates if run.is_settled(end) else None
