"""DBOW from raw text to a model, as a whole process, beside the earlier version and gensim.

Usage: python benchmarks/doc2vec_speed.py IMDB [--reviews 100000] [--threads 2]

All three have gensim's default settings, but only this version shares negative samples among
targets. TWOTHUMBS_RELEASE names the earlier version's Python. gensim reads a file, which is its way
to keep every thread busy, and its tokeniser drops punctuation, which leaves it less to do.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from backgrounds import write_background
from measuring import measure, release_python

import twothumbs as tt

OURS = """
import sys, twothumbs
with open(sys.argv[1], encoding="utf-8") as lines:
    twothumbs.Doc2Vec(n_jobs=int(sys.argv[2])).fit(lines)
"""
GENSIM = """
import sys
from gensim.models import Doc2Vec
from gensim.utils import save_as_line_sentence, simple_preprocess
with open(sys.argv[1], encoding="utf-8") as lines:
    save_as_line_sentence(map(simple_preprocess, lines), sys.argv[1] + ".tokens")
Doc2Vec(corpus_file=sys.argv[1] + ".tokens", dm=0, workers=int(sys.argv[2]))
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("imdb")
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()

    sides = {
        "twothumbs": (sys.executable, OURS),
        "the release": (release_python(), OURS),
        "gensim": (sys.executable, GENSIM),
    }
    imdb, seconds = tt.read_corpus(options.imdb), []
    with tempfile.TemporaryDirectory() as folder:
        few, many = (write_background(imdb, n, Path(folder)) for n in (500, options.reviews))
        for name, (python, program) in sides.items():
            measure("-c", program, few, options.threads, python=python)  # Compiles, if need be.
            cost = measure("-c", program, many, options.threads, python=python)
            seconds.append(cost.seconds)
            print(f"{name}: {cost}; {seconds[-1] / seconds[0]:.1f} times as long", flush=True)


if __name__ == "__main__":
    main()
