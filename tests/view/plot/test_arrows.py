"""The update, as `next` draws it."""

import numpy as np
import pytest
from picture import Picture, direction, use_screen

from perceptron_repl.view.plot.palette import BOUNDARY, OLD_WEIGHTS, UPDATE, WEIGHTS


def dots_of(picture, pen):
    return picture.dots(bytes(pen.colour.rgb).hex())


@pytest.mark.parametrize("seed", range(12))
def test_w_stands_at_right_angles_to_the_line(shell, monkeypatch, seed):
    use_screen(monkeypatch, 160, 60, colour=True, true_colour=True)
    shell.json(f"generate line --points 12 --seed {seed}")
    picture = Picture(
        shell.text(f"next --seed 1 --start 0.{seed % 5},-0.{seed % 3 + 1},0 --rate 0.05 --margin 9")
    )
    line, arrow = dots_of(picture, BOUNDARY), dots_of(picture, WEIGHTS)
    assert abs(direction(line) @ direction(arrow)) < np.sin(np.radians(4))
    label = picture.in_data_units(picture.find("w")[0]) - picture.in_data_units(arrow.mean(axis=0))
    assert label @ shell.workspace.outcome.model.planes[0, :2] > 0


def test_old_w_plus_the_update_gives_new_w(shell, monkeypatch):
    use_screen(monkeypatch, 160, 60, colour=True, true_colour=True)
    shell.typed([((3, -1), "+1"), ((-3, 4), "-1"), ((4, -4), "+1")])
    picture = Picture(shell.text("next --order cyclic --rate 1 --start 0,3,-100"))
    for pen, tail, tip in (
        (OLD_WEIGHTS, (0, 0), (0, 3)),
        (UPDATE, (0, 3), (3, 2)),
        (WEIGHTS, (0, 0), (3, 2)),
    ):
        dots = picture.in_data_units(dots_of(picture, pen))
        assert np.abs(dots.min(axis=0) - np.minimum(tail, tip)).max() < 0.5
        assert np.abs(dots.max(axis=0) - np.maximum(tail, tip)).max() < 0.5


def test_next_shows_both_lines_on_axes_that_hold_still(shell, monkeypatch):
    use_screen(monkeypatch, 100, 40, colour=True, true_colour=True)
    texts = [
        shell.text("load li-hang", "next --order cyclic --rate 1"),
        *(shell.text("next") for _ in range(6)),
    ]
    pictures = list(map(Picture, texts))
    assert len({(*each.x_marks, *each.y_marks, *each.y_labels) for each in pictures}) == 1
    first, last = pictures[0], pictures[-1]
    assert first.in_data_units(first.find("[") + np.array([1, 0])).round().tolist() == [[3, 3]]
    assert "Before, w was 0" in texts[0]
    assert set(last.in_data_units(dots_of(last, BOUNDARY)).sum(axis=1).round()) == {3}
    assert np.median(last.in_data_units(dots_of(last, OLD_WEIGHTS)).sum(axis=1)) == pytest.approx(1, abs=0.1)


def test_features_of_unlike_size_get_no_arrows(shell):
    shell.typed([((1, 1000), "+1"), ((2, -3000), "-1")])
    assert not len(Picture(shell.text("next --seed 1")).find("w"))
