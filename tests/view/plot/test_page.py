"""The frame, its ticks, and the text around it."""

import random

import numpy as np
import pytest
from picture import Picture, use_screen

from perceptron_repl.view.text import width


@pytest.mark.parametrize("seed", range(30))
def test_ticks_are_evenly_spaced_and_true(shell, monkeypatch, seed):
    chance = random.Random(seed)
    size = chance.randint(60, 200), chance.randint(20, 60)
    use_screen(monkeypatch, *size)
    scales = [10 ** chance.uniform(-4, 6)] * 2 if seed % 2 else [10 ** chance.uniform(-4, 6) for _ in "xy"]
    points = np.array([[chance.uniform(low, low + 1) for _ in "xy"] for low in (-3, 1)]) * scales
    shell.typed(zip(points, "ab", strict=True))
    text = shell.text("next --seed 1" if seed % 2 else "plot")
    picture, lines = Picture(text), text.splitlines()[seed % 2 :]  # less the line that names the new run
    assert len(lines) == size[1] - 2 and max(map(width, lines)) <= size[0]
    for marks in (picture.x_marks, picture.y_marks):
        assert len(set(np.diff(marks))) == 1
    drawn = picture.in_data_units(sorted(picture.find("x●X○").tolist()))
    assert (np.abs(drawn - points) <= 1.5 * picture.scales[0]).all()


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
    assert says in text and bool(len(Picture(text).blocks())) == has_line


@pytest.mark.parametrize("line", ["plot", "next", "check", "plot errors", "plot weights"])
@pytest.mark.parametrize("source", ["li-hang", "xor", "iris"])
def test_ascii_is_ascii_at_any_size(shell, monkeypatch, source, line):
    shell.json(f"load {source}", "train 3 --seed 1")
    for size in ((20, 5), (80, 24)):
        use_screen(monkeypatch, *size, ascii=True)
        assert shell.text(line).isascii()
