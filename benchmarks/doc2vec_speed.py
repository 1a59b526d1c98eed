"""From raw text to a model, as a whole process, beside the earlier version and gensim.

Usage: python benchmarks/doc2vec_speed.py IMDB [--models dbow dm-mean] [--gensim]

All have gensim's default settings. TWOTHUMBS_RELEASE names the earlier version's Python. gensim
reads a file, which is its way to keep every thread busy, and its tokeniser drops punctuation, which
leaves it less to do.
"""

import argparse
import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from backgrounds import write_background
from doc2vec_accuracy import MODELS
from measuring import measure, release_python

import twothumbs as tt
from twothumbs.systems.features.doc2vec.gensim_engine import gensim_options

OURS = """
import json, sys, twothumbs
with open(sys.argv[1], encoding="utf-8") as lines:
    twothumbs.Doc2Vec(n_jobs=int(sys.argv[2]), **json.loads(sys.argv[3])).fit(lines)
"""
GENSIM = """
import json, sys
from gensim.models import Doc2Vec
from gensim.utils import save_as_line_sentence, simple_preprocess
with open(sys.argv[1], encoding="utf-8") as lines:
    save_as_line_sentence(map(simple_preprocess, lines), sys.argv[1] + ".tokens")
Doc2Vec(corpus_file=sys.argv[1] + ".tokens", workers=int(sys.argv[2]), **json.loads(sys.argv[3]))
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("imdb")
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=["dbow"])
    parser.add_argument("--gensim", action="store_true", help="time it too, which takes long")
    options = parser.parse_args()

    imdb = tt.read_corpus(options.imdb)
    with tempfile.TemporaryDirectory() as folder:
        few, many = (write_background(imdb, n, Path(folder)) for n in (5_000, options.reviews))
        for model in options.models:
            own, seconds = MODELS[model].model_dump(exclude_defaults=True), []
            sides = {
                "twothumbs": (sys.executable, OURS, own),
                "the release": (release_python(), OURS, own),
            }
            if options.gensim:
                sides["gensim"] = sys.executable, GENSIM, gensim_options(MODELS[model])
            for name, (python, program, settings) in sides.items():
                run = partial(measure, "-c", program, python=python)
                run(few, options.threads, json.dumps(settings | {"epochs": 1}))  # Compiles.
                seconds.append((cost := run(many, options.threads, json.dumps(settings))).seconds)
                ratio = f"{seconds[-1] / seconds[0]:.2f} times as long"
                print(f"{model}, {name}: {cost}; {ratio}", flush=True)


if __name__ == "__main__":
    main()
