"""`fit`: a good model of real data, and how far to trust it."""

from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.learn import fitting, training
from perceptron_repl.learn.run import Run
from perceptron_repl.shell.command import Parameter, Result, choice, command
from perceptron_repl.shell.commands.parameters import SETTING
from perceptron_repl.shell.commands.results import outcome_fields
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import fit_report, verdicts
from perceptron_repl.view.closing import plot_above
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import Screen


@command(
    "fit",
    "a good model of real data",
    Parameter("--balance", "", "count every class the same, however rare"),
    choice(
        "--kernel",
        "KERNEL",
        "linear (default); rbf or poly for a curve; auto takes linear or rbf, whichever does better",
        ("linear", "rbf", "poly", "auto"),
    ),
    SETTING["seed"],
    examples=("fit", "fit --balance", "fit --kernel auto"),
)
def fit(
    workspace: Workspace, seed: int | None = None, kernel: str = "linear", balance: bool = False
) -> Result:
    """Train scaled, shuffled and averaged, and give the cross-validated accuracy and recall."""
    data, chosen = workspace.data, seed_or_fresh(seed)
    best, *others = fitting.candidates(data, kernel, balance, chosen)
    run = Run(data, best.settings._replace(seed=seed), chosen)
    training.train(run, best.goal)
    outcome, leaks, held_out = run.outcome, fitting.giveaways(data), best.held_out
    line = " ".join(["train", *best.goal.typed(), outcome.settings.typed()])
    workspace.take(run)

    def text(screen: Screen) -> list[str]:
        lines = [
            *verdicts.verdict(screen, outcome),
            *fit_report.report(data, best, others, kernel),
            *fit_report.leaks(data, leaks),
            f"To repeat it: `{line}`",
        ]
        return plot_above(screen, Scene(data, outcome.model), screen.wrap(*lines))

    extra = {
        "cv_accuracy": held_out and held_out.accuracy,
        "recall": held_out and held_out.recall,
        "baseline": fitting.guessing(data).baseline,
        "kernel": best.settings.kernel,
        "giveaways": leaks,
        "line": line,
    }
    return Result(lambda: outcome_fields(outcome) | extra, text)
