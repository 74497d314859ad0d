import re

import pytest
from picture import Picture, use_screen

from perceptron_repl.view.plot.page import preview
from perceptron_repl.view.text import Screen, width


@pytest.mark.parametrize("size", [(80, 24), (110, 24), (120, 36), (200, 50)])
@pytest.mark.parametrize("source", ["li-hang", "iris", "xor"])
def test_the_closing_screen_leaves_room_for_a_query(shell, monkeypatch, source, size):
    use_screen(monkeypatch, *size, colour=True)
    lines = shell.text(f"load {source}", "train --epochs 9 --order cyclic --log none").splitlines()[1:]
    assert len(lines) == size[1] - 4 and max(map(width, lines)) <= size[0]


@pytest.mark.parametrize("columns", [80, 110, 200])
def test_each_update_is_printed_once(shell, monkeypatch, columns):
    use_screen(monkeypatch, columns, 36)
    text = shell.text("load li-hang", "train --order cyclic --rate 1")
    assert text.count("w1") == 1 and len(re.findall(r"\b15 +3 ", text)) == 1


def test_a_preview_shows_two_features_under_their_summary(shell):
    shell.json("load li-hang")
    lines = preview(Screen(), shell.workspace.data, ["Loaded"])
    assert lines[0] == "Loaded" and len(lines) <= 22 and len(Picture("\n".join(lines)).find("●x")) == 3
    assert preview(Screen(height=8), shell.workspace.data, ["Loaded"]) == ["Loaded"]
    shell.json("load iris")
    assert preview(Screen(), shell.workspace.data, ["Loaded"]) == ["Loaded"]


def test_the_weights_stand_under_the_plot(shell):
    text = shell.text("load li-hang", "train --order cyclic --rate 1")
    assert text.index("└") < text.index("w = (1, 1), b = -3") < text.index("Separated")
