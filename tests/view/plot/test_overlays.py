"""What is drawn over the rows and the boundary: the update, other lines, and the proofs of `check`."""

import numpy as np
import pytest
from picture import Picture, direction, use_screen

from perceptron_repl.view.plot.palette import (
    BOUNDARY,
    KEPT,
    OLD_BOUNDARY,
    OLD_WEIGHTS,
    TARGET,
    UPDATE,
    WEIGHTS,
)


def dots_of(picture, pen):
    return (picture.blocks if pen.solid else picture.dots)(bytes(pen.colour.rgb).hex())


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
    assert first.in_data_units(first.find("[") + np.array([2, 0])).round().tolist() == [[3, 3]]
    assert "Before, w was 0" in texts[0]
    assert set(last.in_data_units(dots_of(last, BOUNDARY)).sum(axis=1).round()) == {3}
    assert np.median(last.in_data_units(dots_of(last, OLD_BOUNDARY)).sum(axis=1)) == pytest.approx(1, abs=0.1)


def test_features_of_unlike_size_get_no_arrows(shell):
    shell.typed([((1, 1000), "+1"), ((2, -3000), "-1")])
    assert not len(Picture(shell.text("next --seed 1")).find("w"))


def distances(points, plane):
    return (points @ plane[:2] + plane[2]) / np.hypot(*plane[:2])


@pytest.mark.parametrize("keep", ["pocket", "average"])
def test_the_kept_line_stands_beside_the_current_one(shell, monkeypatch, keep):
    use_screen(monkeypatch, 120, 40, colour=True, true_colour=True)
    shell.json("generate line --points 40 --noise 0.1 --seed 3", f"next 29 --keep {keep} --seed 1")
    text, kept = shell.text("next"), np.array([*(fields := shell.json("model"))["weights"], fields["bias"]])
    picture = Picture(text)
    off = np.abs(distances(picture.in_data_units(dots_of(picture, KEPT)), kept))
    assert keep in text.split("┌")[0] and len(off) > 30 and off.max() < 0.06
    assert np.abs(distances(picture.in_data_units(dots_of(picture, BOUNDARY)), kept)).max() > 0.2


@pytest.mark.parametrize("seed", range(4))
def test_the_hidden_target_parts_the_classes(shell, monkeypatch, seed):
    use_screen(monkeypatch, 120, 40, colour=True, true_colour=True)
    picture = Picture(shell.text(f"generate line --points 60 --seed {seed}", "next --seed 1"))
    data, line = shell.workspace.data, picture.in_data_units(dots_of(picture, TARGET))
    middle = line.mean(axis=0)
    sides = (data.x - middle) @ np.linalg.svd(line - middle)[2][1]
    is_clear = np.abs(sides) > 0.03
    assert len(set(zip(sides[is_clear] > 0, data.targets[is_clear], strict=True))) == 2
    assert "target" not in shell.text("generate blobs --seed 1", "next --seed 1")


def test_the_margin_is_a_band(shell, monkeypatch):
    use_screen(monkeypatch, 120, 40, colour=True)
    picture = Picture(shell.text("load li-hang", "train 0 --start 2,2,-8 --margin 1.5"))
    papers = {
        place: cell.bg for place, cell in picture.cells.items() if cell.data == " " and cell.fg != "ffffff"
    }
    scores = picture.in_data_units(list(papers)) @ (2, 2) - 8
    is_white = np.array(list(papers.values())) == "ffffff"
    assert is_white.sum() > 100 and (is_white == (np.abs(scores) < 1.5)).all()


def test_a_kernel_shows_the_rows_that_it_leans_on(shell):
    shell.typed([((0, 0), "+1"), ((4, 4), "-1"), ((4, 5), "-1"), ((5, 0), "+1")])
    picture = Picture(shell.text("next 2 --kernel rbf --order cyclic"))
    assert picture.in_data_units(picture.find("(") + np.array([1, 0])).round().tolist() == [[0, 0]]
    assert picture.in_data_units(picture.find("[") + np.array([1, 0])).round().tolist() == [[4, 4]]


def test_next_does_not_leave_three_points_huddled_in_a_wide_frame(shell):
    picture = Picture(shell.text("load li-hang", "next --order cyclic"))
    assert (np.ptp(picture.find("●x○X"), axis=0) > 0.3 * np.array(picture.size)).all()


def test_the_corridor_touches_the_nearest_rows(shell, monkeypatch):
    use_screen(monkeypatch, 120, 40, colour=True)
    picture = Picture(shell.text("load li-hang", "check"))
    assert set(picture.in_data_units(picture.dots()).sum(axis=1).round()) == {2, 6}
    assert set(picture.in_data_units(picture.blocks()).sum(axis=1).round()) == {4}
    inside = picture.in_data_units([place for place, cell in picture.cells.items() if cell.bg == "ffffff"])
    assert np.abs(inside.sum(axis=1) - 4).max() < 2 + 1e-6
    assert sorted(picture.in_data_units(picture.find("[")).round().tolist()) == [[1, 1], [3, 3]]


def test_the_hulls_of_xor_are_its_diagonals(shell):
    picture = Picture(shell.text("load xor", "check"))
    xs, ys = picture.in_data_units(picture.dots()).T
    rising, falling = np.abs(xs - ys) < 0.05, np.abs(xs + ys - 1) < 0.05
    assert (rising | falling).all() and np.ptp(xs[rising]) > 0.9 and np.ptp(xs[falling]) > 0.9
