"""Made-up datasets."""

import numpy as np
import pytest

from perceptron_repl.data.generate import KINDS


@pytest.mark.parametrize("kind", KINDS)
def test_generators_repeat_and_flip(shell, kind):
    def made(options):
        shell.json(f"generate {kind} --points 200 --dims 3 {options}")
        return shell.workspace.data

    clean, noisy = made("--seed 1"), made("--seed 1 --noise 0.1")
    assert clean.x.shape == (200, 3) and (clean.x == noisy.x).all() and (clean.x != made("--seed 2").x).any()
    assert (clean.targets != noisy.targets).sum() == 20


@pytest.mark.parametrize(
    "options", ["blobs --points 50000", "blobs --spread 9 --dims 1", "line --points 20000 --dims 3"]
)
def test_blobs_and_lines_are_separable_at_any_size(shell, options):
    assert shell.json(f"generate {options} --seed 1", "check")["separable"]


def test_blobs_lie_where_they_should(shell):
    shell.json("generate --points 20000 --seed 1")
    data = shell.workspace.data
    for side, centre in ((0, 2), (1, 6)):
        assert data.x[data.targets == side].mean(axis=0) == pytest.approx([centre] * 2, abs=0.03)
        assert data.x[data.targets == side].std(axis=0) == pytest.approx([0.8] * 2, abs=0.03)


@pytest.mark.parametrize("gap", [0.001, 0.3, -0.4])
def test_a_gap_parts_the_moons(shell, gap):
    separable = shell.json(f"generate moons --gap {gap} --points 4000 --seed 1", "check")["separable"]
    heights, upper = shell.workspace.data.x[:, 1], shell.workspace.data.targets == 0
    assert heights[upper].min() - heights[~upper].max() == pytest.approx(gap, abs=0.01)
    assert separable == (gap > 0)
    assert "only with `generate moons`" in shell.error("generate blobs --gap 1")


def test_half_rings_are_filled_evenly(shell):
    shell.json("generate moons --radius 10 --width 6 --gap 1 --points 8000 --seed 1")
    data = shell.workspace.data
    for ring in (data.x[data.targets == 0], [10, -1] - data.x[data.targets == 1]):
        distances = np.hypot(*ring.T)
        assert 6.999 < distances.min() < 7.1 and 12.9 < distances.max() < 13.001 and ring[:, 1].min() >= 0
        assert np.mean(distances < 10) == pytest.approx((10**2 - 7**2) / (13**2 - 7**2), abs=0.025)
    assert "at most twice" in shell.error("generate moons --radius 1 --width 3")
    assert "only with" in shell.error("generate blobs --radius 1")


def test_a_line_in_very_many_dimensions_parts_the_points(shell):
    assert min(shell.json("generate line --points 100 --dims 10000 --seed 1")["classes"].values()) > 30
