"""How far a run goes, and the good default for real data."""

from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.randomness import FOLDS, Dice
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.run import ENDLESS, Run
from perceptron_repl.learn.settings import Settings

MAX_STEPS = 10**10
DEFAULT_EPOCHS = 1000
FIT = Settings(order="shuffled", keep="average", scale=True)
FOLD_COUNT = 5


class Goal(NamedTuple):
    """How much more to train. With nothing set: until separated, within a limit."""

    steps: int | None = None
    epochs: int | None = None
    updates: int | None = None


def check_steps(steps: int) -> int:
    if steps > MAX_STEPS:
        raise PerceptronError(f"That is past the limit of {MAX_STEPS:,} steps or updates. Ask for fewer.")
    return steps


def averaging_steps(rows: int) -> int:
    return max(20 * rows, 2000)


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


def next_updates(run: Run, count: int) -> None:
    """Move on by `count` updates, or by as many as are left."""
    began = run.state
    run.seek(updates=began.updates + check_steps(count), until_settled=True)
    run.rewind_to(max(began.step, run.state.last_update))


def cross_validate(data: Dataset, settings: Settings, seed: int) -> float | None:
    """The share of rows predicted rightly by models that did not see them, if there are enough."""
    folds = min(FOLD_COUNT, int(np.count_nonzero(data.y > 0)), int(np.count_nonzero(data.y < 0)))
    if folds < 2:
        return None
    # Shuffled within each side and dealt out in turn, so every fold has its share of both.
    fold_of = np.empty(len(data), np.int8)
    chance = Dice(seed, FOLDS).uniform(len(data)) + (data.y > 0)
    fold_of[progress.wait_for("Dealing folds", chance.argsort)] = np.arange(len(data)) % folds
    wrong = 0
    for fold in progress.each("Cross-validating", range(folds)):
        run = Run(data.subset(np.flatnonzero(fold_of != fold)), settings._replace(seed=seed))
        train(run, Goal())
        wrong += run.model.judge(data.subset(np.flatnonzero(fold_of == fold))).wrong
    return 1 - wrong / len(data)
