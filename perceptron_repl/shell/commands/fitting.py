"""`fit`: a good model of real data, and how far to trust it."""

from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.learn import audit, fitting
from perceptron_repl.learn.evaluate import guessing
from perceptron_repl.shell.command import Parameter, Result, choice, command
from perceptron_repl.shell.commands.results import SETTING, outcome_fields
from perceptron_repl.shell.workspace import Workspace
from perceptron_repl.view import fit_report, verdicts
from perceptron_repl.view.plot.page import plot_above
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import Screen


@command(
    "fit",
    "a good model of real data",
    Parameter("--balance", "", "count every class the same, however rare"),
    choice(
        "--kernel",
        "KERNEL",
        "linear (default); rbf, poly or trees for a curve; auto takes the best of linear, rbf and trees",
        fitting.KERNELS,
    ),
    SETTING["seed"],
    examples=("fit", "fit --balance", "fit --kernel auto"),
)
def fit(
    workspace: Workspace, seed: int | None = None, kernel: str = "linear", balance: bool = False
) -> Result:
    """Train a good model with probabilities, and say how well it does on rows left out of training."""
    data = workspace.data
    done = fitting.fit(data, kernel, balance, seed_or_fresh(seed))
    run, held_out, leaks = done.run, done.held_out, audit.leaky_features(data)
    run.settings = run.settings._replace(seed=seed)
    line = " ".join(["train", *done.goal.typed(), run.settings._replace(seed=run.seed).typed()])
    notes = fit_report.notes(done, kernel, leaks, audit.outliers(data))
    figures = [*fit_report.figures(done), *verdicts.error_rates(run.outcome)]
    workspace.take(run)

    def text(screen: Screen) -> list[str]:
        lines = screen.wrap(*figures, *notes, f"To repeat its weights: `{line}`")
        is_flat = len(data.schema.features) == len(data.schema.encoder.dense) <= 2
        return (
            [*lines, *plot_above(screen, Scene(data, run.model), lines)[: -len(lines)]] if is_flat else lines
        )

    extra = {
        "cv_accuracy": held_out and held_out.accuracy,
        "recall": held_out and held_out.recall,
        "precision": held_out and held_out.precision,
        "auc": held_out and held_out.auc,
        "baseline": guessing(data).baseline,
        "kernel": run.settings.kernel,
        "giveaways": leaks,
        "notes": notes,
        "line": line,
    }
    return Result(lambda: outcome_fields(run.outcome) | extra, text)
