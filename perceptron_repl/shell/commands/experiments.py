"""Commands for experiments: `test`, `compare` and `trials`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_repl.data import numerals, strings
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.numerals import number
from perceptron_repl.data.randomness import seed_or_fresh
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn import holdout
from perceptron_repl.learn.settings import KERNEL_OF, Settings, settings_from
from perceptron_repl.learn.training import Goal
from perceptron_repl.learn.trials import (
    TEST_POINTS,
    Statistics,
    Variant,
    draws_fresh_sets,
    mean_curve,
    measured,
    run_trials,
    statistics,
)
from perceptron_repl.shell.command import FILES, Parameter, Result, command, one_of, whole
from perceptron_repl.shell.commands.loading import READING, change, check_source, data_fields
from perceptron_repl.shell.commands.results import LIMITS, SETTING, SETTINGS
from perceptron_repl.shell.workspace import Work, Workspace
from perceptron_repl.tables import catalog
from perceptron_repl.view import reports
from perceptron_repl.view.plot import curves
from perceptron_repl.view.plot.page import plot_above
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import Screen
from perceptron_repl.wording import counted

COMPARABLE = SETTING | {limit.name.removeprefix("--"): limit for limit in LIMITS}
_WHY_RATES_AGREE = "From zeros, the rate only scales w. It matters with --start random or --margin."


@command(
    "test",
    "set test rows aside",
    Parameter(
        "source",
        "SHARE|FILE|none",
        "the share of each class to set aside, a file of labelled rows, or none to put things back",
        offers=("none",),
        also_offers=FILES,
        required=True,
        takes_rest=True,
    ),
    whole("--seed", "N", "the same seed sets the same rows aside"),
    *READING,
    examples=("test 0.3", "test 0.3 --seed 1", "test test.csv", "test none"),
)
def set_test_rows(workspace: Workspace, source: str, seed: int | None = None, **reading: str) -> Result:
    """Choose test rows, from which nothing is learned. From then on, verdicts, tables and curves give the
    test error beside the training error."""
    data, share = holdout.put_back(workspace.data), _share(source)
    is_none = source.lower() == "none"
    if seed is not None and share is None:
        raise PerceptronError("--seed goes only with a share, as in `test 0.3 --seed 1`.")
    if reading and (is_none or share):
        raise PerceptronError(f"--{next(iter(reading))} says how to read a file. Name one, or leave it out.")
    if is_none:
        if workspace.data.test:
            return change(workspace, Work(data), "No test rows now")
        return Result(lambda: data_fields(workspace.now), lambda screen: ["There are no test rows."])
    if len(data.schema.classes) < 2:
        raise PerceptronError("A test needs rows of two classes. `add` one of the other class first.")
    if share:
        data = holdout.set_aside(data, share, seed_or_fresh(seed))
    else:
        check_source(workspace, source)
        data = replace(data, test=catalog.load_like(source, data.schema, "test FILE", **reading))
    return change(workspace, Work(data), "To train on", "`train` now gives the test error too.")


def _share(text: str) -> float | None:
    """Read a share such as 0.3, 1/3 or 30%. Anything that is no number is taken for a name."""
    try:
        share = numerals.parse_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except PerceptronError:
        return None
    if not 0 < share < 1:
        raise PerceptronError("The share must be above 0 and below 1. For 30% of the rows, type `test 0.3`.")
    return share


@command(
    "compare",
    "try a setting's values",
    Parameter(
        "setting",
        "SETTING",
        "any of `help settings`, or epochs or updates",
        lambda text: one_of(COMPARABLE)(text.lstrip("-")),
        offers=tuple(COMPARABLE),
        required=True,
    ),
    Parameter("values", "V1 V2 ...", "its values; for a flag, off and on", required=True, is_list=True),
    *LIMITS,
    whole("--runs", "N", "show means and standard errors of N runs, on seeds that all values share"),
    *SETTINGS,
    examples=(
        "compare margin 0 1 10 --epochs 20",
        "compare keep last average --epochs 20 --runs 10",
        "compare scale off on",
    ),
)
def compare(
    workspace: Workspace, setting: str, values: list[str], runs: int | None = None, **given: Any
) -> Result:
    """Train with each value of one setting, and show a table and the error curves. With no other setting
    on the line, the rest are the current run's, as is its limit. That run is left alone."""
    if setting in given:
        raise PerceptronError(f"{setting} is what is compared, so leave --{setting} out.")
    data, run, values = workspace.data, workspace.now.run, _distinct_values(setting, values)
    goal = Goal(None, given.pop("epochs", None), given.pop("updates", None))
    if run and not given:
        goal = goal if any(goal) else workspace.now.goal
        given = run.settings._replace(seed=run.seed if run.settings.is_random else None).changed()
        given |= {"form": None} if run.settings.has_kernel else {}  # which the kernel only implied
    given["seed"] = seed_or_fresh(given.get("seed"))
    variants = [_variant(given, goal, setting, value) for value in values]
    results = dict(zip(values, run_trials(data, variants, runs, with_curves=True), strict=True))

    is_fresh = runs is not None and draws_fresh_sets(data)
    named_curves = {f"{setting} {value}": mean_curve(trials) for value, trials in results.items()}
    figure = curves.compared("test error" if data.test or is_fresh else "training error", named_curves)
    scene = workspace.show(Scene(data, curves=(figure,)))
    workspace.table = reports.Table(f"{setting} compared", lambda: reports.comparison_rows(setting, results))

    def text(screen: Screen) -> list[str]:
        shared = Settings(**{name: value for name, value in given.items() if name != setting})
        is_random = is_fresh or any(each.settings.is_random for each in variants)
        options = _options(shared, goal, is_random and setting != "seed")
        lead = f"Means of {counted(runs, 'run')}{_fresh_sets(is_fresh)}" if runs else "One run each"
        heading = screen.wrap(f"{lead}, with {options or 'the defaults'}:")
        table = reports.comparison_lines(screen, setting, results)
        is_idle = setting == "rate" and not (shared.start or shared.margin)
        return plot_above(screen, scene, screen.wrap(_WHY_RATES_AGREE) if is_idle else [], heading + table)

    return Result(
        lambda: {
            "setting": setting,
            "seed": given["seed"],
            "results": [{"value": value, **reports.means(trials)} for value, trials in results.items()],
        },
        text,
    )


def _distinct_values(setting: str, words: list[str]) -> list[str]:
    if setting not in ("order", "start"):  # whose values hold commas
        words = " ".join(words).replace(", ", " ").split()
        words = words[0].split(",") if len(words) == 1 else words
    if not 2 <= len(set(words)) == len(words) <= curves.MOST_CURVES:
        raise PerceptronError(
            f"`compare` takes from 2 to {curves.MOST_CURVES} different values, as in `compare rate 0.1 1`."
        )
    return words


def _variant(given: dict[str, Any], goal: Goal, setting: str, text: str) -> Variant:
    """Return the settings and the goal with one of them set to this value."""
    parameter = COMPARABLE[setting]
    try:
        if not parameter.shown:
            value: Any = one_of(("off", "on"))(text) == "on"
        else:
            is_none = text.lower() in ("none", "off") and setting in ("decay", "start")
            value = None if is_none else parameter.parse(text)
    except PerceptronError as error:
        raise PerceptronError(f"{setting}: {error}") from error
    if setting not in SETTING:
        return Variant(settings_from(**given), goal._replace(**{setting: value}))
    if setting == "kernel":  # each kernel takes only its own options
        given = {name: each for name, each in given.items() if KERNEL_OF.get(name, value) == value}
    return Variant(settings_from(**given | {setting: value}), goal)


def _options(settings: Settings, goal: Goal, with_seed: bool, *always: str) -> str:
    """Write the options that the runs share."""
    typed = settings._replace(seed=None).typed(*always)
    return " ".join(filter(None, [*goal.typed(), typed, f"--seed {settings.seed}" * with_seed]))


def _fresh_sets(is_fresh: bool) -> str:
    return f", each on a fresh set and {TEST_POINTS:,} test points" * is_fresh


@command(
    "trials",
    "statistics of many runs",
    whole("count", "N", "how many runs", required=True),
    *LIMITS,
    Parameter("--test", "FILE", "labelled rows to measure the test error on", also_offers=FILES),
    *READING,
    *SETTINGS,
    examples=("trials 100", "trials 100 --order random-mistake"),
)
def trials(
    workspace: Workspace,
    count: int,
    epochs: int | None = None,
    updates: int | None = None,
    test: str | None = None,
    **given: Any,
) -> Result:
    """Show the spread of the updates and the test error over many runs. The current run is left alone."""
    reading = {name: given.pop(name) for name in list(given) if name not in SETTING}
    data, settings, goal = workspace.data, workspace.settings(given), Goal(None, epochs, updates)
    is_fresh = draws_fresh_sets(data)
    if test is not None:
        if is_fresh:
            raise PerceptronError(
                "--test cannot go with generated data: each trial draws its own test points."
            )
        check_source(workspace, test)
        line = " ".join([f"trials {count}", *goal.typed(), settings.typed(), "--test", strings.quoted(test)])
        data = replace(data, test=catalog.load_like(test, data.schema, line, **reading))
    elif reading:
        raise PerceptronError(
            f"--{next(iter(reading))} says how to read `--test FILE`. Add that, or leave it out."
        )
    settings = settings._replace(seed=seed_or_fresh(settings.seed))
    (done,) = run_trials(data, [Variant(settings, goal)], count)
    made, errors = measured(done, "updates"), measured(done, "test_error")
    unseparated, longest = sum(not trial.separated for trial in done), int(made.argmax())
    replay = _replay_lines(data, settings._replace(seed=done[longest].seed), goal)

    # A measure that is the same in every run would be one bar.
    measures = [("updates", made, True), ("test error", errors, False)]
    varying = [each for each in measures if len(each[1]) and np.ptp(each[1])] or measures[:1]
    histograms = [curves.Histogram.of(*each) for each in varying]

    def bars(screen: Screen) -> list[str]:
        return [line for histogram in histograms for line in histogram.lines(screen)]

    workspace.show(Scene(data, curves=tuple(histogram.figure() for histogram in histograms)), bars)
    workspace.table = reports.Table("trials", lambda: reports.trial_rows(done))
    of_updates, of_errors = statistics(made), statistics(errors)

    def text(screen: Screen) -> Iterator[str]:
        is_random = is_fresh or settings.is_random
        options = _options(settings, Goal(), is_random, "order")
        yield from screen.wrap(f"{counted(count, 'trial')}{_fresh_sets(is_fresh)}: {options}")
        yield from bars(screen)
        yield from screen.wrap(
            _spread("Updates", of_updates),
            _spread("Test error", of_errors),
            f"{unseparated:,} of {counted(count, 'run')} hit the limit unseparated.",
            f"To replay trial {longest + 1}, the longest (a seed's last six digits are the trial):"
            if is_random
            else "Nothing is random in this order, so every trial was the same run:",
        )
        yield from (f"  {line}" for line in replay)

    return Result(
        lambda: {
            "trials": count,
            "updates": of_updates and of_updates._asdict(),
            "test_error": of_errors and of_errors._asdict(),
            "hit_limit": unseparated,
            "seed": settings.seed,
            "replay": replay,
        },
        text,
    )


def _spread(name: str, figures: Statistics | None) -> str:
    if figures is None:
        return f"{name}: to measure it, first type `test 0.3`, or add `--test FILE`."
    mean, median, stderr = number(figures.mean, 4), number(figures.median, 4), number(figures.stderr, 2)
    return f"{name}: mean {mean}, standard error {stderr}, median {median}."


def _replay_lines(data: Dataset, settings: Settings, goal: Goal) -> list[str]:
    """Return the lines to type that repeat the trial with this seed."""
    train = " ".join(["train", *goal.typed(), settings.typed()])
    if not (data.recipe and draws_fresh_sets(data)):
        return [train]
    recipe = data.recipe._replace(seed=settings.seed or 0)
    options = (
        f"--{name} {value}"
        for name, value in recipe._asdict().items()
        if name != "kind" and value != recipe._field_defaults.get(name)
    )
    return [" ".join(["generate", recipe.kind, *options]), train]
