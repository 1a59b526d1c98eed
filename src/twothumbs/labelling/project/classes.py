"""A project's classes: naming them, and finding the one that a label means."""

from collections.abc import Iterable, Mapping
from typing import Any

from twothumbs.core import limits
from twothumbs.core.errors import InputError
from twothumbs.core.settings import suggestion
from twothumbs.core.wording import listed
from twothumbs.project.store import Answer, Class, Store
from twothumbs.tables.labels import MISSING, NO_CLASS_FITS, UNLABELLED, canonical_label

USUAL_CLASSES = ("neg", "neu", "pos")
Named = str | Iterable[object] | Mapping[Any, str]
"""Names with commas between them, a list of names, or each name with its description."""
_LONGEST_NAME, _LONGEST_DESCRIPTION = 100, 1_000


def with_descriptions(named: Named) -> list[tuple[str, str]]:
    """In a list, a colon parts a name from its description.

    >>> with_descriptions("neg, pos"), with_descriptions([1, "spam: adverts, links"])
    ([('neg', ''), ('pos', '')], [('1', ''), ('spam', 'adverts, links')])
    """
    if isinstance(named, Mapping):
        return [(str(name).strip(), (about or "").strip()) for name, about in named.items()]
    if isinstance(named, str):
        named = [named] if ":" in named else [each for each in named.split(",") if each.strip()]
    parts = (str(each).partition(":") for each in named)
    return [(name.strip(), about.strip()) for name, _, about in parts]


def check_name(name: str, description: str, thing: str) -> None:
    if not name or name.casefold() in (MISSING | UNLABELLED) - {"-"} or not name.isprintable():
        raise InputError(f"{listed([name])} cannot be the name of {thing}. Choose a word.")
    if len(name) > _LONGEST_NAME or len(description) > _LONGEST_DESCRIPTION:
        raise InputError(
            f"{listed([name])}: a name has at most {_LONGEST_NAME} characters, and a description "
            f"{_LONGEST_DESCRIPTION:,}."
        )


def add_classes(store: Store, named: Iterable[tuple[str, str]]) -> list[str]:
    """Those that it has already only get any new description. Returns the names of the others."""
    added = []
    with store.together() as store:
        for name, description in named:
            check_name(name, description, "a class")
            if known := find_class(classes := store.classes(), name):
                if description and description != known.description:
                    store.change_class(known.number, known.name, description)
            elif len(classes) == limits.MAX_CLASSES:
                raise InputError(f"A project has at most {limits.MAX_CLASSES} classes.")
            else:
                store.add_class(name, description)
                added.append(name)
    return added


def rename_class(store: Store, old: object, new: object, description: str | None = None) -> None:
    """Its answers go with it."""
    with store.together() as store:
        classes, name = store.classes(), str(new).strip()
        known = class_named(classes, old)
        description = known.description if description is None else description.strip()
        check_name(name, description, "a class")
        others = [each.name for each in classes if each != known]
        if canonical_label(name) in map(canonical_label, others):
            raise InputError(f"There is a class {listed([name])} already. Choose another name.")
        store.change_class(known.number, name, description)


def remove_class(store: Store, name: object) -> None:
    with store.together() as store:
        known = class_named(classes := store.classes(), name)
        if len(classes) <= 2:
            raise InputError("A project needs two classes. Rename this one, or add another first.")
        if not store.remove_class(known.number):
            raise InputError(f"{listed([known.name])} has been given as an answer, so it stays.")


def find_class(classes: list[Class], label: object) -> Class | None:
    """By its name in any spelling, or else by the name that it had at first."""
    meant = canonical_label(str(label))
    named = [each for each in classes if canonical_label(each.name) == meant]
    return next(iter(named or [c for c in classes if canonical_label(c.first_name) == meant]), None)


def class_named(classes: list[Class], label: object) -> Class:
    if known := find_class(classes, label):
        return known
    advice = suggestion(str(label), [each.name for each in classes])
    raise InputError(f"{listed([str(label)])} is no class of this project. {advice}")


def as_answer(classes: list[Class], label: object) -> Answer:
    return Answer(
        "answered", None if label == NO_CLASS_FITS else class_named(classes, label).number
    )


def in_words(classes: list[Class], answer: Answer) -> str | None:
    if answer.event != "answered":
        return None
    return next((c.name for c in classes if c.number == answer.class_number), NO_CLASS_FITS)
