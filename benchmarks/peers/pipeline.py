"""Read a table, fit the usual logistic pipeline and, if a second file is named, write predictions there."""

import sys

import pandas
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

path, label, *more = sys.argv[1:]
table = pandas.read_csv(path)
x, y = table.drop(columns=label), table[label]
numbers = x.select_dtypes("number").columns
columns = make_column_transformer(
    (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
    (OneHotEncoder(handle_unknown="ignore"), x.columns.difference(numbers)),
)
model = make_pipeline(columns, LogisticRegression()).fit(x, y)
if more:
    second = pandas.read_csv(more[0])
    second.assign(predicted=model.predict(second), score=model.decision_function(second)).to_csv(more[1])
