"""Reads rendered plots back, as an eye would."""

import random
import re

import numpy as np
import pytest

from perceptron_repl.view.text import width

DOTS = [
    (0, 3),
    (0, 2),
    (0, 1),
    (1, 3),
    (1, 2),
    (1, 1),
    (0, 0),
    (1, 0),
]  # a braille character's bits: across, up


class Picture:
    """Positions are in character cells, with y upwards."""

    def __init__(self, text):
        lines = text.splitlines()
        top, bottom = (next(n for n, line in enumerate(lines) if corner in line) for corner in "┌└")
        left = lines[top].index("┌") + 1
        self.rows = [line[left:-1] for line in lines[bottom - 1 : top : -1]]
        self.size = len(self.rows[0]), len(self.rows)
        marks = [found.start() - left + 0.5 for found in re.finditer("┬", lines[bottom])]
        self.x_ticks = list(zip(marks, map(float, lines[bottom + 1].split()), strict=True))
        labelled = enumerate(lines[bottom - 1 : top : -1])
        self.y_ticks = [(row + 0.5, float(line[: left - 1])) for row, line in labelled if "┤" in line]

    def find(self, glyph):
        cells = [
            (x + 0.5, y + 0.5)
            for y, row in enumerate(self.rows)
            for x, cell in enumerate(row)
            if cell == glyph
        ]
        return np.reshape(cells, (-1, 2))

    @property
    def line(self):
        cells = [(x, y, ord(cell) - 0x2800) for y, row in enumerate(self.rows) for x, cell in enumerate(row)]
        return np.array(
            [
                (x + (across + 0.5) / 2, y + (up + 0.5) / 4)
                for x, y, bits in cells
                for bit, (across, up) in enumerate(DOTS)
                if 0 < bits < 256 and bits >> bit & 1
            ]
        )

    def in_data_units(self, places):
        axes = (np.polyfit(*zip(*ticks, strict=True), 1) for ticks in (self.x_ticks, self.y_ticks))
        return np.column_stack(
            [np.polyval(axis, values) for axis, values in zip(axes, places.T, strict=True)]
        )

    def side_of(self, places):
        """Signed distances from the straight line that best fits the drawn one."""
        centre = self.line.mean(axis=0)
        return (places - centre) @ np.linalg.svd(self.line - centre)[2][1]


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
@pytest.mark.parametrize("seed", range(25))
def test_each_point_is_on_its_predicted_side(shell, monkeypatch, seed, size):
    monkeypatch.setenv("COLUMNS", str(size[0]))
    monkeypatch.setenv("LINES", str(size[1]))
    chance = random.Random(seed)
    weights = [chance.choice([-1, 1]) * chance.randint(1, 20) for _ in range(2)]
    shell.json(f"generate line --points 25 --seed {seed}", f"train 0 --start {weights[0]},{weights[1]},0.3")
    shell.typed((point, "+1" if point @ weights + 0.3 > 0 else "-1") for point in shell.workspace.data.x)
    text = shell.text(f"train 0 --start {weights[0]},{weights[1]},0.3", "plot")
    assert len(text.splitlines()) == size[1] - 2 and max(map(width, text.splitlines()[:-1])) == size[0] - 1

    picture = Picture(text)
    positive, negative, shade = (picture.side_of(picture.find(glyph)) for glyph in "●x·")
    sign = np.sign(shade[0])
    assert len(positive) + len(negative) > 20
    assert (shade * sign > 0).all() and (positive * sign > -0.05).all() and (negative * sign < 0.05).all()
    assert np.sign(np.cov(picture.line.T)[0, 1]) == np.sign(-weights[0] / weights[1])
    assert (picture.in_data_units(picture.find("●")) @ weights).mean() > 0


def test_the_line_runs_edge_to_edge_through_its_intercepts(shell):
    picture = Picture(shell.text("load li-hang", "train --order cyclic --rate 1"))
    line = picture.in_data_units(picture.line)
    assert np.abs(line.sum(axis=1) - 3).max() < 0.2
    assert all(np.abs(line - point).sum(axis=1).min() < 0.25 for point in ((0, 3), (3, 0)))
    assert picture.line[:, 0].min() < 1 or picture.line[:, 1].max() > picture.size[1] - 1
    assert picture.line[:, 1].min() < 0.3


@pytest.mark.parametrize(
    ("start", "says", "has_line"),
    [
        ("1,0,-2.5", "vertical, at x1 = 2.5", True),
        ("0,2,-8", "horizontal, at x2 = 4", True),
        ("1,1e-90,-2.5", "boundary", True),
        ("1,1,1e100", "off the plot, all of which is on the +1 side", False),
        ("0,0,-1", "No line", False),
    ],
)
def test_unusual_lines_are_explained(shell, start, says, has_line):
    text = shell.text(f"train 0 --start {start}")
    assert says in text and bool(len(Picture(text).line)) == has_line


def test_nothing_hides_a_wrong_point(shell):
    shell.typed([((0, 0), "a"), ((5, 5), "a"), *[((5, 5), "b")] * 9])
    picture = Picture(shell.text("train 0 --start 1,1,-5", "5,5", "plot"))
    assert picture.in_data_units(picture.find("!")).round().tolist() == [[5, 5]]
    picture = Picture(shell.text("1,2", "plot"))
    assert picture.in_data_units(picture.find("?")).round().tolist() == [[1, 2]]
    assert "far off the plot" in shell.text("1e50,2", "plot")


@pytest.mark.parametrize(
    "source",
    ["load iris", "load penguins --positive Gentoo", "generate line --dims 1", "generate line --dims 9"],
)
def test_other_dimensions_keep_points_on_their_true_side(shell, source):
    picture = Picture(
        shell.text(f"{source}{' --seed 3' * source.startswith('gen')}", "train --scale --seed 1", "plot")
    )
    (boundary,) = set(picture.line[:, 0])
    sign = np.sign(picture.find("●")[0, 0] - boundary)
    assert (sign * (picture.find("●")[:, 0] - boundary) > 0).all()
    assert (sign * (picture.find("x")[:, 0] - boundary) < 0).all()


def test_two_chosen_features_say_what_is_held_fixed(shell):
    text = shell.text("load iris", "train --seed 1", "plot petal_length 4")
    assert "sepal_length = 5.843, sepal_width = 3.057" in text and text.startswith("petal_width")


def test_a_kernel_draws_a_closed_curve(shell):
    picture = Picture(shell.text("generate circles --seed 1", "train --kernel rbf --seed 1"))
    curve = picture.in_data_units(picture.line)
    assert (np.abs(np.hypot(*curve.T) - 0.75) < 0.4).all()
    assert len({(x > 0, y > 0) for x, y in curve}) == 4


def test_next_shows_both_lines_on_axes_that_hold_still(shell):
    texts = [
        shell.text("load li-hang", "next --order cyclic --rate 1"),
        *(shell.text("next") for _ in range(6)),
    ]
    pictures = list(map(Picture, texts))
    assert len({(tuple(each.x_ticks), tuple(each.y_ticks)) for each in pictures}) == 1
    assert pictures[0].in_data_units(pictures[0].find("@")).round().tolist() == [[3, 3]]
    assert "Before, w was 0" in texts[0]
    sums = pictures[6].in_data_units(pictures[6].line).sum(axis=1)
    assert set(sums.round()) == {1, 3}


def test_curves_keep_updates_apart_from_wrong_rows(shell):
    shell.json("load li-hang", "train --order cyclic --rate 1")
    wrong, updates = shell.text("plot errors").split("updates made")
    for text, first, last in ((wrong, 2, 0), (updates, 0, 7)):
        picture = Picture(text)
        curve = picture.in_data_units(picture.line[np.argsort(picture.line[:, 0])])
        assert curve[0, 1] == pytest.approx(first, abs=0.8)
        assert np.abs(curve[curve[:, 0] == curve[-1, 0], 1] - last).min() < 0.8
    assert "3 bias" in shell.text("plot weights")
