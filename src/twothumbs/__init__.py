"""Find out which sentiment classifier is really better, and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from twothumbs.version import __version__ as __version__

if TYPE_CHECKING:
    from twothumbs.api import load_results as load_results
    from twothumbs.api import run_study as run_study
    from twothumbs.api import shares as shares
    from twothumbs.api import study_splits as study_splits
    from twothumbs.api import train_model as train_model
    from twothumbs.comparing import compare as compare
    from twothumbs.core.errors import InputError as InputError
    from twothumbs.core.errors import TwoThumbsWarning as TwoThumbsWarning
    from twothumbs.corpus.reader import read_corpus as read_corpus
    from twothumbs.judging.deployment import evaluate as evaluate
    from twothumbs.judging.protocol.splitter import RoundRobinKFold as RoundRobinKFold
    from twothumbs.labelling.project.project import open_project as open_project
    from twothumbs.stats.paired import sign_test as sign_test
    from twothumbs.stats.permutation import permutation_test as permutation_test
    from twothumbs.study.analysis.explain.explanation import explain as explain
    from twothumbs.study.analysis.space.neighbours import nearest_documents as nearest_documents
    from twothumbs.study.analysis.space.neighbours import nearest_words as nearest_words
    from twothumbs.systems.features.doc2vec.estimator import Doc2Vec as Doc2Vec
    from twothumbs.systems.features.ngrams.estimator import NgramVectorizer as NgramVectorizer
    from twothumbs.systems.model.saved import load_model as load_model
    from twothumbs.systems.model.saved import save_model as save_model

# Each is imported on first use, so that the command starts at once.
_HOMES = {
    "Doc2Vec": "systems.features.doc2vec.estimator",
    "InputError": "core.errors",
    "NgramVectorizer": "systems.features.ngrams.estimator",
    "RoundRobinKFold": "judging.protocol.splitter",
    "TwoThumbsWarning": "core.errors",
    "compare": "comparing",
    "evaluate": "judging.deployment",
    "explain": "study.analysis.explain.explanation",
    "load_model": "systems.model.saved",
    "load_results": "api",
    "nearest_documents": "study.analysis.space.neighbours",
    "nearest_words": "study.analysis.space.neighbours",
    "open_project": "labelling.project.project",
    "permutation_test": "stats.permutation",
    "read_corpus": "corpus.reader",
    "run_study": "api",
    "save_model": "systems.model.saved",
    "shares": "api",
    "sign_test": "stats.paired",
    "study_splits": "api",
    "train_model": "api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
