"""`fit` beside scikit-learn's pipelines, on the same splits of public tables."""

import statistics
import warnings

import numpy as np
from perceptron_repl.learn.confusion import confusion
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from benchmarks.measure import heading, public_tables, row
from perceptron_repl.learn import fitting
from perceptron_repl.learn.run import Run
from perceptron_repl.learn.training import train
from perceptron_repl.tables import catalog

SPLITS = 10


def ours(training, test, kernel, seed):
    best = fitting.candidates(training, kernel, False, seed)[0]
    fitted = Run(training, best.settings, seed)
    train(fitted, best.goal)
    return confusion(fitted.model, test).accuracy


def theirs(training, test, learner):
    coded = (
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        list(training.schema.encoder.categories),
    )
    pipeline = make_pipeline(make_column_transformer(coded, remainder=StandardScaler()), learner)
    return pipeline.fit(training.x, training.targets).score(test.x, test.targets)


def accuracies(data, seed, splits=SPLITS):
    """Percent, for `fit`, logistic regression, `fit --kernel auto` and the SVC."""
    found = []
    for number, rows in enumerate(ShuffleSplit(splits, test_size=0.3, random_state=seed).split(data.x)):
        parts = [data.subset(each) for each in rows]
        found.append(
            [
                ours(*parts, "linear", seed + number),
                theirs(*parts, LogisticRegression()),
                ours(*parts, "auto", seed + number),
                theirs(*parts, SVC()),
            ]
        )
    return 100 * np.mean(found, axis=0)


def run(seed, folder):
    warnings.simplefilter("ignore")  # scikit-learn remarks on not converging
    heading("Table", "Rows", "Classes", "`fit`", "Logistic", "`fit --kernel auto`", "SVC")
    found = []
    for path in public_tables("*.arff"):
        data = catalog.load(str(path))
        found.append(accuracies(data, seed))
        row(
            path.stem, f"{len(data):,}", str(len(data.schema.classes)), *(f"{each:.1f}" for each in found[-1])
        )
    row("Mean", "", "", *(f"{statistics.mean(each):.1f}" for each in zip(*found, strict=True)))
