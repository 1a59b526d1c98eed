"""The settings of each classifier."""

from typing import Annotated, Literal

from pydantic import Field

from twothumbs.settings import Settings

ClassWeight = Literal["balanced"] | None


class NaiveBayes(Settings):
    kind: Literal["naive-bayes"] = "naive-bayes"
    smoothing: float = Field(default=1.0, gt=0)
    class_weight: ClassWeight = None


class Svm(Settings):
    """The defaults are SVMlight's, which takes `c` from the data where it is not given."""

    kind: Literal["svm"] = "svm"
    c: float | None = Field(default=None, gt=0)
    kernel: Literal["linear", "rbf", "polynomial"] = "linear"
    gamma: float = Field(default=1.0, gt=0)
    degree: int = Field(default=3, ge=1, le=10)
    normalize: bool = True
    class_weight: ClassWeight = None


class MaxEnt(Settings):
    kind: Literal["maxent"] = "maxent"
    c: float = Field(default=1.0, gt=0)
    normalize: bool = False
    class_weight: ClassWeight = None


class Nbsvm(Settings):
    kind: Literal["nbsvm"] = "nbsvm"
    c: float = Field(default=1.0, gt=0)
    smoothing: float = Field(default=1.0, gt=0)
    beta: float = Field(default=0.25, gt=0, le=1)
    class_weight: ClassWeight = None


class Majority(Settings):
    kind: Literal["majority"] = "majority"


ClassifierSettings = Annotated[
    NaiveBayes | Svm | MaxEnt | Nbsvm | Majority, Field(discriminator="kind")
]
