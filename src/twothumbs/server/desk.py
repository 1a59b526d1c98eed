"""What the page can ask for and do, as plain data."""

import html
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from pydantic import Field

from twothumbs.core.settings import Settings
from twothumbs.core.wording import excerpt
from twothumbs.corpus.tokens.words import ENTITY
from twothumbs.labelling.project import aspects as marking
from twothumbs.labelling.project import classes as naming
from twothumbs.labelling.project.asking import ask
from twothumbs.labelling.project.wishes import Wishes
from twothumbs.project.standing import POLARITIES
from twothumbs.project.store import WITHDRAWN, Answer, Entry, Event, Store, StoredReview
from twothumbs.report.escaping import printable
from twothumbs.server.background import Background
from twothumbs.tables.aspects import NOT_YET
from twothumbs.tables.labels import NO_CLASS_FITS
from twothumbs.tables.table import cell

Json = dict[str, Any]
_KEYS = "1234567890abcdefghijklmnopqrtvwxyz"
"""The page keeps s and u for itself."""
_LINE_BREAK = re.compile(r"\r\n?|<br ?/?>")
_LONGEST_SHOWN, _LONGEST_LISTED, _MOST_UNDONE = 50_000, 200, 20
_SECONDS_HELD = 90
"""A tab that is hidden is heard from once a minute."""


class FromTab(Settings):
    tab: str


class Given(FromTab):
    id: str
    version: int
    """How many entries the review's history had when the tab was shown it."""
    event: Event
    answer: str | None = None
    aspects: dict[str, str] = Field(default_factory=dict)
    """Those that the tab shows. Any other is not answered."""


class Naming(Settings):
    old: str | None
    """None to add one."""
    name: str | None
    """None to remove it."""
    description: str = ""


class Search(Settings):
    text: str = ""
    answer: str = ""
    """Empty, "skipped", or "is:" and a class."""
    count: int = 30


@dataclass(eq=False)
class Desk:
    store: Store
    background: Background
    _held: dict[str, tuple[int, float]] = field(default_factory=dict)
    """The review that each tab was last asked about, and when the tab was last heard from."""

    def opening(self, sent: FromTab) -> Json:
        """With the latest changes, so that a new tab can go back and undo."""
        changes = []
        for review in islice(self.store.settled(), _MOST_UNDONE):
            if review.asked != "imported":
                *earlier, _ = self.store.history_of(review.number)
                before = review._replace(answer=earlier[-1].answer if earlier else WITHDRAWN)
                changes.append({"before": self._shown(before), "after": self._shown(review)})
        return {"state": self.state(sent), "changes": changes[::-1], "next": self.next(sent)}

    def next(self, sent: FromTab, store: Store | None = None) -> Json | None:
        store, since = store or self.store, time.monotonic() - _SECONDS_HELD
        held = list(self._held.items())
        but = {number for tab, (number, heard) in held if tab != sent.tab and heard > since}
        goal, picks = Wishes.of(store).goal, self.background.lesson.picks
        for review in ask(store, 1, goal, lambda _: picks, but) or ask(
            store, 1, goal, lambda _: []
        ):
            self._held[sent.tab] = review.number, time.monotonic()
            return self._shown(review, store)
        return None

    def answer(self, given: Given) -> Json:
        """Save it, unless another tab has since given the review another answer."""
        with self.store.together() as store:
            review, answer = store.review(given.id), Answer(given.event)
            if given.event == "answered":
                answer = naming.as_answer(store.classes(), given.answer)
            if answer != WITHDRAWN:
                marked = {
                    each.name: given.aspects.get(each.name, NOT_YET) for each in store.aspects()
                }
                answer = marking.with_aspects(store, review, answer, marked)
            if answer != review.answer:
                if len(store.history_of(review.number)) != given.version:
                    return {"outdated": True, "review": self._shown(review, store)}
                store.record(review.number, answer)
            saved = {
                "review": self._shown(store.review(given.id), store),
                # Only now, since it would have swayed the person.
                "guess": given.answer and self.background.lesson.guess(review.number),
                "next": None if answer == WITHDRAWN else self.next(given, store),
            }
        if answer == WITHDRAWN:
            self._held[given.tab] = review.number, time.monotonic()
        self.background.wake()
        return saved

    def review(self, id: str) -> Json:
        return self._shown(self.store.review(id))

    def answers(self, search: Search) -> Json:
        classes, words = self.store.classes(), search.text.casefold().split()
        aspects = self.store.aspects()

        def matches(review: StoredReview) -> bool:
            said = naming.in_words(classes, review.answer)
            if search.answer not in ("", "skipped" if said is None else f"is:{said}"):
                return False
            marked = marking.in_words(aspects, review.answer).items()
            named = " ".join(name for name, polarity in marked if polarity in POLARITIES)
            whole = f"{review.id} {review.text} {named}".casefold()
            return all(word in whole for word in words)

        count = max(search.count, 0)
        found = list(islice(filter(matches, self.store.settled()), count + 1))
        reviews = [
            {
                "id": each.id,
                "text": excerpt(_readable(each.text), _LONGEST_LISTED),
                "answer": naming.in_words(classes, each.answer),
            }
            for each in found[:count]
        ]
        return {"reviews": reviews, "more": len(found) > count}

    def state(self, sent: FromTab | None = None) -> Json:
        if sent and (held := self._held.get(sent.tab)):
            self._held[sent.tab] = held[0], time.monotonic()
        classes, aspects, lesson = (
            self.store.classes(),
            self.store.aspects(),
            self.background.lesson,
        )
        keys = _keys(len(classes), [each.name for each in aspects])
        choices = [
            {
                "key": next(keys),
                "name": each.name,
                "title": each.name,
                "description": each.description,
            }
            for each in classes
        ]
        marks = [{"key": next(keys), "name": a.name, "description": a.description} for a in aspects]
        unfit = {"key": "?", "name": NO_CLASS_FITS, "title": "None fits", "description": ""}
        reading = lesson.reading and (
            f"{lesson.reading[0]}: {lesson.reading[1]:.0%}",
            lesson.reading[1],
        )
        words, done = (
            (self.background.problem, 0) if self.background.problem else reading or ("", 0)
        )
        return {
            "choices": [*choices, unfit],
            "aspects": marks,
            "columns": self._columns(),
            "panel": lesson.panel,
            "reading": {"words": words, "done": done} if words else None,
            **Wishes.of(self.store).model_dump(),
        }

    def name_class(self, sent: Naming) -> Json:
        if sent.name is None:
            naming.remove_class(self.store, sent.old)
        elif sent.old is None:
            naming.add_classes(self.store, [(sent.name.strip(), sent.description.strip())])
        else:
            naming.rename_class(self.store, sent.old, sent.name, sent.description)
        return self._changed()

    def name_aspect(self, sent: Naming) -> Json:
        if sent.name is None:
            marking.drop_aspect(self.store, sent.old or "")
        elif sent.old is None:
            marking.add_aspects(self.store, [(sent.name.strip(), sent.description.strip())])
        else:
            marking.rename_aspect(self.store, sent.old, sent.name, sent.description)
        return self._changed()

    def wish(self, wishes: Wishes) -> Json:
        wishes.keep(self.store)
        return self._changed()

    def _changed(self) -> Json:
        self.background.wake()
        return self.state()

    def _columns(self) -> list[str]:
        """Those that the shares could be divided by."""
        names = {
            name.casefold(): name
            for source in self.store.sources().values()
            for at, name in enumerate(source.columns)
            if at not in (*source.text_columns, source.id_column)
        }
        return list(names.values())

    def _shown(self, review: StoredReview, store: Store | None = None) -> Json:
        store, source = store or self.store, review.source
        classes, history = store.classes(), store.history_of(review.number)

        def told(entry: Entry) -> tuple[str, str]:
            said = naming.in_words(classes, entry.answer)
            return entry.time, f"Answered “{said}”" if said else entry.answer.event.capitalize()

        columns = [
            (name, excerpt(cell(value), _LONGEST_LISTED))
            for at, (name, value) in enumerate(zip(source.columns, review.cells, strict=True))
            if at not in source.text_columns
        ]
        text = _readable(review.text)
        return {
            "id": review.id,
            "text": excerpt(text, _LONGEST_SHOWN) if len(text) > _LONGEST_SHOWN else text,
            "asked": review.asked or "picked",
            "event": review.answer.event,
            "answer": naming.in_words(classes, review.answer),
            "aspects": marking.in_words(store.aspects(), review.answer),
            "waiting": review.awaits == "answer" or bool(review.awaits and store.aspects()),
            "version": len(history),
            "facts": [*columns, *map(told, history)],
        }


def _keys(classes: int, aspects: list[str]) -> Iterator[str]:
    """Classes get digits, and an aspect a letter of its name if one is free. They may run out."""
    free = list(_KEYS)
    for wanted in [""] * classes + aspects:
        letters = [each for each in [*wanted.lower(), *free] if each in free and each.isalpha()]
        key = next(iter(letters if wanted else free), "")
        free = [each for each in free if each != key]
        yield key


def _readable(text: str) -> str:
    """Line breaks and entities are undone. Any other markup shows as it was written."""
    return printable(ENTITY.sub(lambda found: html.unescape(found[0]), _LINE_BREAK.sub("\n", text)))
