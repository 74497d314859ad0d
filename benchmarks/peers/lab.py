"""Error curves with scikit-learn and matplotlib: training and test for one rate, or test for several."""

import sys

import pandas
from matplotlib.figure import Figure
from sklearn.linear_model import Perceptron
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

path, picture, *rates = sys.argv[1:]
table = pandas.read_csv(path)
x, y = table.iloc[:, :-1].to_numpy(), pandas.factorize(table.iloc[:, -1])[0]
x, x_test, y, y_test = train_test_split(x, y, test_size=0.3, stratify=y, random_state=1)
scaler, classes = StandardScaler().fit(x), range(y.max() + 1)
x, x_test = scaler.transform(x), scaler.transform(x_test)
parts = {"test": (x_test, y_test)} | ({"training": (x, y)} if len(rates) == 1 else {})
axes = Figure().subplots()
for rate in rates:
    model, errors = Perceptron(eta0=float(rate)), {name: [] for name in parts}
    for _ in range(20):
        model.partial_fit(x, y, classes=classes)
        for name, part in parts.items():
            errors[name].append(1 - model.score(*part))
    print(rate, 1 - model.score(x, y), errors["test"][-1])
    for name, curve in errors.items():
        axes.plot(range(1, 21), curve, label=f"{name}, rate {rate}")
axes.legend()
axes.figure.savefig(picture)
