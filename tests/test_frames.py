"""Tables as Python hands them over."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from tables.helpers import table

from perceptron_repl import frames
from perceptron_repl.data.features import UNSEEN
from perceptron_repl.errors import PerceptronError
from perceptron_repl.tables import catalog

PEOPLE = pd.DataFrame(
    {
        "id": [1, 2, 3, 4],
        "age": pd.array([20, None, 30, 70], "Int64"),
        "sex": ["m", "f", "NA", "m"],
        "rank": pd.Categorical([3, 1, 1, None]),
        "smoker": [True, False, False, True],
        "owner": pd.array([True, None, True, False], "boolean"),
    }
)
ROWS = [[20, 1, 1, 1, 1], [30, 0, 0, 0, 1], [30, 2, 0, 0, 1], [70, 1, 2, 1, 0]]


def learned(X):
    """Return the fitted encoder, and the rows as a float for each feature."""
    encoder, values = frames.learn_from(X)
    encoder = encoder.fit(values)[0]
    return encoder, encoder.points(values).tolist()


def read(X, encoder):
    return encoder.points(frames.read_like(X, encoder, named=True)).tolist()


def test_clean_numbers_are_not_copied():
    points = np.arange(6.0).reshape(3, 2)
    encoder, values = frames.learn_from(points)
    assert values.numbers is points is frames.read_like(points, encoder, named=False).numbers
    assert encoder.names == ("x1", "x2")


def test_a_frame_with_words_and_gaps():
    encoder, rows = learned(PEOPLE)
    assert encoder.names == tuple(PEOPLE.columns[1:]) and rows == ROWS
    assert encoder.categories == {1: ("f", "m", "missing"), 2: ("1", "3", "missing")}
    assert read(PEOPLE[PEOPLE.columns[::-1]].assign(extra="x"), encoder) == ROWS
    assert read([[np.nan, "other", 3.0, "true", None]], encoder) == [[30, UNSEEN, 1, 1, 1]]
    with pytest.raises(PerceptronError, match="True and False, but also '37'"):
        read(PEOPLE.assign(smoker=37), encoder)


@pytest.mark.parametrize("options", [{}, {"dtype": str, "keep_default_na": False}], ids=["parsed", "as text"])
def test_a_frame_is_typed_as_its_file_is(options):
    table(
        rows=60,
        n=str,
        has_id=[0, 1, 1],
        who="Ann Lee{}".format,
        day=["2024-01-31", "2024-02-01"],
        price=["$5", "?", "$7.50"],
        visits=[1, ".", 4, "NA"],
        piece=["K", "k", "NA", "Rook", "rook."],
        smoker=[True, False, ""],
        review="the plot of this film has {} turns too many".format,
        label="ab",
    )
    data = catalog.load("a.csv")
    encoder, values = frames.learn_from(pd.read_csv("a.csv", **options).drop(columns="label"))
    encoder, rows = encoder.fit(values)
    assert encoder.names == ("has_id", "price", "visits", "piece", "smoker", "review")
    assert encoder == data.schema.encoder and np.array_equal(rows.to_dense(), data.rows.to_dense())


@pytest.mark.parametrize("names", [[2019, 2020], [0, 1], ["a", "b"]])
def test_columns_are_matched_by_names_of_any_type(names):
    frame = pd.DataFrame([[1.5, 2], [3, 4]], columns=names)
    encoder, rows = learned(frame)
    named = bool(frames.column_names(frame))
    assert frames.read_like(frame[names[::-1]], encoder, named).numbers.tolist() == rows


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
def test_a_list_of_strings_is_one_text(kind):
    encoder, _ = learned(kind(["good fun", "dull"]))
    assert encoder.terms == ("text:good", "text:fun", "text:dull")
    rows = encoder.encode(frames.read_like(kind(["Fun!", ""]), encoder, named=False))
    assert rows.to_dense().tolist() == [[0, 1, 0], [0, 0, 0]]


@pytest.mark.parametrize("form", ["csr", "coo", "lil"])
@pytest.mark.parametrize("width", [40, 20_000])
def test_sparse_matrices(form, width):
    X = sparse.random(10, width, 20 / width, form, random_state=1)
    encoder, values = frames.learn_from(X)
    encoder, rows = encoder.fit(values)
    assert np.array_equal(rows.to_dense(), X.toarray()) and rows.cells == (400 if width == 40 else 200)
    for given in (X, X.toarray()):
        assert np.array_equal(
            encoder.encode(frames.read_like(given, encoder, named=False)).to_dense(), X.toarray()
        )
    with pytest.raises(PerceptronError, match=f"X has 3 features, but Perceptron is expecting {width}"):
        frames.read_like(sparse.eye(3), encoder, named=False)


def test_a_frame_in_time_order_is_noticed():
    frame = pd.DataFrame({"day": pd.date_range("2024", periods=30), "size": 1.5})
    assert frames.is_dated(frame) and not frames.is_dated(frame.sample(frac=1, random_state=1))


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
    encoder, rows = learned(X)
    assert rows == [[1, 5], [2.5, 6], [4, 7]] and repr(X) == before
    with pytest.raises(PerceptronError, match="Row 1 of X has NaN"):
        frames.read_like(X, replace(encoder, fills_gaps=False), named=False)


@pytest.mark.parametrize(
    ("X", "says"),
    [
        (np.array([[1j, 2]]), "Complex data not supported"),
        ([[1, np.inf]], r"X\[0, 1\] is inf"),
        ([[1, 10**400]], r"X\[0, 1\] is inf"),
        (sparse.eye(20_000) * np.nan, "cannot hold NaN"),
        ([1, 2], "Reshape your data"),
        (pd.Series([1, 2]), "Reshape your data"),
        (np.empty((3, 0)), r"0 feature\(s\) \(shape=\(3, 0\)\) while a minimum of 1 is required"),
        ([[1, 2], [3]], "one length"),
        (np.array([[{}, 1]], object), "must be a string or a real number"),
        ([[1.5], [2.5], ["oops"]], "but also 'oops'"),
        (pd.DataFrame({"day": pd.date_range("2024", periods=2)}), "only names, codes or dates"),
        (sparse.csr_matrix((2, 6_000_000)), "5,000,000 terms"),
    ],
    ids=range(12),
)
def test_bad_input_is_refused_in_pythons_terms(X, says):
    with pytest.raises(PerceptronError, match=says):
        frames.learn_from(X)


def test_columns_must_match():
    encoder, _ = learned(PEOPLE)
    with pytest.raises(PerceptronError, match="no column age"):
        frames.read_like(PEOPLE.drop(columns="age"), encoder, named=True)
    with pytest.raises(
        PerceptronError, match="X has 1 features, but Perceptron is expecting 5 features as input"
    ):
        frames.read_like([[1]], encoder, named=True)
