"""What runs in the worker process: reading the reviews, learning, and making the files."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from threadpoolctl import threadpool_limits

from twothumbs.core.errors import InputError
from twothumbs.labelling.learning.learned import Learned
from twothumbs.labelling.learning.learner import Learner, Pool
from twothumbs.labelling.project import outputs
from twothumbs.labelling.project.headway import measure
from twothumbs.labelling.project.uncovered import find_uncovered
from twothumbs.labelling.project.wishes import Wishes
from twothumbs.labelling.shares.analysis import analyse_shares
from twothumbs.labelling.shares.grouping import GroupingOptions, group_reviews
from twothumbs.project.store import Store
from twothumbs.report.headway import headway_panel
from twothumbs.report.shares.output import FILES, SharesResults
from twothumbs.server.background import MODEL, SHEET, Lesson
from twothumbs.systems.llm.line import Line
from twothumbs.systems.llm.options import SendingOptions
from twothumbs.systems.model.saved import save_model
from twothumbs.tables.files import format_of

_PICKS = 10
_NOT_ALL_READ = (
    "Until every review has been read, the shares page, the sheet and the model come from n-grams."
)


@dataclass(eq=False)
class Learning:
    learner: Learner
    reader: ThreadPoolExecutor
    pool: Pool | None = None
    """The one that is being read."""
    reading: Future[None] | None = None
    progress: tuple[str, float] = ("Getting the model ready", 0)
    last: tuple[object, Lesson] | None = None

    def lesson(self) -> Lesson:
        pool, wishes = self._pool(), Wishes.of(self.learner.store)
        notes, is_reading = self._notes(pool), bool(self.reading and not self.reading.done())
        learned = pool.learned(self.learner.standing)
        if not (self.last and self.last[0] == (learned, wishes, notes)):
            panel = headway_panel(measure(learned, wishes.precision), wishes.goal, notes)
            guesses = learned.standing.names, learned.predicted, learned.known
            lesson = Lesson(panel, learned.picks(_PICKS, []), *guesses)
            self.last = (learned, wishes, notes), lesson
        return self.last[1]._replace(reading=self.progress if is_reading else None)

    def file(self, name: str, grouping: GroupingOptions) -> bytes:
        pool, store = self._pool(), self.learner.store
        learned = pool.learned(self.learner.standing, every_review=True)
        with TemporaryDirectory() as folder:
            path = Path(folder, name)
            if name in FILES:
                self._shares(learned, self._notes(pool), grouping).save(folder)
            elif name == SHEET:
                format_of(path).save(path, outputs.labelled_table(store, learned))
            elif name == MODEL:
                save_model(outputs.model_of(store, pool, learned), path)
            return path.read_bytes()

    def uncovered(self) -> dict[str, Any]:
        pool = self._pool()
        return asdict(find_uncovered(self.learner.store, pool, pool.learned(self.learner.standing)))

    def _shares(self, learned: Learned, notes: list[str], by: GroupingOptions) -> SharesResults:
        reviews = outputs.checked_reviews(self.learner.store, learned, notes)
        return SharesResults(**vars(analyse_shares(reviews, group_reviews(reviews, by))))

    def _pool(self) -> Pool:
        if (pool := self.learner.pool) is not self.pool:
            self.pool = pool
            self.reading = self.reader.submit(self._read, pool)
        return pool

    def _read(self, pool: Pool) -> None:
        def report(what: str, done: float) -> None:
            self.progress = what, done

        while pool is self.pool and pool.read_more(report):
            pass

    def _notes(self, pool: Pool) -> list[str]:
        notes = [*pool.notes, *([_NOT_ALL_READ] if 0 < pool.read < len(pool.order) else [])]
        if self.reading and self.reading.done():
            try:
                self.reading.result()
            except InputError as error:
                notes.append(f"Reading the reviews has stopped. {error}")
        return notes


@contextmanager
def learning_on(path: Path, sending: SendingOptions) -> Iterator[Learning]:
    """BLAS keeps to one thread, since the reading has the cores."""
    with ThreadPoolExecutor(1) as reader, threadpool_limits(1, "blas"):
        learning = Learning(Learner(Store(path), Line(sending)), reader)
        try:
            yield learning
        finally:
            learning.pool = None  # The reading then stops.
