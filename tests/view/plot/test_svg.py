import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import write

SVG = "{http://www.w3.org/2000/svg}"


def exported(shell, *lines):
    shell.text(*lines, "export plot figure.svg --force")
    return ElementTree.parse("figure.svg").getroot()


def words(root):
    return [each.text for each in root.iter(SVG + "text")]


def encloses(path, places):
    """By counting the edges that a ray from each place crosses."""
    crossings, (xs, ys) = 0, places.T
    for loop in path.split("M")[1:]:
        corners = np.array([pair.split() for pair in loop.split("L")], float)
        for (x1, y1), (x2, y2) in zip(corners, np.roll(corners, 1, axis=0), strict=True):
            if y1 != y2:
                crossings += ((y1 > ys) != (y2 > ys)) & (xs < x1 + (ys - y1) * (x2 - x1) / (y2 - y1))
    return crossings % 2 == 1


@pytest.mark.parametrize(
    "lines",
    [
        ["train --seed 1"],
        ["generate circles --seed 1", "train --kernel rbf --seed 1"],
        ["clear", "add 2,0 a", "add 0,2 b", "add -1,-1 c", "add 3,1 a", "train --seed 1"],
    ],
)
def test_regions_are_those_that_the_model_predicts(shell, lines):
    root = exported(shell, *lines)
    ticks = [each for each in root.iter(SVG + "text") if re.fullmatch(r"-?[\d.]+", each.text)]
    across = [
        (float(each.get("x")), float(each.text)) for each in ticks if each.get("text-anchor") == "middle"
    ]
    up = [
        (float(each.get("y")) - 4.9, float(each.text)) for each in ticks if each.get("text-anchor") == "end"
    ]
    places = np.random.default_rng(1).uniform(0, (640, 420), (2000, 2))
    lines = (np.polyfit(*np.transpose(pairs), 1) for pairs in (across, up))
    points = np.column_stack([np.polyval(line, values) for line, values in zip(lines, places.T, strict=True)])
    predicted = shell.workspace.outcome.model.predict(points)
    regions = [each.get("d") for each in root.iter(SVG + "path") if each.get("class") == "region"]
    assert len(regions) == len(set(predicted))
    for answer, path in enumerate(regions):
        assert np.mean(encloses(path, places) == (predicted == answer)) > 0.997


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        (["load xor", "check"], "proof"),
        (["load li-hang", "check"], "widest corridor"),
        (["load li-hang", "next 2 --order cyclic"], "picked"),
        (["train --seed 1", "plot errors"], "training error (%)"),
        (["train --seed 1", "plot weights"], "bias"),
        (["load iris", "train --seed 1", "plot 3 4"], "petal_width"),
        (["load iris"], "setosa"),
    ],
)
def test_it_is_the_last_plot_shown(shell, lines, says):
    assert says in words(exported(shell, *lines))


def test_names_stay_text(shell):
    write("odd.csv", "<script>a</script>,b&c\uffff,label\n1,2,]]>\n3,1,</text><a>\n")
    root = exported(shell, "load odd.csv", "train --seed 1")
    assert {"<script>a</script>", "b&c\ufffd", "]]>", "</text><a>"} <= set(words(root))
    assert not {each.tag for each in root.iter()} & {SVG + "script", SVG + "a"}


def test_a_million_rows_make_a_small_file(shell):
    exported(shell, "generate line --points 1000000 --noise 0.1 --seed 1", "train 20 --seed 1")
    assert 20_000 < Path("figure.svg").stat().st_size < 300_000


def test_other_names_stay_text_and_no_file_is_replaced_unasked(shell):
    shell.text("train --seed 1", "export plot figure.txt", "export plot figure.SVG")
    assert "┌" in Path("figure.txt").read_text(encoding="utf-8")
    assert "--force" in shell.error("export plot figure.SVG") and ".svg" in shell.error("export plot a.png")
