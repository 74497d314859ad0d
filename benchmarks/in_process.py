"""The Python API beside scikit-learn and mlpack, all warm."""

import os
import statistics
import warnings
from functools import partial

import mlpack
import numpy as np
import plotext
from sklearn.linear_model import Perceptron as Peer
from sklearn.model_selection import KFold
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from benchmarks.measure import duration, heading, noisy, noisy_classes, race, row, timed
from perceptron_repl import Perceptron, PerceptronCV
from perceptron_repl.data.dataset import Recipe
from perceptron_repl.data.generate import generate
from perceptron_repl.learn import fitting
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.settings import Settings
from perceptron_repl.tables import catalog
from perceptron_repl.view.plot.page import plot_lines
from perceptron_repl.view.plot.scene import Scene
from perceptron_repl.view.text import Screen

SHAPES = [  # rows, features, epochs
    (100, 2, 1000),
    (10_000, 2, 100),
    (1_000_000, 2, 20),
    (5_000, 10, 100),
    (100_000, 20, 20),
    (1_000, 60, 100),
    (20_000, 100, 20),
    (1_000, 784, 10),  # so few rows are separable even with flips, and more epochs could finish
    (10_000, 784, 20),
]
SONAR_EPOCHS, SONAR_UPDATES = 275_226, 2_729_231
CLASS_SHAPES = [  # rows, features, classes, epochs
    (10_000, 2, 3, 20),
    (10_000, 2, 26, 10),
    (20_000, 4, 3, 20),
    (20_000, 16, 26, 10),
    (10_000, 50, 7, 10),
    (10_000, 200, 26, 5),
    (10_000, 784, 3, 5),
    (10_000, 784, 10, 5),
    (5_000, 784, 26, 5),
]

warnings.simplefilter("ignore")  # scikit-learn remarks on not converging


def peer(epochs, shuffle):
    return Peer(max_iter=epochs, tol=None, shuffle=shuffle)


def shapes(seed, listed):
    heading("Rows x features, epochs", "Cyclic", "Faster peer", "Ratio", "Shuffled: ratio", "Random: ratio")
    ratios = []
    for rows, features, epochs in listed:
        x, y = noisy(rows, features, seed)
        ours = [Perceptron(order=order, rate=1, epochs=epochs) for order in ("cyclic", "shuffled", "random")]
        peers = [peer(epochs, False), peer(epochs, True)]
        by_mlpack = partial(
            mlpack.perceptron, training=x, labels=(y > 0).astype(np.uint64), max_iterations=epochs
        )
        cyclic, shuffled, random, theirs, theirs_shuffled, mlpacks = race(
            *(partial(model.fit, x, y) for model in ours + peers), by_mlpack
        )
        assert all(model.n_steps_ == rows * epochs for model in ours), "a run stopped early"
        np.testing.assert_allclose(ours[0].coef_, peers[0].coef_, rtol=1e-9, atol=1e-9)
        np.testing.assert_allclose(ours[0].intercept_, peers[0].intercept_)
        best, name = min((theirs, "scikit-learn"), (mlpacks, "mlpack"))
        ratios.append((best / cyclic, theirs_shuffled / shuffled, theirs_shuffled / random))
        shown = (f"{ratio:.1f}x" for ratio in ratios[-1])
        row(f"{rows:,} x {features}, {epochs}", duration(cyclic), f"{duration(best)}, {name}", *shown)
    row(
        "Geometric mean",
        "",
        "",
        *(f"{statistics.geometric_mean(each):.1f}x" for each in zip(*ratios, strict=True)),
    )


def fresh_shapes(seed, folder):
    """Drawn from the seed, so that nothing can have been tuned to them."""
    random = np.random.default_rng(seed)
    widths = np.geomspace(2, 900, 9) * random.uniform(1, 1.6, 9)
    cells = 10 ** random.uniform(4.5, 6.7, 9)
    sizes = [
        (int(max(cell / width, 8 * width)), int(width)) for cell, width in zip(cells, widths, strict=True)
    ]
    shapes(seed, [(rows, width, max(10, 1_000_000 // (rows * (width + 8) // 8))) for rows, width in sizes])


def many_classes(seed, folder):
    heading("Rows x features, classes, epochs", "Ours", "Faster peer", "Ratio")
    for rows, features, classes, epochs in CLASS_SHAPES:
        x, y = noisy_classes(rows, features, classes, seed)
        ours = Perceptron(order="cyclic", rate=1, epochs=epochs)
        by_mlpack = partial(mlpack.perceptron, training=x, labels=y.astype(np.uint64), max_iterations=epochs)
        mine, theirs, mlpacks = race(
            partial(ours.fit, x, y), partial(peer(epochs, False).fit, x, y), by_mlpack, rounds=3
        )
        assert ours.n_steps_ == rows * epochs, "the run stopped early"
        best, name = min((theirs, "scikit-learn"), (mlpacks, "mlpack"))
        row(
            f"{rows:,} x {features}, {classes}, {epochs}",
            duration(mine),
            f"{duration(best)}, {name}",
            f"{best / mine:.1f}x",
        )


def cross_validated(seed, folder):
    """Each peer makes five folds and a final fit, of as many epochs as ours."""

    def by_scikit_learn(x, y, new):
        return peer(20, True).fit(x, y).predict(new)

    def by_mlpack(x, y, new):
        return mlpack.perceptron(training=x, labels=y.astype(np.uint64), test=new, max_iterations=20)

    def six_fits(fit, x, y):
        return [fit(x[kept], y[kept], x[left]) for kept, left in KFold().split(x)], fit(x, y, x[:1])

    heading("Rows x features, classes", "`PerceptronCV`", "Faster peer", "Ratio")
    for rows, features, classes in (
        (2000, 10, 2),
        (20_000, 30, 2),
        (80_000, 10, 2),
        (5000, 300, 2),
        (20_000, 10, 3),
        (20_000, 50, 7),
        (20_000, 16, 26),
    ):
        x, y = noisy_classes(rows, features, classes, seed)
        peers = (partial(six_fits, fit, x, y) for fit in (by_scikit_learn, by_mlpack))
        mine, *theirs = race(partial(PerceptronCV().fit, x, y), *peers, rounds=2)
        best, name = min(zip(theirs, ("scikit-learn", "mlpack"), strict=True))
        row(
            f"{rows:,} x {features}, {classes}",
            duration(mine),
            f"{duration(best)}, {name}",
            f"{best / mine:.1f}x",
        )


def curves(seed, folder):
    """As `fit --kernel rbf` trains, on a wavy boundary with 5% of the labels flipped."""
    heading("Rows x features", "Ours", "`SVC`", "Ratio", "Test accuracy", "`SVC`'s", "Rows that updated")
    for rows, features in ((2000, 2), (2000, 10), (5000, 30), (9000, 2), (9000, 10), (9000, 100)):
        x, flipped = noisy(rows + 2000, features, seed)
        x, y = scale(x), flipped * np.where(x[:, 0] ** 2 < 2, 1, -1)
        settings, goal = fitting.recipe(generate(Recipe(seed, points=rows)), "rbf")
        models = Perceptron(**settings.changed(), **goal._asdict()), SVC()
        mine, theirs = race(*(partial(model.fit, x[:rows], y[:rows]) for model in models), rounds=3)
        accuracies = (f"{model.score(x[rows:], y[rows:]):.1%}" for model in models)
        updated = np.count_nonzero(models[0]._outcome.alpha)
        row(
            f"{rows:,} x {features}",
            duration(mine),
            duration(theirs),
            f"{theirs / mine:.1f}x",
            *accuracies,
            f"{updated:,}",
        )


def sonar():
    """The data is not ours to ship: set SONAR to a copy of UCI's sonar.all-data."""
    if "SONAR" not in os.environ:
        row("Sonar until separated", "skipped: set SONAR", "", "")
        return
    data = catalog.load(os.environ["SONAR"])
    ours, theirs = Perceptron(order="cyclic", rate=1, epochs=300_000), peer(SONAR_EPOCHS, False)
    mine, peers = race(
        partial(ours.fit, data.x, data.targets), partial(theirs.fit, data.x, data.targets), rounds=1
    )
    assert (ours.n_updates_, ours.separated_) == (SONAR_UPDATES, True)
    row("Sonar until separated; scikit-learn", duration(mine), duration(peers), f"{peers / mine:.1f}x")


def plotting(seed):
    run = Run(generate(Recipe(seed, points=1_000_000, noise=0.05)), Settings())
    run.seek(1000)

    def by_plotext():
        figure = plotext.figure
        figure.clear()
        figure.plot_size(80, 20)
        figure.draw(figure.signal(*run.data.x[:100_000].T.tolist())).build().string()

    mine, peers = race(lambda: plot_lines(Screen(), Scene(run.data, run.model), 20), by_plotext, rounds=3)
    row(
        "Plotting a million points; plotext given 100,000",
        duration(mine),
        duration(peers),
        f"{peers / mine:.0f}x",
    )


def going_back(seed):
    run = Run(generate(Recipe(seed, noise=0.05)), Settings())
    run.seek(100_000_000)
    times = [timed(partial(run.seek, updates=run.state.updates - back)) for back in (1, 1, 10**5, 10**6, 1)]
    row("`back` after 100 million steps, slowest of 5", duration(max(times)), "", "")


def run(seed, folder):
    shapes(seed, SHAPES)
    print()
    heading("Work; beside", "Ours", "Theirs", "Ratio")
    sonar()
    plotting(seed)
    going_back(seed)
