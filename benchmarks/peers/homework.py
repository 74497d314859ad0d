"""The Caltech exercise in NumPy, as a student would write it."""

import sys

import numpy as np

random = np.random.default_rng()


def points(count):
    return np.column_stack([np.ones(count), random.uniform(-1, 1, (count, 2))])


updates, errors = [], []
for _ in range(1000):
    (x1, y1), (x2, y2) = random.uniform(-1, 1, (2, 2))
    target = np.array([x2 * y1 - x1 * y2, y2 - y1, x1 - x2])
    x = points(int(sys.argv[1]))
    y = np.sign(x @ target)
    w, count = np.zeros(3), 0
    while len(wrong := np.where(np.sign(x @ w) != y)[0]):
        row = random.choice(wrong)
        w, count = w + y[row] * x[row], count + 1
    test = points(1000)
    updates.append(count)
    errors.append(np.mean(np.sign(test @ w) != np.sign(test @ target)))
print(np.mean(updates), np.mean(errors))
