from pathlib import Path

import numpy as np
import pytest
from picture import Picture

from perceptron_repl.view.plot import curves
from perceptron_repl.view.text import Screen


def heights(figure):
    """Return the points of each whole curve."""
    return [(each.xs.tolist(), each.ys.tolist()) for each in figure.strokes if len(each.xs) > 1]


@pytest.mark.parametrize("keep", ["last", "pocket", "average"])
def test_the_curves_are_those_of_runs_stopped_at_each_epoch(shell, keep):
    settings = f"--order shuffled --seed 1 --keep {keep}"
    shell.json("generate moons --noise 0.1 --seed 1", "test 0.5 --seed 1")
    stopped = [shell.json(f"train --epochs {epoch} {settings}") for epoch in range(1, 7)]
    run, epochs = shell.workspace.run, [1, 2, 3, 4, 5, 6]
    expected = [(epochs, [2 * each[field] for each in stopped]) for field in ("wrong", "test_wrong")]
    assert heights(curves.errors(run))[:2] == expected
    made = np.diff([0, *(each["updates"] for each in stopped)]).tolist()
    assert heights(curves.updates(run)) == [(epochs, made)]
    table = shell.json("log epochs")["epochs"]
    assert [each["test_wrong"] for each in table] == [each["test_wrong"] for each in stopped]
    assert heights(curves.norm(run)) == [
        (epochs, pytest.approx([np.hypot(*each["weights"]) for each in table]))
    ]


def test_a_short_run_is_drawn_from_its_start(shell):
    picture = Picture(shell.text("load li-hang", "train 10 --order cyclic --rate 1", "plot errors"))
    curve = picture.in_data_units(sorted(picture.dots().tolist()))
    assert curve[0] == pytest.approx([0, 67], abs=3) and curve[-1, 0] == pytest.approx(10 / 3, abs=0.1)


def test_curves_are_told_apart_without_colour(shell):
    shell.json("load iris", "test 0.3 --seed 1", "train --epochs 9 --seed 1")
    text = shell.text("plot errors")
    assert "1 training  2 test" in text and "error (%)" in text and "epoch" in text
    assert all(len(Picture(text).find(number)) == 4 for number in "12")
    shell.json("export plot a.svg")
    figure = Path("a.svg").read_text("utf-8")
    assert all(figure.count(f'bold">{number}<') == 5 for number in "12") and "dasharray" in figure


def test_text_has_curves_but_no_picture(shell):
    shell.json("clear", 'add "good fun" +1', 'add "not good" -1', "next")
    assert "too many terms to draw" in shell.error("plot")
    assert "too many terms to draw" in shell.error("export plot a.svg")
    assert "training error" in shell.text("plot errors")


def test_each_weight_ends_in_its_number(shell):
    text = shell.text("load li-hang", "train --order cyclic --rate 1", "plot weights")
    picture = Picture(text)
    assert "3 bias" in text
    assert [picture.in_data_units([max(picture.find(tag).tolist())])[0, 1].round() for tag in "123"] == [
        1,
        1,
        -3,
    ]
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
    histogram = curves.Histogram.of("name", np.array(values), is_whole=values[0] >= 1)
    assert [line.split()[:2] for line in histogram.lines(Screen())[1:]] == bars
    assert [bar.ys.max() for bar in histogram.figure().strokes] == [int(count) for _, count in bars]
