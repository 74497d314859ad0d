"""The table of epochs."""

from collections.abc import Iterable

from perceptron_repl.data.numerals import number
from perceptron_repl.learn.history import Epoch
from perceptron_repl.learn.run import Run
from perceptron_repl.view.log import weight_names
from perceptron_repl.view.text import Screen

_MOST_WEIGHTS = 30


def table(screen: Screen, run: Run, epochs: Iterable[Epoch]) -> list[str]:
    """Each with the updates made in it, and the wrong rows and the weights at its end."""
    names = [] if run.settings.is_curved else weight_names(run.form.schema)
    names = names if len(names) <= _MOST_WEIGHTS else []
    rows, last = [["epoch", "updates", "wrong", *names]], 0
    for epoch, updates, wrong, model in epochs:
        if epoch > last + 1:
            rows.append(["..."] + [""] * (len(rows[0]) - 1))
        weights = model.planes.ravel().tolist() if names and model.planes is not None else ()
        rows.append(
            [str(epoch), str(updates), str(wrong), *(number(each, 6, model.in_fractions) for each in weights)]
        )
        last = epoch
    return screen.table(rows, keep_last=1)
