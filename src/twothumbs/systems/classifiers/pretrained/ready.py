"""The kind `pretrained`: a published classifier, used as it comes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self

import numpy as np
import scipy
from pydantic import Field

from twothumbs.core.errors import InputError
from twothumbs.core.progress import Progress, silent
from twothumbs.core.tasks.cores import usable_cores
from twothumbs.core.tasks.task import Call, Task
from twothumbs.core.wording import listed
from twothumbs.corpus.corpus import Texts
from twothumbs.corpus.questions import Query
from twothumbs.systems.classifiers.contract import Classifier, FittedClassifier
from twothumbs.systems.classifiers.decisions import (
    NO_CLASS,
    Answers,
    check_map_targets,
    class_numbers,
    decisions_from_logits,
)
from twothumbs.systems.kinds.contract import Method, Unsaved, same_shape
from twothumbs.systems.kinds.pretrained import (
    TRANSFORMERS,
    CorpusOutputs,
    PretrainedKind,
    model_names,
    reading_details,
    timed_outputs,
)
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.pretrained.settings import PinnedModel
from twothumbs.tables.labels import canonical_label, in_any_spelling
from twothumbs.tables.options import NameOrNumber


@dataclass(frozen=True, eq=False)
class ReadyClassifier(FittedClassifier):
    saved_as = "pretrained"
    reads_slowly = True

    model: PinnedModel
    numbers: list[int]
    """The class that each of the model's labels stands for."""
    classes: int
    independent_labels: bool = False
    """Whether each label's logit gives its probability by itself, and not by a softmax."""
    seconds_each: Annotated[float, Unsaved] = 0.0
    known: Annotated[dict[str, np.ndarray], Unsaved] = field(default_factory=dict)
    """The logits of the corpus's texts."""
    names: Annotated[Sequence[str], Unsaved] = ()
    """Those of the classes."""

    def for_query(self, query: Query) -> Self | None:
        """It gives every aspect the polarity of the whole text, and cannot tell a mention."""
        theirs = [*class_numbers(self.names, query.classes).tolist(), NO_CLASS]
        numbers = [theirs[number] for number in self.numbers]
        if query.about == "mention" or len(set(numbers) - {NO_CLASS}) < 2:
            return None
        return replace(self, numbers=numbers, classes=len(query.classes))

    def fit(self, inputs: list[str], labels: np.ndarray, seed: int) -> Self:
        return self

    def decide(self, inputs: list[str]) -> np.ndarray:
        if inputs and all(text in self.known for text in inputs):
            logits = np.stack([self.known[text] for text in inputs])
        else:
            from twothumbs.systems.pretrained.network.running import classify

            logits = classify(self.model, inputs, usable_cores())
        if self.independent_labels:
            logits = scipy.special.log_expit(logits)
        return decisions_from_logits(logits_by_class(logits, self.numbers, self.classes))

    def answer(self, inputs: list[str]) -> Answers:
        return Answers(self.decide(inputs), seconds=self.seconds_each * len(inputs))

    def check_sizes(self, width: int | None, decisions: int) -> None:
        same_shape("classes", (max(self.classes, max(self.numbers) + 1),), max(decisions, 2))

    def size(self) -> int:
        return self.model.snapshot.size()

    @property
    def notes(self) -> list[str]:
        return [self.model.needs]


class PretrainedClassifier(PretrainedKind, Classifier):
    kind: Literal["pretrained"] = "pretrained"
    map: dict[NameOrNumber, NameOrNumber] = Field(default_factory=dict)

    takes = ("text",)
    learns = False
    saved_parts = (ReadyClassifier,)

    def check(self, workspace: Workspace) -> None:
        self._numbers(workspace)
        super().check(workspace)

    def learner(self, workspace: Workspace) -> Call:
        model, corpus, cost = self.pin(workspace), workspace.corpus, self.guess_seconds(workspace)
        label = f"Labelling with {self.short_name}"
        logits = Task(
            label, classify_corpus, model, corpus.without_labels, cost=cost, parallel=True
        )
        independent = self.recipe(workspace).independent_labels
        names = corpus.questions.every_class
        ready = ReadyClassifier(model, self._numbers(workspace), len(names), independent)
        return Call(with_logits, [ready, names, corpus.without_labels, logits])

    @property
    def name(self) -> str:
        return self.short_name

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        text = (
            f"A published classifier ({model_names(used)}) is used as it comes, and learns nothing "
            "from this corpus."
        )
        return Method("a pretrained classifier", [text], [*reading_details(used)], TRANSFORMERS)

    def disclosures(self, workspace: Workspace) -> list[str]:
        classes = workspace.corpus.questions.every_class
        missing = classes_out_of_reach(self._numbers(workspace), classes)
        never = [f"{self.short_name} can never answer {listed(missing)}"] if missing else []
        if workspace.corpus.aspects:
            never.append(
                f"{self.short_name} knows no aspects, so each is taken to be mentioned if it "
                "usually is, with the polarity of the whole text"
            )
        return super().disclosures(workspace) + never

    def _numbers(self, workspace: Workspace) -> list[int]:
        labels = self.recipe(workspace).labels
        if len(labels) < 2:
            raise InputError(
                f"{self.model}: has no classifier of its own with two labels or more. Use it as "
                'features of the kind "encoder", or train it with the kind "finetune".'
            )
        return match_labels(self.model, labels, workspace.corpus.questions.every_class, self.map)


def classify_corpus(
    model: PinnedModel, corpus: Texts, threads: int = 1, progress: Progress = silent
) -> CorpusOutputs:
    from twothumbs.systems.pretrained.network.running import classify

    return timed_outputs(classify, model, corpus, threads, progress)


def with_logits(
    ready: ReadyClassifier, names: list[str], corpus: Texts, logits: CorpusOutputs
) -> ReadyClassifier:
    known = dict(zip(corpus.texts, logits.values, strict=True))
    return replace(ready, seconds_each=logits.seconds_each, known=known, names=names)


_OUT_OF_REACH = 10.0
"""How far below the others a class lies, in log-odds, when no label stands for it."""


def match_labels(
    model: str, labels: Sequence[str], classes: Sequence[str], mapping: Mapping[str, str]
) -> list[int]:
    """The class that each label stands for, or `NO_CLASS` where `mapping` gives it ""."""
    own = set(map(canonical_label, labels))
    for label in mapping:
        if canonical_label(label) not in own:
            raise InputError(f'map: {model} has no label "{label}". It has {listed(labels)}.')
    check_map_targets(filter(None, mapping.values()), classes)
    given = in_any_spelling(mapping)
    meant = [given.get(canonical_label(label), label) for label in labels]
    numbers = class_numbers(meant, classes).tolist()
    both = f"{model} has the labels {listed(labels)}, but the classes are {listed(classes)}"
    if strays := [each for each, n in zip(meant, numbers, strict=True) if each and n == NO_CLASS]:
        raise InputError(
            f'{both}. Say which is which with map = {{ "{strays[0]}" = "CLASS" }}. '
            'A label that is mapped to "" is never chosen.'
        )
    if len(set(numbers) - {NO_CLASS}) < 2:
        raise InputError(f"map: {both}, and at least two of those need a label.")
    if not mapping and (missing := classes_out_of_reach(numbers, classes)):
        raise InputError(
            f"{both}, so it can never answer {listed(missing)}. To score it all the same, spell "
            f'out a map, such as map = {{ "{labels[0]}" = "{classes[numbers[0]]}" }}.'
        )
    return numbers


def classes_out_of_reach(numbers: Sequence[int], classes: Sequence[str]) -> list[str]:
    return [name for number, name in enumerate(classes) if number not in numbers]


def logits_by_class(logits: np.ndarray, numbers: Sequence[int], classes: int) -> np.ndarray:
    """A column for each class, in which the probabilities of its labels add up.

    >>> np.exp(logits_by_class(np.log([[1, 2, 3, 4]]), [1, NO_CLASS, 0, 0], classes=2)).round(9)
    array([[7., 1.]])
    """
    by_class = np.repeat(logits.min(axis=1, keepdims=True) - _OUT_OF_REACH, classes, axis=1)
    for number in set(numbers) - {NO_CLASS}:
        by_class[:, number] = scipy.special.logsumexp(logits[:, np.equal(numbers, number)], axis=1)
    return by_class
