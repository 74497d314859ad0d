"""What `check` draws."""

import numpy as np
from picture import Picture, use_screen


def test_the_corridor_touches_the_nearest_rows(shell, monkeypatch):
    use_screen(monkeypatch, 120, 40, colour=True)
    picture = Picture(shell.text("load li-hang", "check"))
    assert set(picture.in_data_units(picture.dots()).sum(axis=1).round()) == {2, 4, 6}
    inside = picture.in_data_units([place for place, cell in picture.cells.items() if cell.bg == "ffffff"])
    assert np.abs(inside.sum(axis=1) - 4).max() < 2 + 1e-6
    assert sorted(picture.in_data_units(picture.find("[")).round().tolist()) == [[1, 1], [3, 3]]


def test_the_hulls_of_xor_are_its_diagonals(shell):
    picture = Picture(shell.text("load xor", "check"))
    xs, ys = picture.in_data_units(picture.dots()).T
    rising, falling = np.abs(xs - ys) < 0.05, np.abs(xs + ys - 1) < 0.05
    assert (rising | falling).all() and np.ptp(xs[rising]) > 0.9 and np.ptp(xs[falling]) > 0.9
