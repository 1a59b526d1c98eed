"""Which methods a study really used."""

from dataclasses import dataclass
from typing import Self

from twothumbs.classifiers.settings import ClassifierSettings
from twothumbs.features.ngrams.settings import NgramFeatures
from twothumbs.model.system import Doc2VecFeatures, System
from twothumbs.report.tables.definitions import learners
from twothumbs.study.results import Results


@dataclass(frozen=True)
class Usage:
    ngrams: list[NgramFeatures]
    doc2vec: list[Doc2VecFeatures]
    classifiers: list[ClassifierSettings]
    ensembles: int

    @classmethod
    def of(cls, results: Results) -> Self:
        plain = [s.settings for s in results.systems.values() if isinstance(s.settings, System)]
        features = [system.features for system in learners(results).values()]
        return cls(
            ngrams=[each for each in features if isinstance(each, NgramFeatures)],
            doc2vec=[each for each in features if isinstance(each, Doc2VecFeatures)],
            classifiers=[s.classifier for s in plain],
            ensembles=len(results.systems) - len(plain),
        )

    @property
    def classifier_kinds(self) -> list[str]:
        return list(dict.fromkeys(classifier.kind for classifier in self.classifiers))

    @property
    def porter(self) -> bool:
        """Whether some features are stemmed, and all of those by Porter's algorithm."""
        stemmers = {features.stem for features in self.ngrams if features.stem}
        return bool(stemmers) and stemmers <= {True, "porter"}
