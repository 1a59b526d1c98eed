"""A student: a system that also learns from a teacher's answers on unlabelled texts."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.progress import Progress, portion, silent
from twothumbs.core.tasks.task import Call
from twothumbs.corpus.copies import find_copies
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.questions import UNKNOWN, Questions
from twothumbs.corpus.reader import read_documents
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.corpus.tokens.corpus_tokens import CASED
from twothumbs.systems.classifiers.contract import LearnsFromDecisions
from twothumbs.systems.classifiers.decisions import NO_CLASS, winners
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.model.on_corpus import FoldFit, MemberOnCorpus, SystemOnCorpus
from twothumbs.tables.aspects import UNANSWERED
from twothumbs.tables.options import CorpusSettings

if TYPE_CHECKING:
    from twothumbs.systems.model.assembly import Assembly
    from twothumbs.systems.model.system import System
    from twothumbs.systems.model.teacher import Teacher


@dataclass(frozen=True, eq=False)
class StudentMember(MemberOnCorpus):
    teacher: SystemOnCorpus
    unlabelled: np.ndarray
    """Rows past the corpus's own, which both representations have."""

    def fit(
        self, rows: np.ndarray, labels: np.ndarray, seed: int, progress: Progress = silent
    ) -> FoldFit:
        teacher, questions = self.teacher, self.teacher.targets.asked
        decisions = teacher.decide(teacher.fit(rows, portion(progress, 0, 2)), self.unlabelled)
        taught = _as_labels(decisions, questions)
        known = (taught != UNKNOWN).any(axis=1)
        rows = np.concatenate([rows, self.unlabelled[known]])
        if isinstance(self.learner, LearnsFromDecisions) and self.learner.takes_decisions:
            inputs = self.representation.inputs(learned := self.representation.learn(rows), rows)
            fitted = self.learner.fit_to_decisions(inputs, labels, decisions[known])
            return FoldFit(learned, fitted, inputs.shape[1])
        labels = np.concatenate([labels, taught[known].reshape(-1, *labels.shape[1:])])
        return super().fit(rows, labels, seed, portion(progress, 1, 2))


def _as_labels(decisions: np.ndarray, questions: Questions) -> np.ndarray:
    columns: list[np.ndarray] = []
    for query in questions.each:
        chosen = winners(decisions[:, query.columns])
        unasked = columns[-1] != 1 if query.about == "polarity" else False
        columns.append(np.where((chosen == NO_CLASS) | unasked, UNKNOWN, chosen))
    return np.column_stack(columns)


@dataclass(frozen=True)
class Unlabelled:
    texts: list[str]
    dropped: int
    """How many were left out for being copies of a text that is validated or tested."""


def unlabelled_texts(workspace: Workspace, path: str | None) -> Unlabelled:
    corpus, texts = workspace.corpus, workspace.corpus.unlabelled.texts
    if path:
        settings = CorpusSettings(path=workspace.path(path), **workspace.background.model_dump())
        read = read_documents(settings, workspace.runner.progress, corpus.joined_columns)
        if read.pretokenized != corpus.pretokenized:
            raise InputError(f"{path}: must be tokenised if the corpus is, and raw if it is raw.")
        texts = read.texts
    texts = list(dict.fromkeys(text for text in texts if text.strip()))
    judged = [corpus.texts[row] for row in workspace.evaluated]
    judged += [text for each in workspace.test_sets for text in each.texts]
    firsts = find_copies(TextBatch([*judged, *texts], corpus.pretokenized, CASED).plain).near
    kept = [
        text
        for text, first in zip(texts, firsts[len(judged) :], strict=True)
        if first >= len(judged)
    ]
    if not kept:
        raise InputError(
            f"{path or corpus.name} has no unlabelled text that is not also tested. Give a file of "
            'other reviews, with unlabelled = "more.csv".'
        )
    return Unlabelled(kept, len(texts) - len(kept))


def _with_unlabelled(workspace: Workspace, path: str | None) -> Workspace:
    """Its corpus goes on with those texts. Their labels only fill places, and are never read."""
    corpus, texts = workspace.corpus, workspace.once(unlabelled_texts, path).texts
    longer = Corpus(
        [*corpus.ids, *(f"unlabelled {number}" for number in range(len(texts)))],
        [*corpus.texts, *texts],
        [*corpus.labels, *corpus.labels[:1] * len(texts)],
        pretokenized=corpus.pretokenized,
        name=corpus.name,
        aspects={
            name: [*said, *[UNANSWERED] * len(texts)] for name, said in corpus.aspects.items()
        },
    )
    return workspace.with_corpus(longer)


def student_member(system: "System", teacher: "Teacher", assembly: "Assembly") -> Call:
    longer, use = assembly.workspace.once(_with_unlabelled, teacher.unlabelled), assembly.use
    rows = np.arange(len(assembly.workspace.corpus), len(longer.corpus))
    teaching = replace(assembly, workspace=longer, use=replace(use, with_vectorizer=False))
    sets = [np.concatenate([each, rows]) for each in use.training_sets]
    learning = replace(teaching, use=replace(use, training_sets=sets))
    return Call(StudentMember, [*learning.stages(system), teaching.system(*teacher.others), rows])
