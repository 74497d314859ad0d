"""Public files as they were published. These tests are skipped where the files are absent."""

import json

import pytest
from tables.helpers import asked


def listed(folder, field):
    expected = json.loads((folder / "expected.json").read_text())
    return [
        (folder / name, entry)
        for name, entry in expected.items()
        if isinstance(entry, dict) and field in entry
    ]


def test_samples(shell, samples):
    for path, entry in listed(samples, "classes"):
        read = shell.json(f"load {path} {entry['options']}")
        assert (read["rows"], read["classes"]) == (entry["rows"], entry["classes"]), path
        assert shell.workspace.data.x.sum(axis=0) == pytest.approx(entry["feature_sums"]), path
    assert shell.json(f"load {samples / 'heart_scale'}")["rows"] == 270


def test_tables(shell, samples):
    for path, entry in listed(samples.parent / "tables", "label"):
        options = entry.get("options", "")
        read = shell.json(f"load {path} {options}")
        assert (read["rows"], read["label"]) == (entry["rows"], entry["label"]), path
        assert len(read["classes"]) == entry["class_count"], path
        succeeded, out, _ = shell.attempt(f"load {path}", as_json=True)
        if succeeded:
            assert json.loads(out) == read, path
        else:
            assert asked(shell, f"load {path}")[0] == f"load {path} {options}"


def test_every_passenger_gets_a_prediction(shell, samples):
    folder = samples.parent / "tables"
    shell.json(f"load {folder / 'titanic-train.csv'} --label Survived", "train 100 --seed 1")
    labels = shell.json(f"predict {folder / 'titanic-test.csv'}")["labels"]
    assert len(labels) == 418 and None not in labels
