"""Speed of the native doc2vec engine beside gensim's, at equal settings and threads.

    python benchmarks/doc2vec_speed.py [--reviews 100000] [--slow-reviews 20000] [--threads 2]

An epoch's time leaves out the vocabulary on both sides. gensim takes minutes over an epoch of the
two slowest architectures, so those rows use fewer reviews.
"""

import argparse
import multiprocessing
import random
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from gensim.utils import simple_preprocess
from threadpoolctl import threadpool_limits

from twothumbs.corpus import read_corpus
from twothumbs.features.doc2vec.gensim_engine import gensim_options
from twothumbs.features.doc2vec.inference import infer_vectors
from twothumbs.features.doc2vec.settings import Doc2VecSettings
from twothumbs.features.doc2vec.training import train_doc2vec
from twothumbs.text.tokenize import tokenize


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def show(job, reviews, threads, ours, theirs):
    cells = job, f"{reviews:,}", threads, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×"
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def warm_up(table, settings):
    """Compile, or load from the cache, outside the timings."""
    few = table.select(range(min(len(table), 500)))
    infer_vectors(train_doc2vec(few, settings.model_copy(update={"epochs": 1}), 0), few)


def tagged(table):
    return [TaggedDocument(table.tokens(row), [row]) for row in range(len(table))]


def race_epoch(job, table, documents, threads, **changes):
    settings = Doc2VecSettings(epochs=1, **changes)
    warm_up(table, settings)
    ticks = []
    train_doc2vec(table, settings, 0, threads, lambda *_: ticks.append(time.perf_counter()))
    peer = Doc2Vec(**gensim_options(settings), workers=threads)
    peer.build_vocab(documents)
    theirs, _ = timed(peer.train, documents, total_examples=len(documents), epochs=1)
    show(f"{job}, one epoch", len(table), threads, ticks[-1] - ticks[0], theirs)


def native_from_text(texts, threads):
    return train_doc2vec(tokenize(texts), Doc2VecSettings(), 0, threads)


def gensim_from_text(texts, threads):
    documents = [TaggedDocument(simple_preprocess(text), [row]) for row, text in enumerate(texts)]
    return Doc2Vec(documents, **gensim_options(Doc2VecSettings()), workers=threads)


def race_from_text(texts, threads):
    """Each side uses its own tokeniser. gensim's drops punctuation, which leaves it less to do."""
    ours, model = timed(native_from_text, texts, threads)
    theirs, peer = timed(gensim_from_text, texts, threads)
    show("dbow, raw text to model, 10 epochs", len(texts), threads, ours, theirs)

    sample = [simple_preprocess(text) for text in texts[:2000]]
    ours, _ = timed(infer_vectors, model, tokenize(map(" ".join, sample)))
    theirs, _ = timed(lambda: [peer.infer_vector(words) for words in sample])
    show("dbow, inference, 10 epochs", len(sample), 1, ours, theirs)


def peak_memory(texts, threads):
    """The most that this process holds, texts and libraries included, as Linux reports it."""
    train_doc2vec(tokenize(texts), Doc2VecSettings(epochs=1), 0, threads)
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["VmHWM"].split()[0]) * 1024 / 1e9


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", default="imdb")
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--slow-reviews", type=int, default=20_000)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()

    corpus = read_corpus(options.corpus)
    texts = [*corpus.texts, *corpus.unlabelled]
    random.Random(0).shuffle(texts)
    texts = texts[: options.reviews]
    table = tokenize(texts)
    documents = tagged(table)
    fewer = table.select(range(min(len(table), options.slow_reviews)))

    print("| Job | Reviews | Threads | Native (s) | gensim (s) | Ratio |\n" + "|---" * 6 + "|")
    for threads in sorted({1, options.threads}):
        race_epoch("dbow", table, documents, threads)
    race_epoch("dbow, hierarchical", table, documents, 1, objective="hierarchical")
    for name in ["dm-mean", "dm-sum"]:
        race_epoch(name, table, documents, 1, architecture=name)
    for name in ["dm-concat", "dbow-words"]:
        race_epoch(name, fewer, documents[: len(fewer)], 1, architecture=name)
    del documents
    race_from_text(texts, options.threads)

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        peak = fresh.submit(peak_memory, texts, options.threads).result()
    print(f"\nPeak memory, native dbow from raw text: {peak:.2f} GB")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
