"""Read the corpora that a study names, and deal the folds."""

from dataclasses import dataclass

from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.reader import load_corpus
from twothumbs.corpus.settings import CorpusSettings
from twothumbs.evaluation.deployment import with_classes
from twothumbs.evaluation.protocol.plan import Plan, make_plan
from twothumbs.kinds.workspace import resolve
from twothumbs.progress import Progress
from twothumbs.study.file.study import Study


@dataclass(frozen=True)
class Inputs:
    study: Study
    corpus: Corpus
    plan: Plan
    test_sets: dict[str, Corpus]

    @property
    def notes(self) -> list[str]:
        """What a user should hear before waiting."""
        corpus, notes = self.corpus, list(self.corpus.notes)
        if self.plan.protocol.split != "given" and (corpus.folds or corpus.splits):
            own = "folds" if corpus.folds else "train and test parts"
            notes.append(f'The corpus\'s own {own} are not used. For them, set split = "given".')
        if self.plan.grouped:
            notes.append("Whole groups are dealt into the folds, keeping the classes even.")
        return notes


def gather(study: Study, progress: Progress, corpus: Corpus | None = None) -> Inputs:
    """Read the study's corpus, unless it is given, and its test sets."""
    if corpus is None:
        corpus = load_corpus(_resolved(study.corpus, study), progress)
    plan = make_plan(corpus, study.protocol, study.heading.seed)
    test_sets = {}
    for name, table in study.test_sets.items():
        settings = CorpusSettings(**table.model_dump(exclude={"map"}))
        test_set = load_corpus(_resolved(settings, study), progress)
        test_sets[name] = with_classes(test_set, corpus.classes, table.map)
    return Inputs(study, corpus, plan, test_sets)


def _resolved(settings: CorpusSettings, study: Study) -> CorpusSettings:
    return settings.model_copy(update={"path": resolve(settings.path, study.folder)})
