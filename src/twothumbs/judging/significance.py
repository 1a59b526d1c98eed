"""The `[significance]` table, and the signature that says how a result was obtained."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from twothumbs.core.limits import MAX_RESAMPLES
from twothumbs.core.options import Flag
from twothumbs.core.settings import Settings
from twothumbs.judging.metrics import ACCURACY, METRICS, Metric, MetricChoice, fitting_metric
from twothumbs.tables.labels import in_class_order
from twothumbs.version import __version__


class SignificanceSettings(Settings):
    """The test that decides, its two-sided level, and the metric that it compares."""

    test: Annotated[
        Literal["permutation", "sign", "mcnemar"], Flag(None, "The test that decides.")
    ] = "permutation"
    level: Annotated[float, Field(ge=1e-12, lt=1), Flag("P", "The two-sided level.")] = 0.05
    resamples: Annotated[
        int, Field(ge=1, le=MAX_RESAMPLES), Flag("N", "Swaps in the permutation test.")
    ] = 5000
    metric: Annotated[MetricChoice, Flag("NAME", f"What decides: {', '.join(METRICS)}.")] = "auto"
    margin: Annotated[
        float | None,
        Field(ge=0, le=1e12, exclude_if=lambda margin: margin is None),
        Flag("SIZE", "How much worse is good enough, in points, or for mae in classes."),
    ] = None

    @model_validator(mode="after")
    def _test_suits_metric(self) -> Self:
        if self.metric != "auto" and self.test not in (metric := self.decided_by).tests:
            raise ValueError(
                f'the test "{self.test}" compares accuracy only. '
                f'For {metric.name}, use "{metric.tests[0]}"'
            )
        return self

    @property
    def too_few_resamples(self) -> bool:
        """Whether the test samples its p-value too coarsely ever to reach the level."""
        return self.test == "permutation" and 1 / (self.resamples + 1) > self.level

    @property
    def decided_by(self) -> Metric[Any]:
        """The metric, once it is settled."""
        return METRICS[self.metric]

    def settled(self, fitting: Metric[Any]) -> Self:
        """Replace "auto" by the metric that fits, if the test can compare it."""
        if self.metric != "auto":
            return self
        metric = fitting if self.test in fitting.tests else ACCURACY
        return self.model_copy(update={"metric": metric.key})

    def settled_for(self, labels: Sequence[str]) -> Self:
        """Settle "auto" by these true labels, and refuse a metric that cannot judge them."""
        settled = self.settled(fitting_metric(labels))
        settled.decided_by.check_classes(in_class_order(labels))
        return settled


def signature(fingerprint: str, protocol: str, settings: SignificanceSettings, seed: int) -> str:
    """Name all that two results must share to be comparable."""
    fields = {
        "corpus": fingerprint[:12],
        "protocol": protocol,
        "test": settings.test,
        **({} if settings.metric in (ACCURACY.key, "auto") else {"metric": settings.metric}),
        "level": settings.level,
        "resamples": settings.resamples,
        "seed": seed,
        "twothumbs": __version__,
    }
    return "|".join(f"{name}:{value}" for name, value in fields.items())
