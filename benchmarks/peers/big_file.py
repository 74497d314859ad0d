"""Read a CSV file, train for 100 epochs and count the wrong rows."""

import sys

import pandas
from sklearn.linear_model import Perceptron

table = pandas.read_csv(sys.argv[1])
x, y = table.iloc[:, :-1], table.iloc[:, -1]
model = Perceptron(max_iter=100, tol=None, shuffle=sys.argv[2] != "cyclic").fit(x, y)
print((model.predict(x) != y).sum())
