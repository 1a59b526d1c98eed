"""From raw text to a model, as a whole process, beside the earlier version and gensim.

Usage: python benchmarks/doc2vec_speed.py IMDB [--models dbow dm-mean] [--gensim]

All have gensim's default settings. TWOTHUMBS_RELEASE names the earlier version's Python. gensim
reads a file, which is its way to keep every thread busy, and its tokeniser drops punctuation, which
leaves it less to do. A second run has one epoch, so the difference is the time of training alone.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import median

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


def race(model, sides, few, many, options):
    def run(side, text, **changes):
        python, program, settings = sides[side]
        given = json.dumps(settings | changes)
        return measure("-c", program, text, options.threads, given, python=python)

    for side in sides:
        run(side, few, epochs=1)  # Compiles.
    rounds = [
        {side: (run(side, many), run(side, many, epochs=1)) for side in sides}
        for _ in range(options.rounds)
    ]
    ours = None
    for side in sides:
        whole, one = (median(each[side][at].seconds for each in rounds) for at in (0, 1))
        epoch = (whole - one) / (MODELS[model].epochs - 1)
        ours = ours or (whole, epoch)
        memory = max(each[side][0].gigabytes for each in rounds)
        print(
            f"{model}, {side}: {whole:.1f} s ({whole / ours[0]:.2f} times as long), "
            f"{epoch:.2f} s an epoch ({epoch / ours[1]:.2f}), {memory:.2f} GB",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("imdb")
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=["dbow"])
    parser.add_argument("--gensim", action="store_true", help="time it too, which takes long")
    parser.add_argument("--rounds", type=int, default=1, help="each time is their median")
    options = parser.parse_args()

    imdb = tt.read_corpus(options.imdb)
    with tempfile.TemporaryDirectory() as folder:
        few, many = (write_background(imdb, n, Path(folder)) for n in (5_000, options.reviews))
        for model in options.models:
            own = MODELS[model].model_dump(exclude_defaults=True)
            sides = {
                "twothumbs": (sys.executable, OURS, own),
                "the release": (release_python(), OURS, own),
            }
            if options.gensim:
                sides["gensim"] = sys.executable, GENSIM, gensim_options(MODELS[model])
            race(model, sides, few, many, options)


if __name__ == "__main__":
    main()
