"""Read what a study names, and refuse what cannot work, before any long work starts."""

from collections.abc import Iterator
from dataclasses import dataclass

from twothumbs.analysis.errors.aspects import check_columns
from twothumbs.classifiers.settings import Svm
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.datasets import content_hash, locate
from twothumbs.corpus.folders.members import has_members
from twothumbs.corpus.reader import load_corpus
from twothumbs.corpus.settings import CorpusSettings
from twothumbs.errors import InputError
from twothumbs.evaluation.deployment import with_classes
from twothumbs.evaluation.protocol.plan import Plan, make_plan
from twothumbs.features.doc2vec.background import Source
from twothumbs.features.doc2vec.gensim_engine import import_gensim
from twothumbs.limits import MAX_KERNEL_DOCUMENTS
from twothumbs.model.system import OWN_TEXTS, Doc2VecFeatures, System
from twothumbs.progress import Progress
from twothumbs.study.file.load import resolve
from twothumbs.study.file.study import Study


@dataclass(frozen=True)
class Inputs:
    study: Study
    corpus: Corpus
    plan: Plan
    test_sets: dict[str, Corpus]
    backgrounds: dict[str, Source]
    """By the name that the study gives. The corpus's own texts are not among them."""

    @property
    def paths(self) -> list[str]:
        """The files and folders that were read."""
        tables = [self.study.corpus, *self.study.test_sets.values()]
        corpora = [resolve(table.path, self.study.folder) for table in tables]
        return corpora + [source.path for source in self.backgrounds.values()]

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
    """Read the study's corpus, unless it is given, and its test sets; find its backgrounds."""
    if corpus is None:
        corpus = load_corpus(_resolved(study.corpus, study), progress)
    plan = make_plan(corpus, study.protocol, study.heading.seed)
    check_columns(corpus, study.analysis)
    for name, system in _candidates(study):
        _check_system(name, system, corpus, plan)
    test_sets = {}
    for name, table in study.test_sets.items():
        settings = CorpusSettings(**table.model_dump(exclude={"map"}))
        test_set = load_corpus(_resolved(settings, study), progress)
        test_sets[name] = with_classes(test_set, corpus.classes, table.map)
    named = {each.background for each in doc2vec_features(study)}
    backgrounds = {
        name: _source(name, study, progress) for name in named if name and name != OWN_TEXTS
    }
    return Inputs(study, corpus, plan, test_sets, backgrounds)


def doc2vec_features(study: Study) -> list[Doc2VecFeatures]:
    features = [system.features for _, system in _candidates(study)]
    return [each for each in features if isinstance(each, Doc2VecFeatures)]


def _candidates(study: Study) -> Iterator[tuple[str, System]]:
    for name, entry in study.systems.items():
        yield from ((name, candidate.system) for candidate in entry.candidates)


def _resolved(settings: CorpusSettings, study: Study) -> CorpusSettings:
    return settings.model_copy(update={"path": resolve(settings.path, study.folder)})


def _source(name: str, study: Study, progress: Progress) -> Source:
    path = locate(resolve(name, study.folder), progress).absolute()
    ending = "" if has_members(path) else "".join(path.suffixes[-2:])  # It says how to read a file.
    return Source(str(path), content_hash(path) + ending, **study.background.model_dump())


def _check_system(name: str, system: System, corpus: Corpus, plan: Plan) -> None:
    if system.needs_tags and not corpus.tags:
        raise InputError(
            f"systems.{name}: pos_tags and pos_filter need part-of-speech tags, and {corpus.name} "
            "has none. Use .tag files that have a tag column."
        )
    if isinstance(system.features, Doc2VecFeatures) and system.features.engine == "gensim":
        import_gensim()
    training = max(len(split.train) for split in plan.tests)
    kernel = system.classifier.kernel if isinstance(system.classifier, Svm) else "linear"
    if kernel != "linear" and training > MAX_KERNEL_DOCUMENTS:
        raise InputError(
            f"systems.{name}: the {kernel} kernel takes at most {MAX_KERNEL_DOCUMENTS:,} training "
            f'documents, and there are {training:,}. Use kernel = "linear".'
        )
