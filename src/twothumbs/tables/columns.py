"""Which column holds what, for every command. A choice is made only where it is obvious."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from statistics import fmean

from twothumbs.core.errors import InputError, warn
from twothumbs.core.wording import counted, listed
from twothumbs.tables import names
from twothumbs.tables.added_columns import (
    ASKED,
    CHECKED,
    OF_CLASS,
    PREDICTED,
    PROBABILITY,
    all_our_columns,
    our_aspects,
    our_columns,
)
from twothumbs.tables.aspects import Aspects, checked_aspects, read_aspects, read_tags
from twothumbs.tables.cells import CellError, LabelReader, read_column
from twothumbs.tables.dates import is_timestamp
from twothumbs.tables.labels import (
    MISSING,
    POLARITIES,
    RATING,
    bare_label,
    canonical_label,
    holds_several,
)
from twothumbs.tables.options import CorpusSettings, as_list
from twothumbs.tables.table import Table

_GUESS = re.compile(r"predict(ed|ion)|(^y?|[\W_])preds?($|[\W_])", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d]")
# Some labelling tools propose a label, and record beside it what the person made of it.
_DECISION_NAME = re.compile(r"answer$|(label|annotation)(answer|status|review|decision)")
_ACCEPTED = {"accept", "accepted", "approved"}
_NOT_ACCEPTED = {"reject", "rejected", "ignore", "ignored", "skip", "skipped"}


class Columns:
    """Gives each of a table's columns at most one role, starting with those the user named.

    `joined` are the columns that a model's training texts were put together from.
    """

    def __init__(self, table: Table, settings: CorpusSettings, joined: Sequence[str] = ()) -> None:
        self.table, self.names, self.place = table, table.names, settings.place
        self._aspects = our_aspects(
            self.names, [at for at, c in enumerate(table.columns) if c.choices]
        )
        self.chosen = {
            role: [self._position(name, role) for name in asked]
            for role in ("text", "label", "id", "fold", "group", "rating", "aspect", "tags")
            if (asked := as_list(getattr(settings, f"{role}_column")))
        }
        self.asked = set(self.chosen)
        if set(self.chosen.get("label", ())) & set(self.chosen.get("text", ())):
            raise InputError(f"{self.place}: --text-column and --label-column must differ.")
        self.guesses = [at for at, name in enumerate(self.names) if _GUESS.search(name)]
        """The columns that hold some model's answers."""
        self._ours = our_columns(self.names)
        self._added = all_our_columns(self.names)
        self._joined = joined
        self._samples: dict[int, list[str]] = {}

    @property
    def unused(self) -> list[int]:
        """The columns that have no role yet."""
        return sorted(set(range(len(self.names))).difference(*self.chosen.values()))

    @property
    def free(self) -> list[int]:
        """Those that may get one unasked: no model's guesses, and nothing that `predict` added."""
        barred = {*self._added, *self.guesses, *self.table.holders}
        return [at for at in self.unused if at not in barred]

    def text(self) -> list[int]:
        """The column of texts, or the several that make each text."""
        if self._joined and "text" not in self.chosen and len(self.names) > 1:
            self._join_as_the_model_did()
        if "text" not in self.chosen and self.choose("text", self.could_be_text()) is None:
            raise InputError(
                f"{self.place}: none of the columns {listed(self.names, most=20)} seems to hold "
                "text. Choose one with --text-column (in a study, text_column)."
            )
        return self.chosen["text"]

    def texts(self) -> list[str]:
        first, *others = map(self.table.column, self.text())
        if not others:
            return first
        return ["\n".join(filter(None, pieces)) for pieces in zip(first, *others, strict=True)]

    def id(self, cells: Callable[[int], Iterable[str]], notes: list[str]) -> int | None:
        """The column that gives each row an id of its own, if one does. `cells` reads a column."""
        if (index := self.choose("id", self.called(names.ID)[:1])) is None:
            return None
        if not (fault := self._fault_in_ids(map(str.strip, cells(index)))):
            return index
        if "id" in self.asked:
            raise InputError(f"{self.place}: {fault}. Mend it, or leave out --id-column.")
        del self.chosen["id"]
        notes.append(f"Numbered the documents from 1, because {fault}.")
        return None

    def ids(self, notes: list[str]) -> list[str]:
        """Each row's id, or else its number from 1."""
        if (index := self.id(self.table.column, notes)) is None:
            return [str(number + 1) for number in range(len(self.table.rows))]
        return [name.strip() for name in self.table.column(index)]

    def label(self) -> int | None:
        """The column that the user named, or else a person's checks, or the table's own labels."""
        checks = self._ours.get(CHECKED)
        if checks in self.unused and any(map(_is_filled, self.table.column(checks))):
            self.chosen.setdefault("label", [checks])
        if "label" in self.chosen:
            return self.chosen["label"][0]
        if self.chosen.keys() & {"aspect", "tags"}:  # Any other polarities are more aspects.
            return self.choose("label", self.called(names.LABEL))
        if PREDICTED not in self._ours:
            self.guesses += filter(self._is_renamed_guess, self.free)
        return self.choose("label", self._could_be_labels())

    def labels(self, notes: list[str]) -> list[str] | None:
        """Each row's true label, which is empty where it has none. None if no column has them."""
        if (index := self.label()) is None:
            return None
        if index == self._ours.get(CHECKED):
            return self._checks(index)
        distinct = {canonical_label(bare_label(cell)) for cell in set(self.table.column(index))}

        def one_label(cell: str) -> str:
            if holds_several(label := bare_label(cell), distinct):
                raise CellError("holds several labels. Keep one, or choose another --label-column.")
            return label

        return self._accepted(read_column(self.table, index, one_label, self.place), notes)

    def aspects(self) -> Aspects:
        """Those that were named. With none, those that a person checked, unless a label was."""
        checks = {each.checked: name for name, each in self._aspects.items()}
        by_check = checked_aspects(
            {n: self.table.column(at) for at, n in checks.items()}, self.place
        )
        if not self.asked & {"aspect", "tags", "label"} and any(map(any, by_check.values())):
            self.chosen["aspect"] = list(checks)
        named = list(dict.fromkeys(self.chosen.get("aspect", ())))
        if set(self.text()) & {*named, *self.chosen.get("tags", ())}:
            raise InputError(f"{self.place}: the column of texts cannot hold an aspect too.")
        plain = {self.names[at]: self.table.column(at) for at in named if at not in checks}
        found = read_aspects(plain, self.place)
        found |= {checks[at]: by_check[checks[at]] for at in named if at in checks}
        for at in self.chosen.get("tags", ()):
            if not (tags := read_tags(self.table.column(at), self.place)):
                raise InputError(f'{self.place}: "{self.names[at]}" has no tags. Check the column.')
            if both := [name for name in tags if name in found]:
                raise InputError(f"{self.place}: {listed(both)} is a tag and an aspect. Keep one.")
            found |= tags
        return found

    def picked(self) -> list[bool] | None:
        """Which rows a project picked for checking, if those checks are the labels."""
        checks = {self._ours.get(CHECKED), *(each.checked for each in self._aspects.values())}
        answers = [*self.chosen.get("label", ()), *self.chosen.get("aspect", ())]
        if ASKED not in self._ours or checks.isdisjoint(answers):
            return None
        return [canonical_label(how) == "picked" for how in self.table.column(self._ours[ASKED])]

    def describe(self) -> list[str]:
        """A note of the roles so far, unless there was no choice."""
        named = {"aspect": "aspects"}
        roles = ", ".join(
            f"{named.get(r, r)} in {self.listing(at)}" for r, at in self.chosen.items()
        )
        headless = "" if self.table.header else " (no header)"
        return [f"Columns{headless}: {roles}."] if headless or len(self.names) > 1 else []

    def called(self, known: Collection[str]) -> list[int]:
        """The free columns with one of these names, be it under a JSON parent."""
        last = {index: self.names[index].rpartition(".")[2] for index in self.free}
        whole = [index for index in self.free if names.plain(self.names[index]) in known]
        return whole or [index for index in self.free if names.plain(last[index]) in known]

    def choose(self, role: str, candidates: list[int]) -> int | None:
        """The column that the user named, or else the only candidate that is not mostly empty."""
        if role not in self.chosen and len(candidates) == 1:
            self.chosen[role] = candidates
        elif role not in self.chosen and candidates:
            sizes = {index: len(self.sample(index)) for index in candidates}
            rivals = [index for index in candidates if 2 * sizes[index] >= max(sizes.values())]
            if len(rivals) > 1:
                or_join = " Repeat it to join several." if role == "text" else ""
                raise InputError(
                    f"{self.place}: {len(rivals)} columns could hold the {role}: "
                    f"{self.listing(rivals)}. Choose one with --{role}-column (in a study, "
                    f"{role}_column).{or_join}"
                )
            self.chosen[role] = rivals
        return self.chosen[role][0] if role in self.chosen else None

    def listing(self, indices: Collection[int]) -> str:
        return listed([self.names[index] for index in indices], most=20)

    def could_be_text(self) -> list[int]:
        if len(self.names) == 1:
            return self.free
        if named := list(filter(self._is_worded, self.called(names.TEXT))):
            return named
        taken = self.called(names.LABEL | names.ID | names.FOLD | names.RATINGS)
        samples = {index: self.sample(index) for index in self.free if index not in taken}
        worded = [
            i for i, s in samples.items() if any(map(_LETTER.search, s)) and self._is_worded(i)
        ]
        words = {index: fmean(map(names.word_count, samples[index])) for index in worded}
        if (most := max(words.values(), default=0)) < 2:  # Single words all: labels repeat.
            variety = {index: len(set(samples[index])) for index in worded}
            return [index for index in worded if variety[index] == max(variety.values())]
        return [index for index in worded if words[index] >= 3 or words[index] > 0.6 * most]

    def could_be_ratings(self) -> list[int]:
        numeric = (i for i in self.free if any(map(RATING.fullmatch, self.sample(i))))
        return self.called(names.RATINGS) or list(numeric)

    def sample(self, index: int) -> list[str]:
        """Up to about 1,000 of a column's filled cells, from all over the table."""
        if index not in self._samples:
            self._samples[index] = list(self._sampled(index))
        return self._samples[index]

    def _position(self, name: str, role: str) -> int:
        if role == "aspect" and name in self._aspects:
            return self._aspects[name].checked
        return names.position_of(name, self.names, f"{role}-column", self.place)

    def _sampled(self, index: int) -> Iterator[str]:
        # An odd step, so that classes in alternate rows are both seen.
        rows = self.table.rows[:: len(self.table.rows) // 1000 | 1]
        return filter(_is_filled, map(cache(bare_label), (row[index] for row in rows)))

    def _is_worded(self, index: int) -> bool:
        """Whether a column is empty, or holds more than numbers, labels and timestamps."""
        worded = (not (names.is_value(cell) or is_timestamp(cell)) for cell in self._sampled(index))
        return any(worded) or not self.sample(index)

    def _join_as_the_model_did(self) -> None:
        if set(map(names.plain, self._joined)) <= set(map(names.plain, self.names)):
            self.chosen["text"] = [
                names.position_of(name, self.names, "text-column", self.place)
                for name in self._joined
            ]
        else:
            lacked = listed(self._joined)
            warn(f"{self.place}: lacks one of the model's {lacked}. Give --text-column.")

    def _fault_in_ids(self, ids: Iterable[str]) -> str | None:
        seen = set()
        for position, name in enumerate(ids):
            if not name or name in seen:
                fault = f"repeats the id {listed([name])}" if name else "has no id"
                return f"row {self.table.number(position)} {fault}"
            seen.add(name)
        return None

    def _could_be_labels(self) -> list[int]:
        if named := self.called(names.LABEL):
            return named
        values = {index: set(map(canonical_label, set(self.sample(index)))) for index in self.free}
        few = [index for index in self.free if 0 < len(values[index]) <= 10]
        polar = [index for index in few if values[index] <= POLARITIES.keys()]
        suffixed = [i for i in few if names.plain(self.names[i]).endswith(tuple(names.LABEL))]
        left = list(values.keys() - self.called(names.ID))
        alone = len(left) == 1 and left[0] in few and not self.called(names.RATINGS)
        telling = alone and (len(values[left[0]]) > 1 or all(map(names.is_value, values[left[0]])))
        return polar or suffixed or (left if telling else [])

    def _is_renamed_guess(self, index: int) -> bool:
        """Whether a column always names the class to which the model gave its `probability`."""
        of_class = {
            canonical_label(name.removeprefix(OF_CLASS)): at
            for at, name in enumerate(self.names)
            if name.startswith(OF_CLASS)
        }
        if not of_class or PROBABILITY not in self.names:
            return False
        chance = self.names.index(PROBABILITY)
        rows = [row for row in self.table.rows if row[chance]]
        named = (of_class.get(canonical_label(row[index])) for row in rows)
        pairs = zip(rows, named, strict=True)
        return bool(rows) and all(at is not None and row[at] == row[chance] for row, at in pairs)

    def _checks(self, index: int) -> list[str]:
        """What a person typed on a sheet from `predict`, spelt as the model's classes are."""
        classes = [name.removeprefix(OF_CLASS) for name in self._ours if name.startswith(OF_CLASS)]
        if PREDICTED in self._ours:
            classes += sorted(set(self.sample(self._ours[PREDICTED])))
        classes += self.table.columns[index].choices
        reader = LabelReader(classes, {}, set(self.table.column(index)))
        return [label or "" for label in read_column(self.table, index, reader.in_full, self.place)]

    def _accepted(self, labels: list[str], notes: list[str]) -> list[str]:
        """The labels, less those that a person rejected or passed over."""
        for index in self.unused:
            if not _DECISION_NAME.match(names.plain(self.names[index])):
                continue
            decisions = [cell.strip().casefold() for cell in self.table.column(index)]
            if (seen := set(decisions) - {""}) and seen <= _ACCEPTED | _NOT_ACCEPTED:
                pairs = list(zip(labels, decisions, strict=True))
                if lost := sum(bool(label) and said not in _ACCEPTED for label, said in pairs):
                    name = self.names[index]
                    notes.append(
                        f'Left out {counted(lost, "label")} that "{name}" does not accept.'
                    )
                labels = [label if said in _ACCEPTED else "" for label, said in pairs]
        return labels


def _is_filled(cell: str) -> bool:
    return cell.strip().casefold() not in MISSING
