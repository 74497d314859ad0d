"""What is drawn inside the frame, read back from the rendered text."""

import random

import numpy as np
import pytest
from picture import Picture, use_screen

from perceptron_repl.view.plot.palette import looks

HUES = np.array([(255, 128, 0), (0, 100, 255), (0, 200, 60)])  # orange, blue and green: the first classes'
YELLOW = "ffff00", "ffee00"  # behind a wrong row
THREE = [
    ((x + 4 * (n == 1), y + 4 * (n == 2)), "abc"[n]) for n in range(3) for x, y in ((0, 0), (1, 1), (1, 0))
]


def class_of_tint(cell):
    def hue(rgb):
        centred = rgb - np.mean(rgb, axis=-1, keepdims=True)
        return centred / np.linalg.norm(centred, axis=-1, keepdims=True)

    return int((hue(HUES) @ hue(np.array(list(bytes.fromhex(cell.bg))))).argmax())


@pytest.mark.parametrize("true_colour", [False, True])
@pytest.mark.parametrize(
    "lines",
    [
        ["generate line --seed 1", "train 30 --seed 1"],
        ["generate line --seed 2", "next 3 --seed 1"],
        ["generate circles --seed 1", "train --kernel rbf --seed 1"],
        ["load xor", "train --kernel poly --seed 1"],
        ["clear", *(f"add {x},{y} {label}" for (x, y), label in THREE), "train --seed 1"],
    ],
)
def test_each_cell_is_tinted_as_its_predicted_class(shell, monkeypatch, lines, true_colour):
    use_screen(monkeypatch, 100, 40, colour=True, true_colour=true_colour)
    picture, model = Picture(shell.text(*lines)), shell.workspace.outcome.model
    cells = {
        place: cell for place, cell in picture.cells.items() if cell.fg != "ffffff" and cell.bg not in YELLOW
    }
    points = picture.in_data_units(list(cells))
    runner_up, best = np.sort(model.class_scores(points))[:, -2:].T
    tints, is_clear = np.array(list(map(class_of_tint, cells.values()))), best - runner_up > 1e-9
    assert len(cells) > 1500 and len(set(tints)) == len(model.schema.answers)
    assert (tints == model.predict(points))[is_clear].all()


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
@pytest.mark.parametrize("seed", range(10))
def test_each_point_is_on_its_predicted_side(shell, monkeypatch, seed, size):
    use_screen(monkeypatch, *size)
    chance = random.Random(seed)
    weights = [chance.choice([-1, 1]) * chance.randint(1, 20) for _ in range(2)]
    shell.json(f"generate line --points 25 --seed {seed}")
    shell.typed((point, "+1" if point @ weights + 0.3 > 0 else "-1") for point in shell.workspace.data.x)
    picture = Picture(shell.text(f"train 0 --start {weights[0]},{weights[1]},0.3", "plot"))
    positive, negative, shade = (
        picture.in_data_units(picture.find(glyph)) @ weights + 0.3 for glyph in "●x·"
    )
    assert len(positive) + len(negative) > 20 and len(shade)
    assert (positive > -1e-9).all() and (shade > -1e-9).all() and (negative < 1e-9).all()


def test_the_line_runs_edge_to_edge_through_its_intercepts(shell):
    picture = Picture(shell.text("load li-hang", "train --order cyclic --rate 1"))
    line = picture.in_data_units(picture.blocks())
    assert np.abs(line.sum(axis=1) - 3).max() < 0.1
    assert all(np.abs(line - point).sum(axis=1).min() < 0.1 for point in ((0, 3), (3, 0)))
    assert picture.blocks()[:, 0].min() < 1 or picture.blocks()[:, 1].max() > picture.size[1] - 1
    assert picture.blocks()[:, 1].min() < 0.3


def test_a_kernel_draws_a_closed_curve(shell):
    picture = Picture(shell.text("generate circles --seed 1", "train --kernel rbf --seed 1"))
    curve = picture.in_data_units(picture.blocks())
    assert (np.abs(np.hypot(*curve.T) - 0.75) < 0.4).all()
    assert len({(x > 0, y > 0) for x, y in curve}) == 4


def test_a_wrong_point_keeps_its_shape_and_nothing_hides_it(shell, monkeypatch):
    shell.typed([((0, 0), "a"), ((5, 5), "a"), *[((5, 5), "b")] * 9])
    picture = Picture(shell.text("train 0 --start 1,1,-5", "5,5", "plot"))
    assert picture.in_data_units(picture.find("X")).round().tolist() == [[5, 5]]
    use_screen(monkeypatch, colour=True)
    picture = Picture(shell.text("plot"))
    right, wrong = picture.find("x")
    assert picture.cells[*right].bg == picture.cells[*wrong].bg
    assert (picture.find("!") - wrong).tolist() == [[-2, 0], [2, 0]]


@pytest.mark.parametrize("line", ["plot", "next --seed 1", "train --seed 1", "check"])
def test_each_of_a_few_rows_is_a_solid_wide_mark(shell, monkeypatch, line):
    use_screen(monkeypatch, colour=True)
    picture = Picture(shell.text("load li-hang", line))
    assert len(picture.find("●x")) == 3
    for x, y in picture.find("●x"):
        papers = {picture.cells[x + side, y].bg for side in (-1, 0, 1)}
        assert papers == {"005fd7" if picture.cells[x, y].data == "●" else "d75f00"}


@pytest.mark.parametrize("degrees", range(5, 180, 17))
def test_the_boundary_is_unbroken(shell, degrees):
    shell.typed([((-9, -9), "-1"), ((9, 9), "+1")])
    weights = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    picture = Picture(shell.text(f"train 0 --start {weights[0]},{weights[1]},0.3"))
    apart = {(int(2 * x), int(2 * y)) for x, y in picture.blocks()}
    assert len(apart) > 25
    joined = [apart.pop()]
    for x, y in joined:
        neighbours = apart & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}
        apart -= neighbours
        joined += neighbours
    assert not apart


def test_faint_axes_pass_through_the_origin(shell):
    picture = Picture(shell.text("generate line --points 4 --seed 1", "plot"))
    across, upright = (picture.in_data_units(picture.find(glyph)) for glyph in "┈┊")
    assert len(across) > 50 and np.abs(across[:, 1]).max() < 1e-9
    assert len(upright) > 10 and np.abs(upright[:, 0]).max() < 1e-9


def test_the_query_is_marked_or_said_to_be_far_off(shell):
    picture = Picture(shell.text("train --seed 1", "10,2", "plot"))
    assert picture.in_data_units(picture.find("?")).round().tolist() == [[10, 2]]
    assert "far off the plot" in shell.text("1e50,2", "plot")


def test_a_noisy_crowd_keeps_its_shape_and_its_line(shell):
    text = shell.text("generate line --points 50000 --noise 0.05 --seed 1", "fit --seed 1", "plot")
    picture = Picture(text)
    assert "In this crowd" in text and len(picture.blocks()) > 50
    assert len(picture.find("●x")) > 10 * len(picture.find("○X"))


def test_without_colour_each_of_many_regions_is_named(shell):
    shell.typed(THREE)
    picture = Picture(shell.text("train --seed 1"))
    tags = picture.find("<") + np.array([1, 0])
    predicted = shell.workspace.outcome.model.predict(picture.in_data_units(tags))
    assert {(picture.cells[x, y].data, answer) for (x, y), answer in zip(tags, predicted, strict=True)} == {
        ("x", 0),
        ("●", 1),
        ("▲", 2),
    }


def test_a_hundred_classes_have_shapes_of_their_own():
    every = looks(tuple(f"class {place}" for place in range(100)), in_colour=False, in_ascii=False)
    assert len({shape for look in every for shape in (look.shape, look.wrong_shape)}) == 200
