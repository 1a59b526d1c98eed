"""A system's settings: a classifier, and the features that it gets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import not_
from typing import Any, Self

from pydantic import Field, model_validator

from twothumbs.core.settings import Settings
from twothumbs.core.tasks.task import Call
from twothumbs.core.wording import joined
from twothumbs.systems.classifiers.contract import AnyClassifier
from twothumbs.systems.classifiers.kinds import CLASSIFIERS
from twothumbs.systems.features.contract import (
    AnyFeatures,
    Features,
    Nothing,
    RawTexts,
    RowNumbers,
    Use,
)
from twothumbs.systems.features.kinds import FEATURES
from twothumbs.systems.kinds.contract import Kind, Kinds, Method
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.llm.server import Server
from twothumbs.systems.model.over_others import OverOthers
from twothumbs.systems.model.teacher import Teacher

CLASSIFIERS.add_homes(__package__, {"cascade": "cascade:Cascade"}, CLASSIFIERS.default)
FEATURES.shared_parts.append(f"{__package__}.cascade:TwoStages")
_WITHOUT_FEATURES = {"text", "rows"}


@dataclass(frozen=True)
class Definition:
    """A system in words."""

    features: str
    classifier: str


@dataclass(frozen=True)
class Methods:
    """Each kind that some systems use, in words."""

    features: list[Method]
    classifiers: list[Method]


class System(Settings):
    features: AnyFeatures | None
    classifier: AnyClassifier
    teacher: Teacher | None = Field(default=None, exclude_if=not_)

    @property
    def own_parts(self) -> list[Kind]:
        features = self.features.components if self.features else []
        return [*features, self.classifier, *filter(None, [self.teacher])]

    @property
    def parts(self) -> list[Kind]:
        """With those of the systems that it builds on, once it is `using` them."""
        return [*self.own_parts, *(part for each in self._others() for part in each.parts)]

    @property
    def over(self) -> OverOthers | None:
        """Its part that builds on other systems, if it has one."""
        return next((part for part in self.own_parts if isinstance(part, OverOthers)), None)

    def using(self, others: list[list["System"]]) -> Self:
        role = next(role for role, part in self if isinstance(part, OverOthers))
        return self.model_copy(update={role: getattr(self, role).using(others)})

    @property
    def servers(self) -> list[Server]:
        return [server for part in self.parts for server in part.servers]

    @property
    def has_cost(self) -> bool:
        return self.classifier.has_cost and all(each.has_cost for each in self._others(kept=True))

    def _others(self, kept: bool = False) -> list["System"]:
        over = self.over
        return list(chain(*over.others)) if over and (over.keeps_others or not kept) else []

    @property
    def used_features(self) -> Features | None:
        return None if self.classifier.is_baseline else self.features

    @property
    def why_no_new_text(self) -> str | None:
        return next(filter(None, (part.why_no_new_text for part in self.parts)), None)

    @property
    def why_not_saved(self) -> str | None:
        saved: list[Kind | System] = [*self.own_parts, *self._others(kept=True)]
        return next(filter(None, (each.why_not_saved for each in saved)), None)

    @property
    def cheap_to_refit(self) -> bool:
        features = self.used_features
        own = self.classifier.cheap_to_refit and (not features or features.cheap_to_refit)
        return own and not self.teacher and all(each.cheap_to_refit for each in self._others())

    @property
    def family(self) -> str:
        """What it shares with the systems that are much like it."""
        if not self.features:
            return self.classifier.kind
        own = self.classifier.own_family
        return f"{self.classifier.kind} on {self.features.name}" if own else self.features.name

    @property
    def definition(self) -> Definition:
        features = "raw text" if "text" in self.classifier.takes else "none"
        if self.used_features:
            features = self.used_features.definition
        taught = f", {self.teacher.name}" if self.teacher else ""
        return Definition(features, self.classifier.definition + taught)

    def representation(self, workspace: Workspace, use: Use) -> Call:
        if self.classifier.is_baseline:
            return Call(Nothing, [])
        if self.features:
            return self.features.representation(workspace, use)
        if "text" in self.classifier.takes:
            return Call(RawTexts, [workspace.corpus.without_labels])
        return Call(RowNumbers, [])

    def overridden(self, overrides: Mapping[str, Any]) -> Self:
        features = self.features and self.features.overridden(overrides)
        return self.model_copy(update={"features": features})

    @model_validator(mode="before")
    @classmethod
    def _fill_in_defaults(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        features, classifier = values.get("features"), values.get("classifier", {})
        if kind := CLASSIFIERS.named_in(classifier):
            if features is None and _WITHOUT_FEATURES.isdisjoint(kind.takes):
                features = {}
            if isinstance(features, dict) and (theirs := FEATURES.named_in(features)):
                own = kind.feature_defaults
                features = {key: own[key] for key in own if key in theirs.model_fields} | features
        return values | {"features": features, "classifier": classifier}

    @model_validator(mode="after")
    def _match_features_to_classifier(self) -> Self:
        features, classifier = self.features, self.classifier
        if features is None or features.gives in classifier.takes:
            return self
        if not (wanted := [each for each in classifier.takes if each not in _WITHOUT_FEATURES]):
            raise ValueError(f'"{classifier.kind}" takes no features. Leave them out')
        suited = [
            f'"{name}"'
            for name, kind in zip(CLASSIFIERS.by_name, CLASSIFIERS, strict=True)
            if features.gives in kind.takes and not kind.is_baseline
        ]
        raise ValueError(
            f'"{classifier.kind}" needs {joined(wanted, "or")}, and {features.name} gives none. '
            f"Use {joined(suited, 'or')}"
        )


def describe_methods(systems: Sequence[System], training_documents: int) -> Methods:
    def methods(kinds: Kinds[Any], parts: Sequence[Kind]) -> list[Method]:
        uses = [[part for part in parts if part.kind == name] for name in kinds.by_name]
        return [type(used[0]).method(used, training_documents) for used in uses if used]

    reading = [system for system in systems if not system.classifier.is_baseline]
    teachers = [system.teacher for system in systems if system.teacher]
    return Methods(
        methods(FEATURES, [part for system in reading for part in system.parts]),
        methods(CLASSIFIERS, [system.classifier for system in systems])
        + [Teacher.method(teachers, training_documents)] * bool(teachers),
    )
