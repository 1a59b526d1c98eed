"""How good a project's model is after no answers and after 200, beside small-text and SetFit.

    python benchmarks/few_labels.py SUITE [ours] [ngrams] [small-text] [setfit]

SUITE holds alexa.csv, tweets.csv and films.csv. Every third row is held out, and the others' true
labels stand in for a person's. The peers need `pip install small-text setfit`.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

import twothumbs as tt
from twothumbs.labelling.learning.views import ENGLISH_ENCODER, embedded, pinned_encoder
from twothumbs.systems.features.encoder import learn_standardising

ANSWERS, AT_A_TIME, RUNS = 200, 10, 5


def ours(pool, texts, seed, model=()):
    truth = dict(zip(pool.text, pool.label, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.labels")
        project = tt.open_project(path, sorted(set(pool.label)), model=model, seed=seed)
        project.add(pool[["text"]])
        first = project.model().predict(texts) if not seed else None  # It has no randomness.
        for _ in range(ANSWERS // AT_A_TIME):
            for review in project.next(AT_A_TIME, goal="model"):
                project.answer(review.id, truth[review.text])
        return first, project.model().predict(texts)


def ngrams(pool, texts, seed):
    return ours(pool, texts, seed, "ngrams")


def small_text(pool, texts, seed):
    """Uncertainty sampling on our vectors, from a balanced first ten, which it needs labels for."""
    import small_text as st
    from sklearn.linear_model import LogisticRegression

    np.random.seed(seed)  # noqa: NPY002 (it has no generator of its own)
    known, tested = (embedded(pinned_encoder(ENGLISH_ENCODER), [*t]) for t in (pool.text, texts))
    known, tested = map(learn_standardising(known).apply, (known, tested))
    labels, classes = pd.factorize(pool.label)
    solver = LogisticRegression(C=3, class_weight="balanced")
    learner = st.PoolBasedActiveLearner(
        st.SklearnClassifierFactory(solver, len(classes)),
        st.BreakingTies(),
        st.SklearnDataset(known, labels, np.arange(len(classes))),
    )
    first = st.random_initialization_balanced(labels, AT_A_TIME)
    learner.initialize_data(first, labels[first])
    for _ in range(ANSWERS // AT_A_TIME - 1):
        learner.update(labels[learner.query(AT_A_TIME)])
    return None, classes[learner.classifier.model.predict(tested)]


def setfit(pool, texts, seed):
    """On random answers, with a small encoder, since two cores take too long over a larger."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    answers = Dataset.from_pandas(pool.sample(ANSWERS, random_state=seed), preserve_index=False)
    with tempfile.TemporaryDirectory() as folder:
        quiet = {"save_strategy": "no", "report_to": "none", "show_progress_bar": False}
        arguments = TrainingArguments(folder, num_iterations=5, seed=seed, **quiet)
        model.model_body.max_seq_length = 64  # Its own max_length does not shorten the pairs.
        Trainer(model=model, args=arguments, train_dataset=answers).train()
    model.model_body.max_seq_length = 256
    return None, list(model.predict(list(texts)))


METHODS = {"ours": ours, "ngrams": ngrams, "small-text": small_text, "setfit": setfit}

if __name__ == "__main__":
    from twothumbs.core.tasks.cache import Cache
    from twothumbs.core.tasks.kept_answers import keeping_answers_in

    for method in sys.argv[2:] or METHODS:
        for name in "alexa", "tweets", "films":
            rows = pd.read_csv(Path(sys.argv[1], f"{name}.csv"), dtype=str, keep_default_na=False)
            rows["label"] = rows.label.replace({"0": "neg", "1": "pos"})
            pool, held = rows[rows.index % 3 > 0], rows[rows.index % 3 == 0]
            with keeping_answers_in(Cache.at()):  # So that the held-out rows are embedded once.
                seeds = range(1 if method == "setfit" else RUNS)
                runs = [METHODS[method](pool, held.text, seed) for seed in seeds]
            before, after = (
                [
                    100 * f1_score(held.label, each, average="macro")
                    for each in said
                    if each is not None
                ]
                for said in zip(*runs, strict=True)
            )
            start = f"no answers {np.mean(before):.1f}, " if before else ""
            spread = f"{min(after):.1f} to {max(after):.1f}"
            print(
                f"{method}, {name}: {start}{ANSWERS} answers {np.mean(after):.1f} ({spread})",
                flush=True,
            )
