"""How much of the gap between n-grams and `modern`'s best a cascade and a student close.

    python benchmarks/thrift.py SUITE airline_tweets.csv.gz [tweets] [alexa] [films]

SUITE holds those three sets. The student runs on the tweets, with the other airline tweets
unlabelled. Speeds are those of the trained models, one after another, on the same texts.
"""

import sys
import time
import tomllib
import warnings
from importlib.resources import files
from pathlib import Path

import twothumbs as tt

STUDY = tomllib.loads((files("twothumbs.study.presets") / "modern.toml").read_text("utf-8"))
PARTS = STUDY["systems"]["best"]["features"]["parts"]
STUDENT = {
    "features": {"kind": "joined", "parts": {n: PARTS[n] for n in ("words", "characters")}},
    "classifier": {"kind": "svm", "class_weight": "balanced"},
    "teacher": "best",
    "unlabelled": str(Path(sys.argv[2]).absolute()),
}


def texts_a_second(model, texts):
    model.predict(texts[:50])
    started = time.perf_counter()
    model.predict(texts)
    return len(texts) / (time.perf_counter() - started)


def measure(name):
    corpus = tt.read_corpus(Path(sys.argv[1], f"{name}.csv"))
    systems = {each: STUDY["systems"][each] for each in ("words", "best", "thrifty")}
    systems |= {"student": STUDENT} if name == "tweets" else {}
    study = STUDY | {"systems": systems, "significance": {"metric": "macro-f1"}}
    found = tt.run_study(study, corpus=corpus, analysis=False)
    words, best = (found.systems[each].macro_f1 for each in ("words", "best"))
    print(f"{name}: words {words:.1%}, best {best:.1%}", flush=True)
    # A cascade is surer of its own training texts, so the timed ones are kept from the models.
    timed = corpus.select(range(0, len(corpus), 10)).texts
    rest = corpus.select(row for row in range(len(corpus)) if row % 10)
    quick = study | {"protocol": STUDY["protocol"] | {"test_fold": 1}}
    speeds = {
        each: texts_a_second(tt.train_model(quick, each, corpus=rest), timed)
        for each in list(systems)[1:]
    }
    for each in list(systems)[2:]:
        score, times = found.systems[each].macro_f1, speeds[each] / speeds["best"]
        closed = (score - words) / (best - words)
        print(
            f"  {each} {score:.1%}: {closed:.0%} of the gap, {times:.1f} times as fast", flush=True
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", tt.TwoThumbsWarning)
    for chosen in sys.argv[3:] or ["tweets", "alexa", "films"]:
        measure(chosen)
