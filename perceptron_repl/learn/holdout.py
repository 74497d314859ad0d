"""Setting test rows aside, so that nothing is learned from them, and putting them back."""

from dataclasses import replace

import numpy as np

from perceptron_repl.data.arrays import Floats, Ints, Mask
from perceptron_repl.data.dataset import Dataset, dataset_like
from perceptron_repl.data.encoder import Values
from perceptron_repl.data.randomness import FOLDS, Rng
from perceptron_repl.errors import PerceptronError
from perceptron_repl.learn.folds import is_in_time_order, related_rows
from perceptron_repl.wording import counted


def set_aside(data: Dataset, share: float, seed: int) -> Dataset:
    """Return the training rows, with this share of each class as their `test`."""
    originals, copies = related_rows(data)
    if is_in_time_order(data):  # a row's neighbours would give its class away
        priority = np.arange(len(data), 0.0, -1)
        notes = ["The rows are in time order, so the test rows are the last of each class."]
    else:
        priority = Rng(seed, FOLDS).uniform(len(data))
        notes = [f"The test rows were drawn from each class with seed {seed}."]
    if data.ids is not None:
        notes.append("Rows that share an id stayed on one side.")
    if copies:
        notes.append(f"Found {counted(copies, 'copied row')}; copies stayed on one side.")
    is_test = _choose(data.codes, originals, priority, share)
    if not is_test.any():
        raise PerceptronError(
            f"That leaves no test row among {counted(len(data), 'row')}. Use a larger share or more rows."
        )
    kept, taken = np.flatnonzero(~is_test), np.flatnonzero(is_test)
    private = int(np.count_nonzero(kept < data.private))
    training = data.refitted(
        data.schema, data.values.take(kept), data.codes[kept], private=private, ids=data.ids_of(kept)
    )
    details = {
        "notes": tuple(notes),
        "private": data.private - private,
        "taken_from": taken,
        "ids": data.ids_of(taken),
    }
    test = dataset_like(data.name, training.schema, data.values.take(taken), data.codes[taken], **details)
    return replace(training, test=test, recipe=data.recipe)


def _choose(codes: Ints, originals: Ints, priority: Floats, share: float) -> Mask:
    """Mark the test rows. A row's copies go with it, and each class keeps a row to train on."""
    sizes, is_chosen = np.bincount(originals, minlength=len(codes)), np.zeros(len(codes), bool)
    for code in np.flatnonzero(np.bincount(codes)):
        rows = np.flatnonzero((codes == code) & (sizes > 0))
        rows = rows[priority[rows].argsort()]
        midpoints = sizes[rows].cumsum() - sizes[rows] / 2
        is_chosen[rows[:-1]] = midpoints[:-1] <= share * sizes[rows].sum()
    return is_chosen[originals]


def put_back(data: Dataset) -> Dataset:
    """Return the data without test rows. Those that were set aside go back to their places."""
    test, encoder = data.test, data.schema.encoder
    if test is None:
        return data
    training = replace(data, test=None)
    if test.taken_from is None:
        return training
    rows_before = (test.taken_from - np.arange(len(test))).clip(0, len(data))  # some may have been removed
    order = np.insert(np.arange(len(data)), rows_before, len(data) + np.arange(len(test)))
    columns = zip(encoder.sparse.values(), data.values.others, test.values.others, strict=True)
    others = tuple(kind.column_of([*kind.cells(own), *kind.cells(taken)]) for kind, own, taken in columns)
    values = Values(np.vstack([data.values.numbers, test.values.numbers]), others).take(order)
    codes = np.append(data.codes, test.codes)[order]
    ids = None if data.ids is None or test.ids is None else np.append(data.ids, test.ids)[order]
    whole = training.refitted(data.schema, values, codes, private=data.private + test.private, ids=ids)
    return replace(whole, recipe=data.recipe)
