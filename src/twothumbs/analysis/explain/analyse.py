"""What one system relies on, asked of the models that made its held-out decisions."""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from twothumbs.analysis.errors.cases import Outcomes, surest
from twothumbs.analysis.excerpts import readable
from twothumbs.analysis.explain.explanation import explain
from twothumbs.analysis.explain.findings import HeatMap, Span, SystemAnalysis
from twothumbs.analysis.explain.learning_curve import learning_curve
from twothumbs.analysis.explain.manipulations import edit_reviews, measure_changes
from twothumbs.analysis.explain.refitting import affordable_splits, refit
from twothumbs.analysis.explain.strongest import by_imitation, by_weight
from twothumbs.analysis.settings import AnalysisSettings
from twothumbs.corpus.corpus import Corpus
from twothumbs.evaluation.cross_validation import HeldOut
from twothumbs.evaluation.protocol.plan import Plan
from twothumbs.model.model import Model
from twothumbs.model.prepared import Prepared
from twothumbs.model.represented import Counted
from twothumbs.progress import Progress, silent
from twothumbs.text.tokens import Tokens

_HEAT_MAP_CHARACTERS = 8_000
_CONTRIBUTIONS = 10


def analyse_system(
    prepared: Prepared,
    corpus: Corpus,
    tokens: Tokens,
    plan: Plan,
    held_out: HeldOut,
    settings: AnalysisSettings,
    level: float,
    seed: int,
    progress: Progress = silent,
) -> SystemAnalysis:
    """Find the strongest features, explain the worst mistakes, and edit and withhold reviews."""
    labels = prepared.targets.labels
    splits = affordable_splits(prepared, tokens, plan)
    covered = np.isin(held_out.folds, [split.fold for split in splits])
    curve, notes = learning_curve(prepared, plan, held_out, level, seed)
    if any(isinstance(each, Counted) and each.features.needs_tags for each in prepared.members):
        model = prepared.model(refit(prepared, splits[0], held_out), tokens.convention)
        found = by_weight(model, splits[0].fold) or by_imitation(
            model.classes, tokens, held_out, seed
        )
        notes.append("There are no heat maps or manipulations, since edited text has no tags.")
        return SystemAnalysis(found.features, found.measure, [], [], curve, notes)
    if not covered.all():
        notes.append(
            f"Heat maps and manipulations draw on {len(splits)} of the {len(plan.tests)} folds."
        )

    outcomes = Outcomes.of(held_out, labels)
    worst = surest(covered & ~outcomes.correct, [outcomes], settings.examples)
    edited = edit_reviews(corpus, held_out, np.flatnonzero(covered), seed)
    before = held_out.decisions[edited.places]
    after, heat_maps, strongest = np.empty_like(before), {}, None
    # One fold at a time, since a model can be large.
    for done, split in enumerate(splits, start=1):
        model = prepared.model(refit(prepared, split, held_out), tokens.convention)
        strongest = strongest or by_weight(model, split.fold)
        for place in worst[held_out.folds[worst] == split.fold]:
            heat_maps[place] = _heat_map(model, corpus, held_out.rows[place])
        own = np.flatnonzero(held_out.folds[edited.places] == split.fold)
        after[own] = model.decide(
            [edited.texts[at] for at in own], pretokenized=corpus.pretokenized
        )
        progress("Analysing", done / len(splits))
    strongest = strongest or by_imitation(corpus.classes, tokens, held_out, seed)
    truth = labels[held_out.rows[edited.places]]
    return SystemAnalysis(
        features=strongest.features,
        feature_measure=strongest.measure,
        heat_maps=[heat_maps[place] for place in worst],
        manipulations=measure_changes(edited.names, truth, before, after, level, seed),
        learning_curve=curve,
        notes=notes + edited.notes,
    )


def _heat_map(model: Model, corpus: Corpus, row: int) -> HeatMap:
    text = corpus.texts[row]
    whole = explain(model, text, corpus.pretokenized)
    starts = accumulate((len(span.text) for span in whole.spans), initial=0)
    spans = [
        Span(
            readable(span.text[: _HEAT_MAP_CHARACTERS - start], corpus), float(f"{span.value:.4g}")
        )
        for span, start in zip(whole.spans, starts, strict=False)
        if start < _HEAT_MAP_CHARACTERS
    ]
    shown = replace(whole, contributions=whole.contributions[:_CONTRIBUTIONS], spans=spans)
    return HeatMap(corpus.ids[row], corpus.labels[row], shown, len(text) > _HEAT_MAP_CHARACTERS)
