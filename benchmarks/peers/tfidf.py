"""Read a file of messages, fit the usual text pipeline with word pairs, and predict the file."""

import csv
import sys

import pandas
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

table = pandas.read_csv(sys.argv[1], sep="\t", quoting=csv.QUOTE_NONE)
model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC()).fit(table["message"], table["label"])
print(len(model.predict(table["message"])))
