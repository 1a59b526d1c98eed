"""The preset `aspects` beside scikit-learn's one-against-the-rest on tf-idf, on a set of tags.

    python benchmarks/tags.py emotions.csv.gz

The file has the columns text, split and labels. The peer's C and class weights are chosen on a
tenth of the training part, as the preset's are.
"""

import sys
import warnings
from itertools import product

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

import twothumbs as tt
from twothumbs.tables.aspects import tags_in

if __name__ == "__main__":
    warnings.simplefilter("ignore", tt.TwoThumbsWarning)
    rows = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
    tags = MultiLabelBinarizer().fit_transform(map(tags_in, rows.labels))
    train, tenth = (rows.split == "train").to_numpy(), rows.index % 10 == 0

    def peer(settings, fitted, tested):
        svm = OneVsRestClassifier(LinearSVC(C=settings[0], class_weight=settings[1]))
        model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), svm)
        said = model.fit(rows.text[fitted], tags[fitted]).predict(rows.text[tested])
        return f1_score(tags[tested], said, average="micro")

    grid = product([0.1, 0.3, 1, 3], [None, "balanced"])
    chosen = max(grid, key=lambda settings: peer(settings, train & ~tenth, train & tenth))
    print(f"scikit-learn at its defaults: {peer((1, None), train, ~train):.1%}")
    print(f"scikit-learn with {chosen}: {peer(chosen, train, ~train):.1%}", flush=True)
    corpus = tt.read_corpus(sys.argv[1], tags_column="labels")
    for name, system in tt.run_study("aspects", corpus=corpus).systems.items():
        print(f"{name}: {system.aspects.detection_f1:.1%}")
