import numpy as np
import pytest
from picture import Picture

from perceptron_repl.view.plot.curves import histogram
from perceptron_repl.view.text import Screen


def test_curves_keep_updates_apart_from_wrong_rows(shell):
    shell.json("load li-hang", "train --order cyclic --rate 1")
    wrong, updates = shell.text("plot errors").split("updates made")
    for text, first, last in ((wrong, 2, 0), (updates, 0, 7)):
        picture = Picture(text)
        curve = picture.in_data_units(sorted(picture.dots().tolist()))
        assert curve[0, 1] == pytest.approx(first, abs=0.8)
        assert np.abs(curve[curve[:, 0] == curve[-1, 0], 1] - last).min() < 0.8


def test_each_weight_ends_in_its_number(shell):
    text = shell.text("load li-hang", "train --order cyclic --rate 1", "plot weights")
    picture = Picture(text)
    assert "3 bias" in text
    assert [picture.in_data_units(picture.find(tag))[0, 1].round() for tag in "123"] == [1, 1, -3]
    assert " of setosa" in shell.text("load iris", "train 200 --seed 1", "plot weights")


@pytest.mark.parametrize(
    ("values", "bars"),
    [
        ([3, 3, 5], [["3", "2"], ["4", "0"], ["5", "1"]]),
        ([1] * 99 + [5000], [["1", "99"], ["2-5000", "1"]]),
        ([0.1, 0.1, 0.102], [["10-10.1%", "2"], ["10.1-10.2%", "0"], ["10.2-10.3%", "1"]]),
    ],
)
def test_a_histogram_counts_every_run(values, bars):
    assert [line.split()[:2] for line in histogram(Screen(), np.array(values), "name")[1:]] == bars
