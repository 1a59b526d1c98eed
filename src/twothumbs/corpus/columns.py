"""Which column holds what. A choice is made only where it is obvious."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from statistics import fmean

from twothumbs.corpus import names
from twothumbs.corpus.formats.header import Table
from twothumbs.corpus.labels import MISSING, POLARITIES, canonical_label
from twothumbs.corpus.ratings import RATING
from twothumbs.corpus.settings import CorpusSettings
from twothumbs.errors import InputError
from twothumbs.wording import listed

_LETTER = re.compile(r"[^\W\d]")
_ROLES = ("text", "label", "id", "fold", "group", "rating")


@dataclass
class Columns:
    """Gives each of a table's columns at most one role, starting with those the user named."""

    table: Table
    settings: CorpusSettings

    def __post_init__(self) -> None:
        self.names = self.table.names
        self.chosen = {
            role: self._named(name, role)
            for role in _ROLES
            if (name := getattr(self.settings, f"{role}_column")) is not None
        }
        if "label" in self.chosen and self.chosen["label"] == self.chosen.get("text"):
            raise InputError(
                f"{self.settings.path}: one column cannot hold both the texts and the labels. "
                "Change --text-column or --label-column."
            )

    @property
    def free(self) -> list[int]:
        """The columns that have no role yet."""
        return [index for index in range(len(self.names)) if index not in self.chosen.values()]

    def called(self, known: Collection[str]) -> list[int]:
        """The free columns with one of these names, be it under a JSON parent."""
        last = {index: self.names[index].rpartition(".")[2] for index in self.free}
        whole = [index for index in self.free if names.plain(self.names[index]) in known]
        return whole or [index for index in self.free if names.plain(last[index]) in known]

    def choose(self, role: str, candidates: list[int]) -> int | None:
        """The column that the user named, or else the only candidate."""
        if role not in self.chosen and len(candidates) > 1:
            raise InputError(
                f"{self.settings.path}: {len(candidates)} columns could hold the {role}: "
                f"{self.listing(candidates)}. Choose one with --{role}-column "
                f"(in a study, {role}_column)."
            )
        if role not in self.chosen and candidates:
            self.chosen[role] = candidates[0]
        return self.chosen.get(role)

    def listing(self, indices: Collection[int]) -> str:
        return listed([self.names[index] for index in indices], most=20)

    def could_be_text(self) -> list[int]:
        if len(self.names) == 1:
            return self.free
        samples = {index: self._sample(index) for index in self.free}
        worded = [
            i for i in self.free if not samples[i] or not all(map(names.is_value, samples[i]))
        ]
        if named := [index for index in self.called(names.TEXT) if index in worded]:
            return [index for index in named if samples[index]] or named
        taken = self.called(names.LABEL | names.ID | names.FOLD | names.RATINGS)
        worded = [i for i in worded if i not in taken and any(map(_LETTER.search, samples[i]))]
        words = {index: fmean(map(_words, samples[index])) for index in worded}
        most = max(words.values(), default=0)
        if most < 2:  # Single words all: the labels are those that repeat.
            variety = {index: len(set(samples[index])) for index in worded}
            return [index for index in worded if variety[index] == max(variety.values())]
        return [index for index in worded if words[index] >= 3 or words[index] > 0.6 * most]

    def could_be_labels(self) -> list[int]:
        if named := self.called(names.LABEL):
            return named
        values = {index: set(map(canonical_label, self._sample(index))) for index in self.free}
        few = [index for index in self.free if 0 < len(values[index]) <= 10]
        polar = [index for index in few if values[index] <= POLARITIES.keys()]
        suffixed = [i for i in few if names.plain(self.names[i]).endswith(tuple(names.LABEL))]
        others = [index for index in self.free if index not in self.called(names.ID)]
        alone = len(others) == 1 and others[0] in few and not self.called(names.RATINGS)
        telling = alone and (
            len(values[others[0]]) > 1 or all(map(names.is_value, values[others[0]]))
        )
        return polar or suffixed or (others if telling else [])

    def could_be_ratings(self) -> list[int]:
        numeric = [i for i in self.free if any(map(RATING.fullmatch, self._sample(i)))]
        return self.called(names.RATINGS) or numeric

    def _sample(self, index: int) -> list[str]:
        rows = self.table.rows
        # An odd step, so that classes in alternate rows are both seen.
        cells = (row[index] for row in rows[:: len(rows) // 1000 | 1])
        return [cell for cell in cells if cell.strip().casefold() not in MISSING]

    def _named(self, name: str, role: str) -> int:
        for key in str, lambda text: text.strip().casefold(), names.plain:
            found = [index for index, other in enumerate(self.names) if key(other) == key(name)]
            if len(found) == 1:
                return found[0]
            if found:
                raise InputError(
                    f'{self.settings.path}: {len(found)} columns are called "{name}". '
                    f"Give --{role}-column a number, such as {found[0] + 1}."
                )
        if name.isdecimal() and 1 <= int(name) <= len(self.names):
            return int(name) - 1
        raise InputError(
            f'{self.settings.path}: has no column "{name}". '
            f"Give --{role}-column one of {listed(self.names, most=20)}."
        )


def _words(text: str) -> float:
    """Roughly how many words, also in scripts that put no spaces between them."""
    return max(len(text.split()), sum(letter >= "\u0e00" for letter in text[:200]) / 2)
