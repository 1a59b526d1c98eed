"""Turn a review into the messages of a request. It is only ever a value in the template."""

import re
from dataclasses import dataclass

Messages = list[dict[str, str]]

FOR_THE_LABEL = "Review:\n{text}\n\nWhich class is this review in? Answer with one of: {classes}."
FOR_AN_ASPECT = (
    "Review:\n{text}\n\nWhat does this review say about {aspect}? Answer with one of: {classes}. "
    "Answer none if it does not mention that."
)
_PLACE = re.compile(r"\{(text|classes|aspect)\}")


@dataclass(frozen=True)
class Prompt:
    """One question, for any review."""

    template: str
    classes: list[str]
    aspect: str
    examples: list[tuple[str, str]]
    """Each text with its answer."""

    def messages(self, text: str) -> Messages:
        turns = [(self._filled(example), answer) for example, answer in self.examples]
        said = [*(each for turn in turns for each in turn), self._filled(text)]
        roles = "user", "assistant"
        return [{"role": roles[at % 2], "content": each} for at, each in enumerate(said)]

    def _filled(self, text: str) -> str:
        """In one pass, so that nothing in a value is read as a place.

        >>> Prompt('{"label": {classes}} {text}', ["a", "b"], "", [])._filled("{classes} {0}")
        '{"label": a, b} {classes} {0}'
        """
        values = {"text": text, "classes": ", ".join(self.classes), "aspect": self.aspect}
        return _PLACE.sub(lambda place: values[place[1]], self.template)
