"""Rows as people type them."""

from dataclasses import replace

import numpy as np
import pytest

from perceptron_repl.data import numerals, query
from perceptron_repl.data.encoder import Encoder
from perceptron_repl.data.features import Category, Flag, Number
from perceptron_repl.errors import PerceptronError

PORTS = (">=3", "Leeds, UK", "missing", "NA", "New York", "O'Hare")


def fitted(features, rows):
    encoder = Encoder(tuple(features))
    return encoder.fit(encoder.from_cells(rows))[0]


PEOPLE = fitted(
    [Category("sex"), Number("age"), Category("home port"), Flag("smoker")],
    list(zip(["female", "male", "male"] * 2, [20, 30, 70] * 2, PORTS, [0, 0, 0, 0, 0, 1], strict=True)),
)
PLANE = fitted(map(Number, ["x1", "x2"]), [[1, 4], [3, 8]])


@pytest.mark.parametrize("text", ["2,5", "2 5", "(2, 5)", "[2 5]", "１.５，2", "1,5; 2,5;", "-1e2, +.5"])
def test_numbers_are_read_in_every_spelling(text):
    assert query.read(text, PLANE) == (numerals.parse_numbers(text), ())


@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("male,22,New York,True", ("male", 22, "New York", 1)),
        ("FEMALE, 22.5 , new  york, no", ("female", 22.5, "New York", 0)),
        ('male 22 "Leeds, UK" 0', ("male", 22, "Leeds, UK", 0)),
        ("male; 22,5; Leeds, UK; false", ("male", 22.5, "Leeds, UK", 0)),
        ("('male', 22, O'Hare, 1)", ("male", 22, "O'Hare", 1)),
        ("male,22,>=3,1", ("male", 22, ">=3", 1)),
        ("male,22,NA,1", ("male", 22, "NA", 1)),
        ("Smoker = true, home port=>=3, AGE=22, sex=male", ("male", 22, ">=3", 1)),
        ("age=22 home port=New York sex=male smoker=1", ("male", 22, "New York", 1)),
        ("\"home port\"='Leeds, UK', age=1, sex=male, smoker=0,", ("male", 1, "Leeds, UK", 0)),
    ],
)
def test_words_by_position_and_by_name(text, point):
    assert query.read(text, PEOPLE) == (point, ())
    assert query.is_query(text, PEOPLE)
    assert query.read(",".join(query.show(point, PEOPLE)), PEOPLE).point == point


@pytest.mark.parametrize("text", ["male,?,?,?", "male,,,", "sex=male, age=NA, home port=?, smoker="])
def test_gaps_are_filled_and_named(text):
    assert query.read(text, PEOPLE) == (
        ("male", 30, "", 0),
        ("Filled in: age=30, home port=missing, smoker=False.",),
    )
    with pytest.raises(PerceptronError, match="needs age, home port, smoker"):
        query.read(text, replace(PEOPLE, fills_gaps=False))


def test_what_a_query_leaves_out_is_average():
    point, notes = query.read("age=5", PEOPLE)
    assert point == (None, 5, None, pytest.approx(1 / 6)) and "Taken as average: sex" in notes[1]


def test_an_unseen_value_is_noted():
    point, (note,) = query.read("femal,1,NA,1", PEOPLE)
    assert point[0] == "femal" and "sex=femal" in note and "Did you mean `female`?" in note


@pytest.mark.parametrize(
    ("text", "encoder", "says"),
    [
        ("1,,2", PLANE, "missing"),
        ("nan,1", PLANE, "not a number"),
        ("1,2,3", PLANE, r"Expected 2 values \(x1, x2\) but got 3"),
        ("male,old,NA,1", PEOPLE, "age: `old` is not a number"),
        ("smoker=often", PEOPLE, "True or False"),
        ("agee=3", PEOPLE, "Did you mean `age`"),
        ("age=3, age=4", PEOPLE, "twice"),
        ("age=3, male", PEOPLE, "`male` has no name"),
    ],
)
def test_a_bad_query_names_the_cause(text, encoder, says):
    with pytest.raises(PerceptronError, match=says):
        query.read(text, encoder)


@pytest.mark.parametrize("text", ["trian", "trian 5", "trian --rate=1", "ad 3,3 +1", "lod a --classes a,b"])
def test_a_mistyped_command_is_no_query(text):
    assert not query.is_query(text, PEOPLE) and not query.is_query(text, PLANE)


def test_the_example_can_be_typed():
    wide = fitted(map(Number, "abcdefgh"), np.eye(8))
    assert [query.example(each) for each in (PLANE, wide)] == ["2,5", "a=2, b=5"]
    assert query.read(query.example(PEOPLE), PEOPLE) == (("female", 5, ">=3", 0), ())


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("s", [("sex=", 1), ("smoker=", 1)]),
        ("M", [("male", 1)]),
        ("sex=male, s", [("smoker=", 1)]),
        ("age=2, sex=", [("female", 0), ("male", 0)]),
        ("home port=le", [('"Leeds, UK"', 2)]),
        ("male,22,new y", [("New York", 5)]),
        ("male,22,NA,t", [("True", 1)]),
        ("nothing=", []),
    ],
)
def test_tab_offers_names_and_values(text, offered):
    assert list(query.offers(text, PEOPLE)) == offered
