"""A plain loop that trains on random rows of a CSV file and prints each step, as our log does."""

import random
import sys

with open(sys.argv[1]) as file:
    rows = [tuple(map(float, line.split(","))) for line in list(file)[1:]]
w1 = w2 = b = 0.0
for step in range(1, 1_000_001):
    row = random.randrange(len(rows))
    x1, x2, y = rows[row]
    score = w1 * x1 + w2 * x2 + b
    line = f"{step:7} {row + 1:3} {x1:9.4g} {x2:9.4g} {y:+3.0f} {score:10.4g} {1 if score > 0 else -1:+3}"
    if y * score <= 0:
        w1, w2, b = w1 + 0.1 * y * x1, w2 + 0.1 * y * x2, b + 0.1 * y
        line += f" wrong {w1:9.4g} {w2:9.4g} {b:5.4g}"
    print(line)
