"""Character 1- to 4-grams from raw text, against scikit-learn's `char_wb`, in processor time.

Usage: python benchmarks/characters.py CORPUS...
"""

import sys

from measuring import processor_seconds
from sklearn.feature_extraction.text import CountVectorizer

import twothumbs as tt


def main(paths):
    for path in paths:
        texts = tt.read_corpus(path).texts
        ours = tt.NgramVectorizer((1, 2, 3, 4), unit="character")
        theirs = CountVectorizer(analyzer="char_wb", ngram_range=(1, 4))
        print(f"{path}: {len(texts):,} texts")
        for job in ("fit_transform", "transform"):
            a, b = (
                processor_seconds(getattr(each, job), texts, tries=3) for each in (ours, theirs)
            )
            print(f"  {job}: {a:.2f} s against {b:.2f} s, {b / a:.1f} times as fast")


if __name__ == "__main__":
    main(sys.argv[1:])
