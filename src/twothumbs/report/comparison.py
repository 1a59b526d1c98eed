"""Compare the predictions of any programs."""

import hashlib
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Literal

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment, Segments
from rich.text import Text

from twothumbs.evaluation.comparison.measurements import MeanScore, score_mean
from twothumbs.evaluation.comparison.pairs import (
    Pair,
    SignificanceSettings,
    compare_measurements,
    compare_pairs,
)
from twothumbs.evaluation.comparison.signature import signature
from twothumbs.evaluation.metrics import Scores, score_system
from twothumbs.exchange.sources import Source, name_sources, read_sources
from twothumbs.report.terminal import tables as terminal
from twothumbs.settings import validated
from twothumbs.stats.permutation import check_resampling

_MOST_SYSTEMS_IN_DETAIL = 5


@dataclass(frozen=True, repr=False)
class Comparison:
    """Each system's scores and each pair's tests. It prints as tables."""

    systems: Mapping[str, Scores | MeanScore]
    comparisons: list[Pair]
    significance: SignificanceSettings
    signature: str

    def to_json(self) -> str:
        """Return everything, under the same keys as a study's results.json."""
        content = {
            "format": 1,
            "signature": self.signature,
            "significance": self.significance.model_dump(),
            "systems": {name: asdict(scores) for name, scores in self.systems.items()},
            "comparisons": [asdict(pair) for pair in self.comparisons],
        }
        return json.dumps(content, indent=2, allow_nan=False)

    def __repr__(self) -> str:
        text = io.StringIO()
        console = Console(file=text, width=80, color_system=None, force_jupyter=False)
        console.print(self, crop=False)
        return text.getvalue().rstrip()

    def __rich_console__(self, _: Console, __: ConsoleOptions) -> Iterator[RenderableType]:
        for section in self._sections():
            yield from (section, Text())
        yield Segments([Segment(self.signature), Segment.line()])

    def _sections(self) -> Iterator[RenderableType]:
        names, settings = list(self.systems), self.significance
        scores = {name: s for name, s in self.systems.items() if isinstance(s, Scores)}
        means = {name: s for name, s in self.systems.items() if isinstance(s, MeanScore)}
        if scores:
            yield terminal.systems_table(scores, level=settings.level)
        else:
            yield terminal.means_table(means, settings.level)
        if len(names) <= _MOST_SYSTEMS_IN_DETAIL:
            yield from (terminal.system_details(*system) for system in scores.items())
            yield terminal.pair_table(names, self.comparisons, settings)
        yield terminal.significance_matrix(names, self.comparisons, settings)


def compare(
    *systems: "Source | Mapping[str, Source]",
    test: Literal["permutation", "sign", "mcnemar"] = "permutation",
    level: float = 0.05,
    resamples: int = 5000,
    seed: int = 0,
    encoding: str | None = None,
) -> Comparison:
    """Score two or more systems, and test each pair, pairing their rows by id.

    A system is a file or DataFrame with the columns id, label and predicted (or id and score), or
    a folder of SVMlight files. To name the systems yourself, pass one mapping.

    >>> import pandas as pd
    >>> good = pd.DataFrame({"id": range(6), "label": [0, 1] * 3, "predicted": [0, 1] * 3})
    >>> bad = good.assign(predicted=[1, 0] * 3)
    >>> compare({"good": good, "bad": bad}).comparisons[0].p
    0.03125
    """
    check_resampling(resamples, seed)
    settings = validated(
        SignificanceSettings, {"test": test, "level": level, "resamples": resamples}
    )
    predictions, measurements = read_sources(_named(systems), encoding)
    scores: Mapping[str, Scores | MeanScore]
    if predictions:
        scores = {name: score_system(rows, level) for name, rows in predictions.items()}
        pairs = compare_pairs(predictions, settings, seed)
        first = next(iter(predictions.values()))
        fingerprint = _fingerprint(zip(first.ids, first.labels, strict=True))
    else:
        scores = {name: score_mean(rows, level) for name, rows in measurements.items()}
        pairs = compare_measurements(measurements, settings, seed)
        fingerprint = _fingerprint(next(iter(measurements.values())).ids)
    return Comparison(scores, pairs, settings, signature(fingerprint, "by-id", settings, seed))


def _named(systems: tuple) -> dict[str, Source]:
    if len(systems) == 1 and isinstance(systems[0], Mapping):
        return {str(name): source for name, source in systems[0].items()}
    if len(systems) == 1 and isinstance(systems[0], list | tuple):
        return name_sources(systems[0])
    return name_sources(systems)


def _fingerprint(items: Iterable[str] | Iterable[tuple[str, str]]) -> str:
    """Identify the test set, whatever the order of its rows."""
    return hashlib.sha256(json.dumps(sorted(items)).encode()).hexdigest()
