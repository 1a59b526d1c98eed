"""Cross-validation: every decision comes from a system that never trained on that document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from twothumbs.classifiers.rules import scores, winners
from twothumbs.corpus.corpus import Corpus
from twothumbs.evaluation.deployment import TestSetRun, deploy
from twothumbs.evaluation.predictions import Predictions
from twothumbs.evaluation.protocol.plan import Split
from twothumbs.model.digests import text_digests
from twothumbs.model.prepared import Prepared
from twothumbs.progress import Progress, silent
from twothumbs.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Decisions on some rows of a corpus, in its order."""

    rows: np.ndarray
    folds: np.ndarray
    decisions: np.ndarray
    features: int
    """How many features a fold had, on average."""
    converged: bool

    def predictions(self, corpus: Corpus) -> Predictions:
        classes = corpus.classes
        return Predictions(
            ids=[corpus.ids[row] for row in self.rows],
            folds=self.folds.tolist(),
            labels=[corpus.labels[row] for row in self.rows],
            predicted=[classes[winner] for winner in winners(self.decisions)],
            scores=scores(self.decisions).tolist(),
        )


def cross_validate(
    prepared: Prepared, splits: Sequence[Split], progress: Progress = silent
) -> HeldOut:
    decisions, features, converged = [], [], True
    for done, split in enumerate(splits, start=1):
        fitted = prepared.fit(split.train)
        decisions.append(prepared.decide(fitted, split.test))
        features.append(sum(member.features for member in fitted.members))
        converged &= fitted.converged
        progress("Cross-validating", done / len(splits))
    rows = np.concatenate([split.test for split in splits])
    folds = np.concatenate([np.full(len(split.test), split.fold) for split in splits])
    order = np.argsort(rows)
    mean_features = round(sum(features) / len(features))
    return HeldOut(
        rows[order], folds[order], np.concatenate(decisions)[order], mean_features, converged
    )


def fit_and_deploy(
    prepared: Prepared,
    corpus: Corpus,
    tokens: Tokens,
    rows: np.ndarray,
    test_set: Corpus,
    level: float,
) -> TestSetRun:
    """Train on some rows of the corpus, and test on another corpus."""
    model = prepared.model(prepared.fit(rows), tokens.convention)
    digests = text_digests(corpus.select(rows).texts)
    return deploy(replace(model, trained_on=digests), test_set, level)
