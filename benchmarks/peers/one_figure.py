"""The least that a matplotlib program does."""

import sys

import matplotlib

matplotlib.use("Agg")
from matplotlib import pyplot

pyplot.scatter([1, 2, 3], [3, 5, 8])
pyplot.savefig(sys.argv[1])
