"""From features to terms."""

import statistics

import numpy as np
import pytest

from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.features import Category, Number


@pytest.mark.parametrize("rows", [6, 7, 20_000])
def test_terms_and_medians_match_a_plain_reference(rows):
    chance = np.random.default_rng(rows)
    kinds, sides = np.resize(["a", "b", ""], rows), chance.permutation(np.resize(["l", "r"], rows))
    sizes = np.append(np.nan, chance.normal(size=rows - 1))
    unfitted = Encoder((Category("kind"), Number("size"), Category("side")))
    encoder, encoded = unfitted.fit(unfitted.from_cells(list(zip(kinds, sizes, sides, strict=True))))
    median = statistics.median(sizes[1:])
    terms = [
        kinds == "a",
        kinds == "b",
        kinds == "",
        np.nan_to_num(sizes, nan=median),
        sides == "l",
        sides == "r",
    ]
    assert encoder.terms == ("kind=a", "kind=b", "kind=missing", "size", "side=l", "side=r")
    assert np.array_equal(encoded.to_dense()[:, encoder.column_of_term], np.column_stack(terms))
    new = encoder.encode(encoder.from_cells([("other", np.nan, "R"), (None, 1, "l")])).to_dense()
    shares = [each.mean() for each in terms[:3]]
    assert new[:, encoder.column_of_term] == pytest.approx(
        np.array([[0, 0, 0, median, 0, 1], [*shares, 1, 1, 0]])
    )
