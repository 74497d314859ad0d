"""Text, trees and sparse rows, beside scikit-learn and fastText."""

from functools import partial

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_score

from benchmarks.measure import duration, heading, mixed_table, noisy, race, row, write_csv
from benchmarks.whole_process import call, compare, megabytes, ours, script, show
from perceptron_repl import PerceptronCV
from perceptron_repl.learn import fitting
from perceptron_repl.tables import catalog


def messages(path, rows, seed, classes=2, words=50_000):
    """Write messages of about 25 made-up words, as common or rare as real ones, that hint at their class."""
    random = np.random.default_rng([seed, rows])
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    spelled = ["".join(random.choice(letters, 2 + int(np.log(rank + 1) * 0.6))) for rank in range(words)]
    sizes, labels = random.integers(5, 45, rows), random.integers(classes, size=rows)
    ranks = (words ** random.random(sizes.sum())).astype(int) - 1
    is_telling = random.random(len(ranks)) < 0.15
    ranks = np.where(is_telling, ranks - ranks % classes + labels.repeat(sizes), ranks) % words
    texts = np.split(np.array(spelled, object)[ranks], sizes.cumsum()[:-1])
    lines = (f"{' '.join(text).capitalize()}.\tc{label}\n" for text, label in zip(texts, labels, strict=True))
    path.write_text("message\tlabel\n" + "".join(lines))
    return path


def wide_libsvm(path, seed, rows=20_000, features=50_000, filled=75):
    random = np.random.default_rng(seed)
    truth = random.normal(size=features + 1)
    with path.open("w") as file:
        for _ in range(rows):
            indexes, values = (
                np.sort(random.choice(features, filled, replace=False)) + 1,
                random.random(filled),
            )
            cells = " ".join(f"{index}:{value:.4f}" for index, value in zip(indexes, values, strict=True))
            file.write(f"{1 if truth[indexes] @ values > 0 else -1} {cells}\n")
    return path


def curved(rows, seed):
    x, y = noisy(rows, 25, seed)
    return x, y * np.where(x[:, 0] ** 2 < 2, 1, -1)


def boost(x, y):
    learner = HistGradientBoostingClassifier(l2_regularization=1)
    return cross_val_score(learner, x, y), learner.fit(x, y)


def alone(work, command):
    row(work, duration(race(partial(call, command), rounds=1)[0]), f"{megabytes(command)} MB")


def run(seed, folder):
    heading("Work; beside", "Ours", "Theirs", "Ratio")
    many, out = messages(folder / "many.tsv", 150_000, seed), folder / "out.csv"
    mine = ours(f"load {many}", "fit", f"predict {many} --out {out} --force")
    compare(
        "150,000 messages: load, `fit`, `predict`; scikit-learn with pairs", mine, script("tfidf", many), 2
    )
    compare("The same; fastText with pairs", mine, script("fast_text", many), 2)
    x, y = curved(60_000, seed)
    times = race(partial(PerceptronCV("trees").fit, x, y), partial(boost, x, y), rounds=2)
    show("`--kernel trees`, 60,000 x 25; cross-validating and fitting boosting", *times)
    data = catalog.load(str(mixed_table(folder / "wide.csv", 15_000, seed, sizes=(2, 5000))))
    row(
        "`fit` with a category of 5,000 values",
        duration(race(partial(fitting.fit, data, "linear", False, seed))[0]),
        "",
        "",
    )

    print()
    heading("From start to exit", "Time", "Peak memory")
    alone(
        "LIBSVM, 20,000 x 50,000, 75 cells a row: load, `fit`",
        ours(f"load {wide_libsvm(folder / 'wide.svm', seed)}", "fit"),
    )
    call(ours(f"load {messages(folder / 'few.tsv', 10_000, seed, 77, 3000)}", "fit", f"save {folder}/m.json"))
    alone("A saved text model of 77 classes: one query", [*ours('"ab cd ef"'), str(folder / "m.json")])
    for rows in (150_000, 1_500_000):
        alone(f"{rows:,} messages: load, `fit`", ours(f"load {messages(many, rows, seed)}", "fit"))
    for rows in (100_000, 1_000_000):
        alone(
            f"{rows:,} x 25: load, `fit --kernel trees`",
            ours(f"load {write_csv(out, *curved(rows, seed))}", "fit --kernel trees"),
        )
