"""Tables as Python hands them over."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from perceptron_repl import frames
from perceptron_repl.data.encoder import UNSEEN
from perceptron_repl.errors import PerceptronError

PEOPLE = pd.DataFrame(
    {
        "id": [1, 2, 3, 4],
        "age": pd.array([20, None, 30, 70], "Int64"),
        "sex": ["m", "f", None, "NA"],
        "rank": pd.Categorical([3, 1, 1, None]),
        "smoker": [True, False, False, True],
        "owner": pd.array([True, None, True, False], "boolean"),
    }
)
ROWS = [[1, 20, 1, 1, 1, 1], [2, 30, 0, 0, 0, 1], [3, 30, 2, 0, 0, 1], [4, 70, 3, 2, 1, 0]]


def test_clean_numbers_are_not_copied():
    points = np.arange(6.0).reshape(3, 2)
    encoder, x, _ = frames.learn_from(points)
    assert x is points is frames.read_like(points, encoder, named=False) and encoder.features == ("x1", "x2")


def test_a_frame_with_text_and_gaps():
    encoder, x, _ = frames.learn_from(PEOPLE)
    assert encoder.features == tuple(PEOPLE.columns) and encoder.flags == {4, 5} and x.tolist() == ROWS
    assert encoder.categories == {2: ("f", "m", "missing", "NA"), 3: ("1", "3", "missing")}
    shuffled = PEOPLE[PEOPLE.columns[::-1]].assign(extra="x")
    assert frames.read_like(shuffled, encoder, named=True).tolist() == ROWS
    new = [[9, np.nan, "other", 3.0, "true", None]]
    assert frames.read_like(new, encoder, named=True).tolist() == [[9, 30, UNSEEN, 1, 1, 1]]


@pytest.mark.parametrize(
    "X",
    [
        [[1, 5], [None, 6], [4, 7]],
        [["1", "5"], ["?", "6"], ["4", "7"]],
        np.array([[1, 5], [np.nan, 6], [4, 7]], np.float32),
        np.array([[Decimal(1), 5], [pd.NA, 6], [4, 7]], object),
        np.ma.masked_equal([[1, 5], [-999, 6], [4, 7]], -999),
        pd.DataFrame([[1, 5], [np.nan, 6], [4, 7]]),
    ],
)
def test_gaps_take_the_median(X):
    before = repr(X)
    encoder, x, _ = frames.learn_from(X)
    assert x.tolist() == [[1, 5], [2.5, 6], [4, 7]] and repr(X) == before
    with pytest.raises(PerceptronError, match="Row 1 of X has NaN"):
        frames.read_like(X, replace(encoder, fills_gaps=False), named=False)


@pytest.mark.parametrize(
    ("X", "says"),
    [
        (np.array([[1j, 2]]), "Complex data not supported"),
        ([[1, np.inf]], r"X\[0, 1\] is inf"),
        ([[1, 10**400]], r"X\[0, 1\] is inf"),
        (sparse.eye(2), "sparse"),
        ([1, 2], "Reshape your data"),
        (pd.Series([1, 2]), "Reshape your data"),
        (np.empty((3, 0)), r"0 feature\(s\) \(shape=\(3, 0\)\) while a minimum of 1 is required"),
        ([[1, 2], [3]], "one length"),
        (np.array([[{}, 1]], object), "must be a string or a real number"),
        ([[1.5], [2.5], ["oops"]], "but also 'oops'"),
        (pd.DataFrame({"day": pd.date_range("2024", periods=2)}), "only names, codes or dates"),
        (pd.DataFrame({"name": [f"n{row}" for row in range(30_000)]}, dtype="category"), "10,000 features"),
    ],
    ids=range(12),
)
def test_bad_input_is_refused_in_pythons_terms(X, says):
    with pytest.raises(PerceptronError, match=says):
        frames.learn_from(X)


def test_columns_must_match():
    encoder, _, _ = frames.learn_from(PEOPLE)
    with pytest.raises(PerceptronError, match="no column age"):
        frames.read_like(PEOPLE.drop(columns="age"), encoder, named=True)
    with pytest.raises(
        PerceptronError, match="X has 1 features, but Perceptron is expecting 6 features as input"
    ):
        frames.read_like([[1]], encoder, named=True)
