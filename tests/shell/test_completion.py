"""What Tab offers."""

import pytest
from conftest import write

from perceptron_repl.shell.completion import completions


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("tr", ["train", "trials"]),
        ("train --or", ["--order"]),
        ("train 5 --order r", ["random", "random-mistake"]),
        ("train --scale --s", ["--start", "--seed"]),
        ("load i", ["iris"]),
        ('load "my', ['"my data.csv"']),
        ("load iris --features sepal_width,pe", ["sepal_width,petal_length", "sepal_width,petal_width"]),
        ('load "my data.csv" --label k', ["kind"]),
        ("load iris --positive v", ["versicolor", "virginica"]),
        ("load nowhere --label ", []),
        ("plot ", ["errors", "updates", "weights", "norm", "x1", "x2"]),
        ("compare ke", ["keep", "kernel"]),
        ("compare keep last a", ["average"]),
        ("export l", ["log"]),
        ("help wa", ["watch"]),
    ],
)
def test_completion(shell, typed, offered):
    write("my data.csv", "size,kind\n1,a\n2,b\n")
    assert [offer.text for offer in completions(shell.workspace, typed)] == offered


def test_names_and_values_complete_in_a_query(shell):
    shell.json("load " + write("a.csv", "sex,age,label\n" + "male,1,a\nfemale,2,b\n" * 6), "train")
    assert [offer.text for offer in completions(shell.workspace, "age=22, s")] == ["sex="]
    assert [offer.text for offer in completions(shell.workspace, "age=22, sex=f")] == ["female"]
