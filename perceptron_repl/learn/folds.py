"""Dealing rows into folds so that a figure holds on new rows: none is tested beside its copy."""

import math
from typing import NamedTuple

import numpy as np

from perceptron_repl import progress
from perceptron_repl.data.arrays import Floats, Ints, run_starts
from perceptron_repl.data.dataset import Dataset
from perceptron_repl.data.randomness import FOLDS, Rng

FOLD_COUNT = 5
MOST_ROWS_FOR_ALL_FOLDS = 100_000  # one fold of more rows gives the accuracy to a few tenths of a point
_MOST_ROWS_USED = 250_000  # and a sample of so many does as well as all
_DRIFTING = 0.85  # the correlation of a number with that in the row before
_ROWS_TO_TELL_TIME = 50, 2000  # the fewest, and the most that are looked at


class Folds(NamedTuple):
    of_row: Ints  # a row whose fold is `fold_count` or more takes no part
    fold_count: int
    tested: int  # how many of the folds are left out in turn
    copies: int  # rows that repeat an earlier one, and are in its fold
    in_time_order: bool


def deal(data: Dataset, seed: int) -> Folds | None:
    """Return the folds, or None if fewer than two classes have two distinct rows."""
    originals, copies = related_rows(data)
    distinct = np.flatnonzero(originals == np.arange(len(data)))
    targets = data.targets[distinct]
    count = min(FOLD_COUNT, int(np.sort(np.bincount(targets, minlength=2))[-2]))
    if count < 2:
        return None
    is_timed, of_row = is_in_time_order(data), np.empty(len(data), np.int16)
    parts = count * math.ceil(len(data) / _MOST_ROWS_USED)
    if is_timed:  # the last block comes first, in case only one is tested; every nth row is enough
        of_row[distinct] = (
            count - 1 - _blocks(targets, count) + np.arange(len(distinct)) % (parts // count) * count
        )
    else:
        of_row[distinct] = stratified_folds(targets, parts, seed)
    tested = count if len(data) <= MOST_ROWS_FOR_ALL_FOLDS else 1
    return Folds(of_row[originals], count, tested, copies, is_timed)


def stratified_folds(targets: Ints, count: int, seed: int) -> Ints:
    """Shuffle the rows within each class and deal them in turn, so that every fold has its share."""
    folds, chance = np.empty(len(targets), np.int16), Rng(seed, FOLDS).uniform(len(targets)) + targets
    folds[progress.wait_for("Dealing folds", chance.argsort)] = np.arange(len(targets)) % count
    return folds


def _blocks(targets: Ints, count: int) -> Ints:
    """Cut the rows into consecutive blocks. A class that lies mostly in one block is cut by itself."""
    blocks = np.arange(len(targets)) * count // len(targets)
    for target in np.flatnonzero(np.bincount(targets)):
        rows = np.flatnonzero(targets == target)
        if np.bincount(blocks[rows]).max() > 0.6 * len(rows):
            blocks[rows] = np.arange(len(rows)) * count // len(rows)
    return blocks


def related_rows(data: Dataset) -> tuple[Ints, int]:
    """Return, for each row, the first that it must stay with, by id or as a copy; and count the copies."""
    originals = progress.wait_for("Looking for copies", lambda: first_copies(data))
    copies = int(np.count_nonzero(originals != np.arange(len(data))))
    if data.ids is None:
        return originals, copies
    _, firsts, groups = np.unique(data.ids, return_index=True, return_inverse=True)
    # Each row points at an earlier one or itself, so following the pointers ends.
    leaders = np.where(data.ids < 0, np.arange(len(data)), firsts[groups])
    leaders = np.where(leaders == np.arange(len(data)), originals, leaders)
    while (leaders[leaders] != leaders).any():
        leaders = leaders[leaders]
    return leaders, copies


def first_copies(data: Dataset) -> Ints:
    """Return, for each row, the first of which it is a copy, or itself.

    Equal rows are not always copies: three flags allow only eight rows. They are taken for copies if most
    repeats go away when each feature is shuffled by itself, or if they hold text.
    """
    hashes, every_row = _feature_hashes(data), np.arange(len(data))
    keys = sum(hashes[1:], hashes[0])
    if not (repeats := _repeats(keys)):
        return every_row
    rng = Rng(0, FOLDS)
    order = rng.uniform(len(data)).argsort()
    shifts = rng.below(len(data), len(hashes)) + np.arange(len(hashes))
    shuffled = (np.roll(each[order], shift) for each, shift in zip(hashes, shifts, strict=True))
    if not data.schema.encoder.is_open_ended and 2 * _repeats(sum(shuffled, np.zeros_like(keys))) > repeats:
        return every_row
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    return firsts[groups]


def _repeats(keys: Ints) -> int:
    return len(keys) - int(np.count_nonzero(run_starts(np.sort(keys))))


def _feature_hashes(data: Dataset) -> list[Ints]:
    """Return, for each feature, a number for each row that is the same where its values are."""
    hashes, sparse = [_hashed(column, at) for at, column in enumerate(data.rows.dense.T)], data.rows.sparse
    encoder = data.schema.encoder
    for at in encoder.sparse:
        if at in encoder.categories:
            hashes.append(_hashed(encoder.column(data.values, at).codes, len(hashes)))
    if len(hashes) < len(encoder.features):  # the other kinds are hashed together
        sums = np.append(np.uint64(0), _hashed(sparse.values, sparse.columns).cumsum())
        hashes.append(np.diff(sums[sparse.starts]))
    return hashes


def _hashed(values: Floats | Ints, places: Ints | int) -> Ints:
    """Mix the bits of values and their places well, as SplitMix does."""
    bits = (values + 0.0).view(np.uint64) + (np.array(places, np.uint64, ndmin=1) + 1) * 0x9E3779B97F4A7C15
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        bits ^= bits >> 31
        bits *= factor
    return np.asarray(bits ^ bits >> 31)


def is_in_time_order(data: Dataset) -> bool:
    """Say whether dates are in order, or neighbouring rows are far more alike than their class explains."""
    fewest, most = _ROWS_TO_TELL_TIME
    if len(data) < fewest or data.is_dated:
        return len(data) >= fewest
    numbers, targets = data.rows.dense[:most, :40], data.targets
    drifts = [_drift(column, targets[:most]) for column in numbers.T]
    measured = [drift for drift in drifts if drift is not None]
    drifting = sum(drift > _DRIFTING for drift in measured)
    # A class lasts for a while, and comes back: the rows are not merely sorted by it.
    changes, shares = np.count_nonzero(np.diff(targets)), np.bincount(targets) / len(targets)
    classes_last = 2 * len(shares) < changes < len(targets) * (1 - shares @ shares) / 3
    return drifting >= (1 if classes_last else max(2, len(measured) / 3))


def _drift(column: Floats, targets: Ints) -> float | None:
    """Correlate each value's rank with the one before, unless the column is sorted or has few values."""
    distinct, ranks = np.unique(column, return_inverse=True)
    changes = np.diff(ranks)
    if len(distinct) < 20 or changes.min() >= 0 or changes.max() <= 0:
        return None
    offsets = ranks - (np.bincount(targets, ranks) / np.bincount(targets).clip(1))[targets]
    return float(offsets[1:] @ offsets[:-1] / (offsets @ offsets or 1))
