"""Views of other than two features."""

import tracemalloc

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
    (boundary,) = set(picture.blocks()[:, 0])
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


@pytest.mark.parametrize("source", ["iris", "breast-cancer", "penguins"])
def test_the_rows_hold_still_from_update_to_update(shell, source):
    shell.json(f"load {source}", "next --scale --seed 1")
    figures = [lay_out(shell.workspace.now.shown.scene) for _ in range(30) if shell.json("next")]
    for figure in figures:
        assert (figure.x, figure.y) == (figures[0].x, figures[0].y)
        assert np.array_equal(figure.rows.places, figures[0].rows.places)
    regions = figure.regions.field(*figure.rows.places).argmax(axis=1)
    predicted = shell.workspace.outcome.model.predict(shell.workspace.data.x)
    assert np.mean(regions == predicted) > 0.8 and "approximate" in figure.notes[0]


def test_a_category_of_many_values_takes_memory_in_step_with_its_rows(shell):
    rows = (f"{row % 7},shop{row % 3000},{'ab'[row % 2]}\n" for row in range(12_000))
    write("shops.csv", "size,shop,label\n" + "".join(rows))
    shell.json("load shops.csv --categories shop", "next --seed 1")
    data, model = shell.workspace.data, shell.workspace.outcome.model
    tracemalloc.start()
    figures = [lay_out(scene) for scene in (Scene(data), Scene(data, model), Scene(data, model, steady=True))]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert data.schema.encoder.width > 3000 and peak < 1000 * len(data)
    assert all(len(figure.rows.places[0]) == len(data) for figure in figures)


def test_a_corridor_among_categories_parts_the_classes(shell):
    write("mixed.csv", "colour,size,label\nred,1,a\nred,4,b\nblue,5,a\nblue,8,b\nred,0,a\nblue,9,b\n")
    shell.text("load mixed.csv", "check")
    across = lay_out(shell.workspace.now.shown.scene).rows.places[0]
    assert (across > 0).tolist() == [False, True] * 3
    assert np.abs(across).min() == pytest.approx(
        shell.workspace.now.shown.scene.corridor.half_width, rel=1e-4
    )


def test_text_is_not_drawn_and_plot_says_why(shell):
    write("reviews.csv", "review,label\ngreat value,good\nbroke at once,bad\n")
    assert "┌" not in shell.text("load reviews.csv --text review", "train --seed 1") + shell.text("back")
    assert "too many terms" in shell.error("plot") and "too many terms" in shell.error("export plot a.svg")
    assert "┌" in shell.text("plot errors")
