"""A project's aspects: naming them, and a person's answers about them."""

from collections.abc import Iterable, Mapping

from twothumbs.core import limits
from twothumbs.core.errors import InputError
from twothumbs.core.settings import suggestion
from twothumbs.core.wording import listed
from twothumbs.labelling.project.classes import check_name, find_class
from twothumbs.project.standing import ASPECT_ANSWERS
from twothumbs.project.store import Answer, Aspect, Store, StoredReview
from twothumbs.tables.aspects import NOT_MENTIONED, NOT_YET
from twothumbs.tables.labels import canonical_label
from twothumbs.tables.names import plain


def add_aspects(store: Store, named: Iterable[tuple[str, str]]) -> None:
    """One that it has only gets any new description. One that was dropped comes back."""
    with store.together() as store:
        for name, description in named:
            check_name(name, description, "an aspect")
            known = _find([*store.aspects(), *store.aspects(dropped=True)], name)
            if not known and len(store.aspects()) == limits.MAX_PROJECT_ASPECTS:
                raise InputError(f"A project has at most {limits.MAX_PROJECT_ASPECTS} aspects.")
            if known:
                store.put_aspect(known.number, known.name, description or known.description, False)
            else:
                store.put_aspect(None, name, description, dropped=False)


def rename_aspect(store: Store, old: str, new: str, description: str | None = None) -> None:
    with store.together() as store:
        known, name = _named(store.aspects(), old), new.strip()
        description = known.description if description is None else description.strip()
        check_name(name, description, "an aspect")
        if _find([*store.aspects(), *store.aspects(dropped=True)], name) not in (None, known):
            raise InputError(f"There has been an aspect {listed([name])}. Choose another name.")
        store.put_aspect(known.number, name, description, dropped=False)


def drop_aspect(store: Store, name: str) -> None:
    """Its answers are kept. A suggestion that is dropped is not made again."""
    with store.together() as store:
        check_name(name, "", "an aspect")
        known = _find([*store.aspects(), *store.aspects(dropped=True)], name)
        number, name, description = known or (None, name, "")
        store.put_aspect(number, name, description, dropped=True)


def with_aspects(
    store: Store, review: StoredReview, answer: Answer, marked: Mapping[str, object] | None
) -> Answer:
    """Those that are not among the `marked` are not mentioned. With None, each stays as it was."""
    aspects = store.aspects()
    if answer.event == "skipped" and review.awaits == "aspects":  # Its file's label still holds.
        answer = review.answer
    said = dict.fromkeys(each.number for each in aspects) | dict(review.answer.aspects)
    if marked is not None:
        if not isinstance(marked, Mapping):
            raise InputError('aspects: give each with its polarity, as in {"price": "neg"}.')
        said |= dict.fromkeys((each.number for each in aspects), NOT_MENTIONED)
        said |= {_named(aspects, name).number: polarity_of(store, p) for name, p in marked.items()}
    return answer._replace(aspects=said if answer.event == "answered" else dict.fromkeys(said))


def polarity_of(store: Store, said: object) -> str | None:
    """In any spelling, or by the name of a class that began as that polarity."""
    if said == NOT_YET:
        return None
    meant = canonical_label(str(said or NOT_MENTIONED))
    if meant not in ASPECT_ANSWERS and (known := find_class(store.classes(), said)):
        meant = canonical_label(known.first_name)
    if meant not in ASPECT_ANSWERS:
        raise InputError(f"{listed([str(said)])} is no polarity. Give {listed(ASPECT_ANSWERS)}.")
    return meant


def in_words(aspects: Iterable[Aspect], answer: Answer) -> dict[str, str]:
    """What was said of each, with `NOT_YET` for nothing."""
    return {each.name: answer.aspects.get(each.number) or NOT_YET for each in aspects}


def _find(aspects: Iterable[Aspect], name: str) -> Aspect | None:
    return next(
        (each for each in aspects if (plain(each.name) or each.name) == (plain(name) or name)), None
    )


def _named(aspects: list[Aspect], name: object) -> Aspect:
    if known := _find(aspects, str(name)):
        return known
    advice = suggestion(str(name), [each.name for each in aspects]) if aspects else "Add it first."
    raise InputError(f"{listed([str(name)])} is no aspect of this project. {advice}")
