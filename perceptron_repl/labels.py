"""From the labels that Python hands over to classes and codes."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_repl.data import classes as class_names
from perceptron_repl.data import strings
from perceptron_repl.data.arrays import Ints
from perceptron_repl.data.dataset import Schema
from perceptron_repl.data.limits import check_classes
from perceptron_repl.errors import PerceptronError
from perceptron_repl.wording import listing


def as_column(y: ArrayLike | None, rows: int) -> NDArray[Any]:
    if y is None:
        raise PerceptronError("Perceptron requires y to be passed, but the target y is None.")
    labels = np.asarray(y)
    if labels.shape not in ((rows,), (rows, 1)):
        raise PerceptronError(
            f"y must have one label for each of the {rows} rows, but its shape is {labels.shape}."
        )
    is_masked = isinstance(y, np.ndarray) and np.any(getattr(y, "mask", False))
    # In a list of words, NumPy would spell a NaN.
    if is_masked or (isinstance(y, list) and labels.dtype.kind == "U" and any(each != each for each in y)):
        raise PerceptronError("y has a missing label. Leave that row out.")
    return labels.reshape(rows)


def coded(y: ArrayLike | None, rows: int) -> tuple[NDArray[Any], Ints]:
    """Return the classes in the order of a model's answers, and each row's place among them."""
    labels = as_column(y, rows)
    try:
        # Two classes, the usual case, are found faster than by sorting all the labels.
        classes = np.sort(labels[[0, (labels != labels[0]).argmax()]])
        is_second = labels == classes[1]
        if not ((labels == classes[0]) ^ is_second).all():
            return _one_or_many(labels)
    except TypeError as error:
        raise PerceptronError("y has a missing label, or labels of mixed types.") from error
    _check_values(classes)
    return classes, is_second.view(np.int8)


def _one_or_many(labels: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    classes = np.unique(labels)
    _check_values(classes)
    if len(classes) == 1:
        classes = _around(classes)
    else:
        if classes.dtype.kind == "f" and (classes % 1).any():
            raise PerceptronError(
                f"Unknown label type: y is continuous ({listing(classes, 3)}), not classes."
            )
        check_classes(len(classes))
        names = [str(name) for name in classes.tolist()]
        classes = classes[[names.index(name) for name in class_names.in_order(tuple(names))]]
    return classes, known_places(classes, labels, len(labels))


def _around(lone: NDArray[Any]) -> NDArray[Any]:
    """Return a lone class with the one that it faces."""
    (name,) = lone.tolist()
    sides = class_names.sides_around(str(name))
    if sides is None:
        raise PerceptronError(f"y has only one class, {name}. Give two, or call it 1 or -1 to say its side.")
    return np.array(sides if isinstance(name, str) else [type(name)(float(side)) for side in sides])


def _check_values(classes: NDArray[Any]) -> None:
    if classes.dtype.kind == "c":
        raise PerceptronError("Complex data not supported: y must hold classes.")
    if any(name != name or name is None or name in (np.inf, -np.inf) for name in classes.tolist()):
        raise PerceptronError("y has a missing label: it contains NaN or infinity. Leave that row out.")


def known_places(classes: NDArray[Any], y: ArrayLike, rows: int) -> Ints:
    labels, order = as_column(y, rows), classes.argsort()
    places = order.take(np.searchsorted(classes, labels, sorter=order), mode="clip")
    if (unknown := classes[places] != labels).any():
        raise PerceptronError(
            f"y holds {labels[unknown][0]}, which is not among {listing(classes)}. "
            "Give every class to the first partial_fit, as classes=[...]."
        )
    return places.astype(np.int8)


def places_in(answers: NDArray[Any], schema: Schema, labels: NDArray[Any]) -> Ints:
    """Return each label's place among a model's answers, matched as in a file, or else -1."""
    distinct, rows = np.unique(labels.astype(str) if labels.dtype == object else labels, return_inverse=True)
    known, places = {answer: place for place, answer in enumerate(answers.tolist())}, []
    for label in distinct.tolist():
        code = class_names.find(strings.tidy(str(label)), schema.classes)
        places.append(known.get(label, -1 if code is None else schema.answer_of[code]))
    if max(places) < 0 and isinstance(labels[0], str) != isinstance(answers[0], str):
        raise PerceptronError(f"y holds {labels[0]}, but the classes are {listing(answers)}.")
    return np.array(places)[rows]
