"""`check`: its answers, proofs and margins."""

import numpy as np
import pytest


@pytest.mark.parametrize(
    "source",
    [
        "load xor",
        "load iris --classes versicolor,virginica",
        "generate --points 30000 --noise 0.0001 --seed 1",
    ],
)
def test_the_witness_is_small_and_proves_it(shell, source):
    from scipy.optimize import linprog

    rows = np.array(shell.json(source, "check")["witness"]) - 1
    x, y = shell.workspace.data.x[rows], shell.workspace.data.targets[rows]
    folded = np.column_stack([x, np.ones(len(x))]) * y[:, None]
    assert len(rows) <= x.shape[1] + 2
    assert linprog(np.zeros(folded.shape[1]), -folded, -np.ones(len(x)), bounds=(None, None)).status == 2


@pytest.mark.parametrize(
    "values", [(0, 1e-12, 1e6), (1e99, 2e99, 3e99), (1e15, 1e15 + 1, 1e15 + 2), (0, 1e-200, 1)]
)
def test_check_never_calls_separable_data_inseparable(shell, values):
    shell.typed(zip(zip(values), "abb", strict=True))
    succeeded, out, err = shell.attempt("check")
    assert out.startswith("Separable") if succeeded else "No answer could be verified" in err
