"""N-grams on IMDB, as whole processes from raw text with an empty cache, each beside its peer.

Usage: python benchmarks/raw_text.py IMDB [JOB]...

The jobs are bigrams, unigrams, labelling, release, first-run and growth.
It needs fastText's command, `fasttext`. `release` needs an earlier version: see `release_python`.
"""

import contextlib
import json
import os
import random
import shutil
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from subprocess import DEVNULL

from measuring import measure, measure_command, release_python

import twothumbs as tt

ROUNDS = 3
STUDY = """
[protocol]
{protocol}
[systems.svm]
features = {{ orders = {orders}, weight = "tfidf" }}
"""
# In the C locale, which is several times faster.
LOWER_AND_SPLIT = r"""LC_ALL=C sed 's/[.!?,"()/:;]/ & /g' {} | LC_ALL=C tr A-Z a-z"""
FASTTEXT_TRAINS = f"""
{LOWER_AND_SPLIT.format("parts/train.txt")} > train.split
fasttext supervised -input train.split -output peer -wordNgrams 2 -dim 10 -epoch 10 -lr 0.5 \\
    -thread {os.cpu_count()} -verbose 0
{LOWER_AND_SPLIT.format("parts/test.txt")} > test.split
fasttext test peer.bin test.split
"""
FASTTEXT_LABELS = f"{LOWER_AND_SPLIT.format('new.txt')} | fasttext predict-prob peer.bin -"
SCIKIT_LEARN = """
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

def read(part):
    with open(f"parts/{part}.txt", encoding="utf-8", newline="\\n") as file:
        labels, texts = zip(*(line.split(" ", 1) for line in file))
    return texts, labels

pipeline = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC())
print(pipeline.fit(*read("train")).score(*read("test")))
"""


def write_lines(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="")


def write_parts(folder, parts):
    """In fastText's format, which both sides read. The texts are as their authors typed them."""
    Path(folder).mkdir()
    for name, reviews in parts.items():
        write_lines(f"{folder}/{name}.txt", (f"__label__{label} {text}" for label, text in reviews))


def write_inputs(imdb):
    parts = {"train": [], "test": []}
    for split, label, text in zip(imdb.splits, imdb.labels, imdb.texts, strict=True):
        parts[split].append((label, text))
    for reviews in parts.values():
        random.Random(0).shuffle(reviews)  # fastText learns from lines in their order.
    write_parts("parts", parts)
    write_lines("new.txt", (text for _, text in parts["test"]))
    write_lines("one.txt", [parts["test"][0][1]])
    return parts


def twothumbs(*arguments, **options):
    return measure("-m", "twothumbs", *arguments, **options)


def run_study(orders, corpus="parts", **options):
    for folder in "cache", "out":
        shutil.rmtree(folder, ignore_errors=True)
    Path("run.toml").write_text(STUDY.format(protocol='split = "given"', orders=orders))
    places = ["--corpus", corpus, "--cache", "cache", "--out", "out"]
    return twothumbs("run", "run.toml", "--no-analysis", *places, stderr=DEVNULL, **options)


def accuracy():
    svm = json.loads(Path("out/results.json").read_bytes())["systems"]["svm"]
    return svm["correct"] / svm["total"]


@cache
def trained_model(python=sys.executable):
    """Of bigrams, and of the training part alone."""
    path = "ours.tt" if python == sys.executable else "release.tt"
    Path("train.toml").write_text(STUDY.format(protocol="test_fold = 0", orders=[1, 2]))
    places = ["--corpus", "parts/train.txt", "--cache", "cache", "--out", path]
    twothumbs("train", "train.toml", "--system", "svm", *places, python=python)
    return path


def side_by_side(ours, peer, name, rounds=ROUNDS):
    """Run the two in turn, and compare their median runs."""
    pairs = [(ours(), peer()) for _ in range(rounds)]
    ratios, runs = [a.seconds / b.seconds for a, b in pairs], zip(*pairs, strict=True)
    mine, theirs = (sorted(each, key=lambda cost: cost.seconds)[rounds // 2] for each in runs)
    print(f"  twothumbs: {mine}\n  {name}: {theirs}")
    spread = f"{min(ratios):.2f} to {max(ratios):.2f} in single rounds"
    print(f"  {mine.seconds / theirs.seconds:.2f} of its time ({spread})")
    print(f"  {mine.gigabytes / theirs.gigabytes:.2f} of its memory", flush=True)
    return mine, theirs


def shell(script):
    return measure_command("bash", "-eo", "pipefail", "-c", script)


def bigrams(_):
    _, peer = side_by_side(lambda: run_study([1, 2]), lambda: shell(FASTTEXT_TRAINS), "fastText")
    print(f"  accuracy: {accuracy():.1%} against {float(peer.output.split()[-1]):.1%}")


def unigrams(_):
    jobs = lambda: run_study([1]), lambda: measure("-c", SCIKIT_LEARN)
    _, peer = side_by_side(*jobs, "scikit-learn", rounds=11)
    print(f"  accuracy: {accuracy():.1%} against {float(peer.output):.1%}")


def labelling(_):
    model = trained_model()
    if not Path("peer.bin").exists():
        shell(FASTTEXT_TRAINS)
    jobs = lambda: twothumbs("predict", model, "new.txt"), lambda: shell(FASTTEXT_LABELS)
    side_by_side(*jobs, "fastText", rounds=11)


def release(_):
    """Whether a change has made anything slower."""
    python = release_python()
    ours, theirs = trained_model(), trained_model(python)
    jobs = {
        "bigrams": lambda python, _: run_study([1, 2], python=python),
        "unigrams": lambda python, _: run_study([1], python=python),
        "labelling": lambda python, model: twothumbs("predict", model, "new.txt", python=python),
        "one review": lambda python, model: twothumbs("predict", model, "one.txt", python=python),
    }
    for name, job in jobs.items():
        print(f" {name}")
        sides = partial(job, sys.executable, ours), partial(job, python, theirs)
        side_by_side(*sides, "the release", rounds=9)
    then = twothumbs("predict", theirs, "new.txt", python=python).output
    same = twothumbs("predict", theirs, "new.txt").output == then
    print(f"  the release's model gives the same answers, to the last digit: {same}")


def first_run(_):
    """Each job from a copy of the package that has compiled no kernel yet, and then again."""

    def demo(**options):
        shutil.rmtree("cache", ignore_errors=True)
        return twothumbs("demo", "--cache", "cache", "--out", "out", stderr=DEVNULL, **options)

    jobs = {
        "demo, which has doc2vec's kernels too": demo,
        "run": lambda **options: run_study([1, 2], **options),
        "labelling": lambda **options: twothumbs("predict", trained_model(), "new.txt", **options),
        "one review": lambda **options: twothumbs("predict", trained_model(), "one.txt", **options),
    }
    for name, job in jobs.items():
        with tempfile.TemporaryDirectory() as folder:
            uncompiled = shutil.ignore_patterns("*.kernel", "*.nbi", "*.nbc")
            shutil.copytree(tt.__path__[0], f"{folder}/twothumbs", ignore=uncompiled)
            env = os.environ | {"PYTHONPATH": folder, "XDG_CACHE_HOME": folder}
            print(f"  {name}: {job(env=env)}; again: {job(env=env)}", flush=True)


def growth(parts):
    """Each review joins the first half of a real one to the second half of another of its class."""
    rng, costs = random.Random(0), {"run": [], "labelling": []}

    def spliced(reviews, count):
        by_class = {label: [t for own, t in reviews if own == label] for label in ("neg", "pos")}
        for label in rng.choices(list(by_class), k=count):
            first, second = (text.split(" ") for text in rng.choices(by_class[label], k=2))
            yield label, " ".join(first[: len(first) // 2] + second[len(second) // 2 :])

    for size in 25_000, 250_000:
        write_parts(str(size), {name: spliced(own, size // 2) for name, own in parts.items()})
        write_lines("many.txt", (text for _, text in spliced(parts["test"], size)))
        costs["run"].append(run_study([1, 2], corpus=str(size)))
        costs["labelling"].append(twothumbs("predict", trained_model(), "many.txt"))
    for name, (small, large) in costs.items():
        time, memory = large.seconds / small.seconds, large.gigabytes / small.gigabytes
        work = large.processor_seconds / small.processor_seconds
        print(f"  {name}: 25,000 reviews: {small}; 250,000: {large}")
        print(f"    time grew {time:.1f} times, processor time {work:.1f} and memory {memory:.1f}")


JOBS = [bigrams, unigrams, labelling, release, first_run, growth]


def main(path, *chosen):
    jobs = {job.__name__.replace("_", "-"): job for job in JOBS}
    if unknown := set(chosen) - set(jobs):
        sys.exit(f"Choose from {', '.join(jobs)}, not {', '.join(unknown)}.")
    imdb = tt.read_corpus(path)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        parts = write_inputs(imdb)
        run_study([1, 2])  # So that the kernels are compiled. `first-run` times that.
        for name in chosen or jobs:
            print(name, flush=True)
            jobs[name](parts)


if __name__ == "__main__":
    main(*sys.argv[1:])
