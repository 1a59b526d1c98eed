"""The kind `llm`: a language model behind any OpenAI-compatible server."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib import metadata
from itertools import chain, zip_longest
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, ValidationInfo, field_validator

from twothumbs.core.wording import counted, joined
from twothumbs.corpus.questions import UNKNOWN, Questions
from twothumbs.systems.classifiers.aspect_sheet import class_finder, decisions_on
from twothumbs.systems.classifiers.contract import Classifier, FittedClassifier
from twothumbs.systems.classifiers.decisions import NO_CLASS, Answers, check_map_targets
from twothumbs.systems.kinds.contract import Method, Sender, Unsaved, same_shape
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.llm.exchange import Reply
from twothumbs.systems.llm.line import Line, why_no_extra
from twothumbs.systems.llm.prompt import FOR_AN_ASPECT, FOR_THE_LABEL, Prompt
from twothumbs.systems.llm.server import Server
from twothumbs.tables.answers.classes import ClassFinder
from twothumbs.tables.aspects import NOT_MENTIONED, TAGGED
from twothumbs.tables.options import NameOrNumber

_UNFINISHED = re.compile(r"[^.!?\n]*\Z")
_THOUGHTS = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)
_LONGEST_CUT_OFF_ANSWER = 2


class Plug:
    """A saved model's has no leave to send, until it is given a line."""

    def __init__(self, line: Line | None = None) -> None:
        self.line = line or Line()


@dataclass(frozen=True, eq=False)
class LlmClassifier(FittedClassifier):
    saved_as = "llm"
    reads_slowly = True

    server: Server
    prompts: list[Prompt]
    """The label's, if there is one, and then each aspect's."""
    map: dict[str, str]
    plug: Annotated[Plug, Unsaved] = field(default_factory=Plug)

    @property
    def senders(self) -> list[Sender]:
        return [self]

    def connect(self, line: Line) -> None:
        self.plug.line = line

    def rehearse(self, line: Line, texts: Sequence[str]) -> None:
        replace(self, plug=Plug(line)).decide(texts)

    def decide(self, inputs: Sequence[str]) -> np.ndarray:
        return self.answer(inputs).decisions

    def answer(self, inputs: Sequence[str]) -> Answers:
        rows = [row for row, text in enumerate(inputs) if text.strip()]
        asked = [(prompt, inputs[row]) for prompt in self.prompts for row in rows]
        replies = self.plug.line.ask(self.server, asked)
        said, chosen = iter(replies.each), np.full((len(self.prompts), len(inputs)), NO_CLASS)
        for prompt, own in zip(self.prompts, chosen, strict=True):
            find = class_finder(prompt.classes, self.map)
            own[rows] = [_class_in(next(said), find) for _ in rows]
        by_aspect = {p.aspect: own for p, own in zip(self.prompts, chosen, strict=True) if p.aspect}
        first = dict(zip(rows, map(_as_a_stray, replies.each), strict=False))
        strays = [first.get(row, "") for row in np.flatnonzero(chosen[0] == NO_CLASS).tolist()]
        decisions = decisions_on(self._questions, chosen[0], by_aspect)
        return Answers(decisions, False, strays, replies.seconds, replies.usage)

    def check_sizes(self, width: int | None, decisions: int) -> None:
        same_shape("prompts", (self._questions.width if self.prompts else 0,), decisions)

    def size(self) -> int | None:
        return None

    @property
    def notes(self) -> list[str]:
        examples = " This file holds its examples in full." * any(p.examples for p in self.prompts)
        return [f"It sends each text to {self.server.base_url}, and needs --allow-host.{examples}"]

    @property
    def _questions(self) -> Questions:
        classes = next((each.classes for each in self.prompts if not each.aspect), [])
        return Questions(classes, {p.aspect: p.classes[1:] for p in self.prompts if p.aspect})


def _class_in(reply: Reply, find: ClassFinder) -> int:
    """An unfinished sentence may have been about to say anything, unless it is just a class."""
    text = _THOUGHTS.sub("", reply.text)
    if reply.ending == "cut off" and len(text.split()) > _LONGEST_CUT_OFF_ANSWER:
        text = _UNFINISHED.sub("", text)
    return NO_CLASS if reply.ending == "refused" else find(text)


def _as_a_stray(reply: Reply) -> str:
    return reply.text if reply.ending == "whole" else f"({reply.ending}) {reply.text}".rstrip()


class Llm(Server, Classifier):
    kind: Literal["llm"] = "llm"
    prompt: str = FOR_THE_LABEL
    aspect_prompt: str = FOR_AN_ASPECT
    examples: int = Field(default=0, ge=0, le=500)
    map: dict[NameOrNumber, NameOrNumber] = Field(default_factory=dict)

    takes = ("text",)
    saved_parts = (LlmClassifier,)

    @field_validator("prompt", "aspect_prompt")
    @classmethod
    def _has_its_places(cls, template: str, info: ValidationInfo) -> str:
        for place in ["{text}", "{aspect}"][: 1 + (info.field_name == "aspect_prompt")]:
            if place not in template:
                raise ValueError(f"say where the {place[1:-1]} goes, with {place}")
        return template

    @property
    def server(self) -> Server:
        return Server(**{key: getattr(self, key) for key in Server.model_fields})

    @property
    def servers(self) -> list[Server]:
        return [self.server]

    @property
    def missing_extra(self) -> str | None:
        return why_no_extra()

    def check(self, workspace: Workspace) -> None:
        questions = workspace.corpus.questions
        of_aspects = [NOT_MENTIONED, TAGGED] if questions.aspects else []
        check_map_targets(self.map.values(), [*questions.every_class, *of_aspects])

    def learner(self, workspace: Workspace) -> "LlmLearner":
        return LlmLearner(self, workspace.corpus.questions, workspace.line)

    def libraries(self, workspace: Workspace) -> dict[str, str]:
        return {"openai": metadata.version("openai")}

    def disclosures(self, workspace: Workspace) -> list[str]:
        return [
            "an LLM may have seen these texts before, if they are public, and its server may "
            "later give other answers under the same name"
        ]

    @property
    def name(self) -> str:
        return f"the LLM {self.model}"

    @property
    def definition(self) -> str:
        how = "model", "base_url", "price", "concurrency", "timeout", "retries"
        return self._with_settings(self.name, *how)

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        shown = joined(dict.fromkeys(counted(each.examples, "example") for each in used), "or")
        text = (
            f"An LLM is asked about each review, after {shown} from the training documents. A "
            "reply that names no class counts as wrong."
        )
        return Method("a large language model (LLM)", [text])


@dataclass(frozen=True, eq=False)
class LlmLearner:
    """All that it learns is which training documents are its examples."""

    kind: Llm
    questions: Questions
    line: Line

    def fit(self, inputs: Sequence[str], labels: np.ndarray, seed: int) -> LlmClassifier:
        return self.fit_together(inputs, self.questions, labels[:, None])

    def fit_together(
        self, inputs: Sequence[str], questions: Questions, labels: np.ndarray, *unused: object
    ) -> LlmClassifier:
        kind, prompts = self.kind, []
        said = {(q.about, q.aspect): own for q, own in zip(questions.each, labels.T, strict=True)}
        if questions.classes:
            prompts.append(
                self._prompt(kind.prompt, questions.classes, "", inputs, said["label", ""])
            )
        for name, polarities in questions.aspects.items():
            mention = said["mention", name]
            own = np.where(mention == 1, 1 + said.get(("polarity", name), 0), mention)
            classes = [NOT_MENTIONED, *polarities]
            prompts.append(self._prompt(kind.aspect_prompt, classes, name, inputs, own))
        return LlmClassifier(kind.server, prompts, kind.map, Plug(self.line))

    def _prompt(
        self,
        template: str,
        classes: list[str],
        aspect: str,
        texts: Sequence[str],
        labels: np.ndarray,
    ) -> Prompt:
        """The classes take turns. Each gives its texts of lowest hash, so that other folds and a
        larger corpus mostly have the same examples, and so the replies that are kept."""
        known = np.flatnonzero(labels != UNKNOWN).tolist() if self.kind.examples else []
        known.sort(key=lambda row: zlib.crc32(texts[row].encode(errors="replace")))
        by_class = [[row for row in known if labels[row] == at] for at in range(len(classes))]
        rows = [row for row in chain(*zip_longest(*by_class)) if row is not None]
        examples = [(texts[row], classes[labels[row]]) for row in rows[: self.kind.examples]]
        return Prompt(template, classes, aspect, examples)
