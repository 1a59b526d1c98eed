"""Which systems are worth analysing in depth."""

from typing import Literal

from twothumbs.analysis.settings import AnalysisSettings

Kind = Literal["ngrams", "doc2vec", "ensemble"]


def choose_focus(
    accuracies: dict[str, float], kinds: dict[str, Kind], settings: AnalysisSettings
) -> list[str]:
    """The systems named, or else the top one of each kind, or the top two of a lone kind.

    >>> kinds = {"nb": "ngrams", "svm": "ngrams", "dbow": "doc2vec"}
    >>> choose_focus({"nb": 0.8, "svm": 0.9, "dbow": 0.7}, kinds, AnalysisSettings())
    ['svm', 'dbow']
    """
    ranked = sorted(accuracies, key=lambda name: -accuracies[name])
    if named := [name for name in ranked if name in settings.systems]:
        return named
    top: dict[Kind, str] = {}
    for name in ranked:
        top.setdefault(kinds[name], name)
    return list(top.values()) if len(top) > 1 else ranked[:2]
