"""`fit` beside scikit-learn and fastText, on the same splits of public tables and texts."""

import warnings

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import ShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

from benchmarks.measure import heading, public_sets, row
from benchmarks.peers.fast_text import fit_and_predict
from perceptron_repl.data.dataset import dataset_like
from perceptron_repl.data.query import texts
from perceptron_repl.learn import fitting
from perceptron_repl.learn.folds import first_copies


def splits(data, seed):
    """Yield 70/30 splits without copies. Small sets get more, as each is less sure."""
    distinct = np.flatnonzero(first_copies(data) == np.arange(len(data)))
    for parts in ShuffleSplit(10 if len(data) < 1500 else 3, test_size=0.3, random_state=seed).split(
        distinct
    ):
        first, second = (distinct[part] for part in parts)
        training = data.refitted(
            data.schema, data.values.take(first), data.codes[first], is_dated=False, ids=None
        )
        yield training, dataset_like("test", training.schema, data.values.take(second), data.codes[second])


def ours(training, test, kernel, seed):
    return fitting.fit(training, kernel, False, seed).run.model.answer(test.values).probabilities


def theirs(training, test, learner):
    coded = (
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        list(training.schema.encoder.categories),
    )
    pipeline = make_pipeline(make_column_transformer(coded, remainder=StandardScaler()), learner)
    probabilities = np.full((len(test), len(test.schema.answers)), 1e-9)
    found = pipeline.fit(training.x, training.targets).predict_proba(test.x)
    probabilities[:, pipeline.classes_] = found
    return probabilities / probabilities.sum(axis=1, keepdims=True)


def figures(probabilities, truth):
    """Return the accuracy and the AUC in per cent, and the log loss."""
    classes = range(probabilities.shape[1])
    auc = 100 * roc_auc_score(truth, probabilities[:, 1]) if len(classes) == 2 else np.nan
    return (
        100 * np.mean(probabilities.argmax(axis=1) == truth),
        auc,
        log_loss(truth, probabilities, labels=classes),
    )


def tables(seed, folder):
    warnings.simplefilter("ignore")  # scikit-learn remarks on not converging
    names = "`fit`", "Logistic", "`fit --kernel auto`", "Boosting"
    heading("Table: accuracy, AUC, log loss", *names)
    means, sureness = [], [[], []]
    for name, data in public_sets("TABLES"):
        found = []
        for number, (training, test) in enumerate(splits(data, seed)):
            answers = [
                ours(training, test, "linear", seed + number),
                theirs(training, test, LogisticRegression()),
                ours(training, test, "auto", seed + number),
                theirs(training, test, HistGradientBoostingClassifier(l2_regularization=1)),
            ]
            found.append([figures(each, test.targets) for each in answers])
            for pairs, each in zip(sureness, answers[::2], strict=True):
                pairs += zip(each.max(axis=1), each.argmax(axis=1) == test.targets, strict=True)
        means.append(np.mean(found, axis=0))
        row(name, *("{:.1f}, {:.1f}, {:.3f}".format(*each).replace("nan", "-") for each in means[-1]))
    row("Mean", *("{:.2f}, {:.2f}, {:.3f}".format(*each) for each in np.nanmean(means, axis=0)))
    print()
    heading("Answers given as this sure", *(f"Right, of {name}" for name in names[::2]))
    for low, high in ((0.55, 0.65), (0.65, 0.75), (0.75, 0.85), (0.85, 0.95), (0.95, 1)):
        bands = ([right for sure, right in pairs if low <= sure < high] for pairs in sureness)
        row(f"{low:.0%} to {high:.0%}", *(f"{np.mean(band):.1%} of {len(band):,}" for band in bands))


def sentences(data):
    encoder = data.schema.encoder
    return list(
        map(" ".join, zip(*(encoder.column(data.values, at).texts for at in texts(encoder)), strict=True))
    )


def text(seed, folder):
    heading("Set: accuracy", "`fit`", "`TfidfVectorizer` with `LinearSVC`", "fastText")
    means = []
    for name, data in public_sets("TEXTS"):
        found = []
        for number, (training, test) in enumerate(splits(data, seed)):
            peer = make_pipeline(TfidfVectorizer(), LinearSVC()).fit(sentences(training), training.targets)
            answers = [
                ours(training, test, "linear", seed + number).argmax(axis=1),
                peer.predict(sentences(test)),
                np.array(
                    fit_and_predict(sentences(training), training.targets, sentences(test), folder), int
                ),
            ]
            found.append([100 * np.mean(each == test.targets) for each in answers])
        means.append(np.mean(found, axis=0))
        row(name, *(f"{each:.1f}" for each in means[-1]))
    row("Mean", *(f"{each:.1f}" for each in np.mean(means, axis=0)))
