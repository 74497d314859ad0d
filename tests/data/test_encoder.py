"""From features to terms."""

import statistics

import numpy as np
import pytest

from perceptron_repl.data.encoder import UNSEEN, Encoder


@pytest.mark.parametrize("rows", [1, 6, 7, 20_000])
def test_terms_and_typical_values_match_a_plain_reference(rows):
    chance = np.random.default_rng(rows)
    kinds, sizes, sides = (
        chance.integers(UNSEEN, 3, rows),
        chance.normal(size=rows),
        chance.integers(0, 2, rows),
    )
    x = np.column_stack([kinds, sizes, sides])
    encoder = Encoder(("kind", "size", "side"), {2: ("l", "r"), 0: ("a", "b", "c")}).fitted_to(x)
    terms = np.column_stack([kinds == 0, kinds == 1, kinds == 2, sizes, sides == 0, sides == 1])
    assert np.array_equal(encoder.expand(x), terms)
    assert encoder.typical.means == pytest.approx(terms.mean(axis=0))
    assert encoder.filling(1) == statistics.median(sizes) and encoder.filling(0) == UNSEEN
