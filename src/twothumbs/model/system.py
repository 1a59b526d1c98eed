"""A system's settings: features and a classifier."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from twothumbs.classifiers.settings import ClassifierSettings, NaiveBayes, Nbsvm, Svm
from twothumbs.features.doc2vec.settings import Doc2VecSettings
from twothumbs.features.ngrams.settings import NgramFeatures
from twothumbs.settings import Settings

OWN_TEXTS = "corpus"
"""The background that is the corpus itself."""


class Doc2VecFeatures(Doc2VecSettings):
    """A doc2vec model, and the text that it is trained on."""

    kind: Literal["doc2vec"] = "doc2vec"
    background: str | None = None
    include_evaluated: bool = False

    @property
    def drops_evaluated(self) -> bool:
        """With no background named, doc2vec trains on the whole corpus, and the results say so."""
        return self.background is not None and not self.include_evaluated

    @property
    def training(self) -> Doc2VecSettings:
        return Doc2VecSettings(**{key: getattr(self, key) for key in Doc2VecSettings.model_fields})


class System(Settings):
    features: Annotated[NgramFeatures | Doc2VecFeatures, Field(discriminator="kind")]
    classifier: ClassifierSettings

    @property
    def needs_tags(self) -> bool:
        return isinstance(self.features, NgramFeatures) and self.features.needs_tags

    @model_validator(mode="before")
    @classmethod
    def _fill_in_defaults(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        features, classifier = values.get("features", {}), values.get("classifier", {})
        if isinstance(classifier, dict):
            classifier = {"kind": Svm().kind} | classifier
        if isinstance(features, dict) and isinstance(classifier, dict):
            features = {"kind": NgramFeatures().kind} | features
            if (features["kind"], classifier["kind"]) == ("ngrams", "nbsvm"):
                features = {"weight": "presence"} | features
        return values | {"features": features, "classifier": classifier}

    @model_validator(mode="after")
    def _refuse_counting_vectors(self) -> Self:
        needs_counts = isinstance(self.classifier, NaiveBayes | Nbsvm)
        if needs_counts and isinstance(self.features, Doc2VecFeatures):
            raise ValueError(
                f'"{self.classifier.kind}" needs counts, and doc2vec gives none. '
                'Use "svm" or "maxent"'
            )
        return self
