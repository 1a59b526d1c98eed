"""An epoch of each architecture, and inference, beside gensim's, at equal settings on one thread.

Usage: python benchmarks/doc2vec_epochs.py IMDB [--reviews 10000]

The times are processor time, and leave out tokenising, the vocabulary and the tree on both sides.
Where words have vectors, the native engine shares negative samples among targets.
"""

import argparse
import random
import time

from doc2vec_accuracy import MODELS
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from measuring import processor_seconds
from threadpoolctl import threadpool_limits

from twothumbs.corpus.reader import read_corpus
from twothumbs.corpus.tokens.tokenize import tokenize
from twothumbs.systems.features.doc2vec.gensim_engine import gensim_options
from twothumbs.systems.features.doc2vec.training import infer_vectors, train_doc2vec


def show(job, ours, theirs):
    print(f"| {job} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} |", flush=True)


def race(name, table, documents):
    settings, few = MODELS[name].model_copy(update={"epochs": 1}), table.select(range(500))
    infer_vectors(train_doc2vec(table, settings, 0), few)  # Compiles, if need be.
    ticks = []
    model = train_doc2vec(table, settings, 0, 1, lambda *_: ticks.append(time.process_time()))
    peer = Doc2Vec(**gensim_options(settings), workers=1)
    peer.build_vocab(documents)
    theirs = processor_seconds(
        lambda: peer.train(documents, total_examples=len(documents), epochs=1)
    )
    show(name, ticks[-1] - ticks[1], theirs)
    if name == "dbow":
        theirs = processor_seconds(lambda: [peer.infer_vector(each.words) for each in documents])
        show("dbow, inference", processor_seconds(lambda: infer_vectors(model, table)), theirs)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("imdb")
    parser.add_argument("--reviews", type=int, default=10_000)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    options = parser.parse_args()

    corpus = read_corpus(options.imdb)
    table = tokenize(
        random.Random(0).sample([*corpus.texts, *corpus.unlabelled.texts], options.reviews)
    )
    documents = [TaggedDocument(table.tokens(row), [row]) for row in range(len(table))]
    print("| An epoch | Native (s) | gensim (s) | Ratio |\n|---|--:|--:|--:|")
    for name in options.models:
        race(name, table, documents)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
