"""What a saved model says about itself."""

from dataclasses import dataclass, field

from twothumbs.core.settings import in_brief
from twothumbs.core.wording import percent
from twothumbs.stats.intervals import Interval
from twothumbs.systems.model.system import System


@dataclass(frozen=True, kw_only=True)
class Card:
    system: str
    settings: dict[str, System]
    """The system's settings after tuning, or those of each member of an ensemble."""
    corpus: str
    fingerprint: str
    labels: dict[str, int]
    """How many documents of each class it was trained on."""
    correct: int
    total: int
    interval: Interval
    """Of the held-out accuracy, which comes from the study's protocol."""
    signature: str
    versions: dict[str, str]
    notes: list[str]
    aspects: dict[str, int] = field(default_factory=dict)
    """How many of those documents mention each."""
    pair_f1: float | None = None

    @property
    def accuracy(self) -> float:
        return self.correct / self.total

    def __str__(self) -> str:
        counts = [*self.labels.items(), *self.aspects.items()]
        classes = ", ".join(f"{label}: {count:,}" for label, count in counts)
        held_out = (
            [accuracy_in_full(self.correct, self.total, self.interval)] if self.labels else []
        )
        held_out += [] if self.pair_f1 is None else [f"aspects' pair-F1 {percent(self.pair_f1)}"]
        lines = [
            f"System     {self.system}",
            f"Corpus     {self.corpus} ({classes})",
            f"Held out   {'; '.join(held_out)}",
            *(f"Settings   {name}: {_in_words(each)}" for name, each in self.settings.items()),
            f"Signature  {self.signature}",
        ]
        return "\n".join(lines + self.notes)


def accuracy_in_full(correct: int, total: int, interval: Interval) -> str:
    span = f"{percent(interval.low)} to {percent(interval.high)}"
    return f"{percent(correct / total)} ({span}), {correct:,} of {total:,}"


def _in_words(system: System) -> str:
    """Each part's kind, and those of its settings that are not defaults."""
    return "; ".join(
        f"{part.kind} {in_brief(part.model_dump(exclude_defaults=True))}".strip()
        for part in filter(None, [system.features, system.classifier, system.teacher])
    )
