"""Views of other than two features."""

import numpy as np
import pytest
from conftest import write
from picture import Picture

from perceptron_repl.view.plot.layout import lay_out
from perceptron_repl.view.plot.scene import Scene


def clouds(classes, features):
    chance = np.random.default_rng(classes)
    rows = np.arange(20 * classes) % classes
    x = (4 * chance.normal(size=(classes, features)))[rows] + chance.normal(size=(len(rows), features))
    lines = (f"{','.join(map(str, point.round(2)))},kind{row}\n" for point, row in zip(x, rows, strict=True))
    return write(
        "clouds.csv", "".join(f"f{place}," for place in range(features)) + "label\n" + "".join(lines)
    )


@pytest.mark.parametrize(
    "source",
    ["load penguins --positive Gentoo", "generate line --dims 1 --seed 3", "generate line --dims 9 --seed 3"],
)
def test_two_classes_lie_on_their_true_sides(shell, source):
    picture = Picture(shell.text(source, "train --scale --seed 1", "plot"))
    (boundary,) = set(picture.dots()[:, 0])
    sign = np.sign(picture.find("●")[0, 0] - boundary)
    assert (sign * (picture.find("●")[:, 0] - boundary) > -0.3).all()
    assert (sign * (picture.find("x")[:, 0] - boundary) < 0.3).all()


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(("classes", "features"), [(3, 5), (4, 3), (10, 12), (100, 6)])
def test_rows_lie_in_their_predicted_region_or_the_plot_says_why_not(shell, classes, features, kernel):
    assert shell.text(f"load {clouds(classes, features)}", f"train --epochs 3 --seed 1 --kernel {kernel}")
    data, model = shell.workspace.data, shell.workspace.outcome.model
    figure = lay_out(Scene(data, model))
    agreeing = np.mean(figure.regions.field(*figure.rows.places).argmax(axis=1) == model.predict(data.x))
    assert agreeing >= (0.9 if classes > 3 and "hold all other" in " ".join(figure.notes) else 1)


def test_before_training_the_classes_are_apart(shell):
    picture = Picture(shell.text("load iris", "plot"))
    setosa, versicolor, virginica = (picture.find(shape)[:, 0] for shape in "x●▲")
    assert setosa.min() > versicolor.max() or setosa.max() < versicolor.min()
    assert abs(versicolor.mean() - virginica.mean()) > 2 * versicolor.std()


def test_two_chosen_features_say_what_is_held_fixed(shell):
    text = shell.text("load iris", "train --seed 1", "plot petal_length 4")
    assert "sepal_length = 5.843, sepal_width = 3.057" in text and "petal_width" in text
