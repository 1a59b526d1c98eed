"""A labelling project, as Python and the command use it."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from twothumbs.core.errors import InputError, warn
from twothumbs.core.files import StrPath
from twothumbs.core.options import picked, taking
from twothumbs.core.progress import Progress, silent
from twothumbs.core.settings import validated
from twothumbs.labelling.learning.choice import ModelChoice, choose_model
from twothumbs.labelling.project import aspects as marking
from twothumbs.labelling.project import classes as naming
from twothumbs.labelling.project.adding import add_export
from twothumbs.labelling.project.asking import ask
from twothumbs.labelling.project.exports import Export
from twothumbs.labelling.project.wishes import USUAL_PRECISION, Wishes
from twothumbs.project.file import check_project, is_vacant, make_project
from twothumbs.project.store import WITHDRAWN, Answer, Store
from twothumbs.systems.llm.line import Line
from twothumbs.systems.llm.options import SendingOptions
from twothumbs.tables import added_columns as marks
from twothumbs.tables.labels import mapping_as_text
from twothumbs.tables.options import ForExports, ReadingOptions

if TYPE_CHECKING:
    from pandas import DataFrame

    from twothumbs.labelling.learning.learned import Learned
    from twothumbs.labelling.learning.learner import Learner
    from twothumbs.labelling.project.headway import Headway
    from twothumbs.labelling.project.uncovered import Uncovered
    from twothumbs.labelling.shares.checked import CheckedReviews
    from twothumbs.systems.model.model import Model

Models = StrPath | Iterable[StrPath]
_MOST_OFFERS = 2


@dataclass(frozen=True)
class Review:
    id: str
    text: str
    asked: str
    """Either "random" or "picked"."""
    columns: dict[str, Any]


@taking(SendingOptions)
def open_project(
    path: StrPath,
    classes: naming.Named = (),
    *,
    aspects: naming.Named = (),
    model: Models = (),
    seed: int | None = None,
    progress: Progress = silent,
    **options: Any,
) -> "Project":
    """Open a labelling project, and make it if it is missing.

    `classes` and `aspects` are names, or mappings from each name to a description. Those that the
    project lacks are added. `model` is a saved model, an encoder, "ngrams" or a list of them. With
    a `seed`, the same exports get the same random reviews. A model that asks an LLM needs
    `allow_host`.
    """
    with changing(Path(path).expanduser(), classes, aspects, model) as store:
        line = Line(picked(SendingOptions, options), progress=progress)
        if model and (saved := ModelChoice.of(store).saved_model()):
            line.check(saved.servers, path)
        return Project(Store(store.path), seed, progress, line)


@contextmanager
def changing(
    path: Path, classes: naming.Named, aspects: naming.Named, models: Models
) -> Iterator[Store]:
    """A project with these classes and models. If the block fails, its file is as it was."""
    path, existed = path.absolute(), os.path.lexists(path)
    try:
        if is_vacant(path):
            make_project(path)
        check_project(path)
        named = naming.with_descriptions(classes or ())
        chosen = [models] if isinstance(models, str | os.PathLike) else list(models or ())
        with Store(path).together() as store:
            naming.add_classes(store, named)
            if named and len(store.classes()) < 2:
                raise InputError("--classes: give two or more, as in --classes neg,neu,pos.")
            marking.add_aspects(store, naming.with_descriptions(aspects or ()))
            for model in chosen:
                theirs = choose_model(store, model)
                naming.add_classes(store, [] if store.classes() else [(n, "") for n in theirs])
            yield store
    except BaseException:
        if not existed:
            with suppress(OSError):
                path.unlink()
        raise


class Project:
    """Reviews, a person's answers, and a model that learns from them. See `open_project`."""

    def __init__(
        self,
        store: Store,
        seed: int | None = None,
        progress: Progress = silent,
        line: Line | None = None,
    ) -> None:
        self._store, self._seed, self._progress, self._line = store, seed, progress, line
        self._offers = Counter[int]()
        self._warned: set[str] = set()

    def __repr__(self) -> str:
        return f"<Project {self.path.name!r}: {len(self):,} reviews in {self.classes}>"

    def __len__(self) -> int:
        return self._store.size()

    def __fspath__(self) -> str:
        """So it can be given wherever a path can."""
        return str(self.path)

    @property
    def path(self) -> Path:
        return self._store.path

    @property
    def classes(self) -> list[str]:
        return [each.name for each in self._store.classes()]

    @property
    def aspects(self) -> dict[str, str]:
        """Each with its description."""
        return {each.name: each.description for each in self._store.aspects()}

    @taking(ForExports)
    def add(
        self,
        source: Any,
        *,
        labels: bool = True,
        mapping: Mapping[Any, Any] | None = None,
        **options: Any,
    ) -> list[str]:
        """Add the reviews in a file, a frame or a list of texts. Returns notes on what was done.

        Rows that the project has are not added again. Any `labels` become answers, and `mapping`
        says which is which class. The options are those of `read_corpus`.
        """
        store, reading = self._store, picked(ReadingOptions, options)
        first = next(iter(store.sources().values()), None)
        text_names = [first.columns[at] for at in first.text_columns] if first else []
        export = Export.read(source, reading, text_names)
        random = np.random.default_rng(None if self._seed is None else [self._seed, len(self)])
        # The sample's labels are a model's, and so are nobody's answers.
        labels &= not (isinstance(source, str) and source == "sample")
        return add_export(store, export, labels, mapping_as_text(mapping), random)

    def next(self, count: int = 1, goal: str = "both") -> list[Review]:
        """Reviews to answer. "shares" draws at random, and "model" picks what teaches most.

        A review that you leave unanswered is offered once more, and then passed over.
        """
        if not isinstance(count, int | np.integer) or count < 0:
            raise InputError(f"next: give a number of reviews, such as 10, and not {count!r}.")
        but = [number for number, offers in self._offers.items() if offers >= _MOST_OFFERS]

        def picks(wanted: int) -> list[int]:
            return self._learned().picks(wanted, but)

        asked = ask(self._store, int(count), validated(Wishes, {"goal": goal}).goal, picks, but)
        self._offers.update(each.number for each in asked)
        return [
            Review(r.id, r.text, r.asked or "", dict(zip(r.source.columns, r.cells, strict=True)))
            for r in asked
        ]

    def answer(
        self, id: object, label: object, aspects: Mapping[str, object] | None = None
    ) -> None:
        """Give a review its class, or "?" if none fits. It is on disk when this returns.

        `aspects` has the polarity of each that it mentions. Left out, they are not answered.
        """
        self._record(id, naming.as_answer(self._store.classes(), label), aspects)

    def skip(self, id: object) -> None:
        """Pass over a review. If it is a random one, the intervals allow for any answer to it."""
        self._record(id, Answer("skipped"))

    def withdraw(self, id: object) -> None:
        """Take back an answer or a skip, which stays in the history."""
        self._record(id, WITHDRAWN)

    def add_class(self, name: object, description: str = "") -> None:
        naming.add_classes(self._store, [(str(name).strip(), description)])

    def rename_class(self, old: object, new: object) -> None:
        naming.rename_class(self._store, old, new)

    def add_aspect(self, name: str, description: str = "") -> None:
        """The reviews that are answered already have no answer for it."""
        marking.add_aspects(self._store, [(name.strip(), description)])

    def rename_aspect(self, old: str, new: str) -> None:
        marking.rename_aspect(self._store, old, new)

    def drop_aspect(self, name: str) -> None:
        """Adding it again brings back its answers."""
        marking.drop_aspect(self._store, name)

    def uncovered(self) -> "Uncovered":
        """The unhappy reviews that no aspect covers, and the aspects that they suggest."""
        from twothumbs.labelling.project.uncovered import find_uncovered

        learned = self._learned()
        return find_uncovered(self._store, self._learner.pool, learned)

    def headway(self, precision: float = USUAL_PRECISION) -> "Headway":
        """The shares and the model's accuracy so far, and whether the answers are enough."""
        from twothumbs.labelling.project.headway import measure

        wishes = validated(Wishes, {"precision": precision})
        return measure(self._learned(), wishes.precision)

    def model(self) -> "Model":
        """What has been learned from the answers so far."""
        from twothumbs.labelling.project.outputs import model_of

        learned = self._learned()
        return model_of(self._store, self._learner.pool, learned)

    def to_frame(self) -> "DataFrame":
        """Every row, with your answer in `checked` and the model's guess in `predicted`."""
        from pandas import DataFrame

        from twothumbs.labelling.project.outputs import labelled_table

        table = labelled_table(self._store, self._learned())
        return DataFrame([row for block in table.blocks for row in block.rows], columns=table.names)

    def history(self) -> "DataFrame":
        """Every answer, skip and withdrawal, in the order in which they were made."""
        from pandas import DataFrame

        entries, ids = list(self._store.history()), [each.id for each in self._store.reviews()]
        classes, aspects = self._store.classes(), self._store.aspects()
        rows = [
            [ids[e.review], e.time, e.asked, e.answer.event, naming.in_words(classes, e.answer)]
            + [e.answer.aspects.get(each.number) for each in aspects]
            for e in entries
        ]
        checks = [marks.CHECKED, *(marks.CHECKED_OF + each.name for each in aspects)]
        return DataFrame(rows, columns=["id", "time", marks.ASKED, "event", *checks])

    def checked_reviews(self) -> "CheckedReviews":
        """What `shares` works on."""
        from twothumbs.labelling.project.outputs import checked_reviews

        learned = self._learned(warns=False)
        return checked_reviews(self._store, learned, list(self._learner.pool.notes))

    def _record(
        self, id: object, answer: Answer, marked: Mapping[str, object] | None = None
    ) -> None:
        with self._store.together() as store:
            review = store.review(str(id))
            if not review.text.strip():
                raise InputError(f'The review "{review.id}" has no text, so it takes no answer.')
            if answer != WITHDRAWN:
                answer = marking.with_aspects(store, review, answer, marked)
            store.record(review.number, answer)
        del self._offers[review.number]

    @cached_property
    def _learner(self) -> "Learner":
        from twothumbs.labelling.learning.learner import Learner

        return Learner(self._store, self._line)

    def _learned(self, warns: bool = True) -> "Learned":
        learned = self._learner.learned(self._progress)
        for note in set(self._learner.pool.notes) - self._warned if warns else ():
            self._warned.add(note)
            warn(note)
        return learned
