import pytest
from picture import use_screen

from perceptron_repl.view.text import width


@pytest.mark.parametrize("size", [(80, 24), (110, 24), (120, 36), (200, 50)])
@pytest.mark.parametrize("source", ["li-hang", "iris", "xor"])
def test_the_closing_screen_leaves_room_for_a_query(shell, monkeypatch, source, size):
    use_screen(monkeypatch, *size, colour=True)
    lines = shell.text(f"load {source}", "train --epochs 9 --order cyclic --log none").splitlines()[1:]
    assert len(lines) == size[1] - 4 and max(map(width, lines)) <= size[0]
    assert (
        any("┐" in line and "The last updates" in line for line in lines) or size[0] < 110 or source == "iris"
    )
    assert any("The last updates" in line for line in lines) == (size[0] >= 110)


def test_the_weights_stand_under_the_plot(shell):
    text = shell.text("load li-hang", "train --order cyclic --rate 1")
    assert text.index("└") < text.index("w = (1, 1), b = -3") < text.index("Separated")
