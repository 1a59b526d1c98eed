"""Which system to keep when none is named: the winner of the study's verdict."""

from dataclasses import dataclass, replace

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.judging.scores import ranked_by
from twothumbs.study.experiment import Experiment
from twothumbs.study.results.results import Results
from twothumbs.study.stages.conduct import conduct
from twothumbs.study.training import why_not_saved


@dataclass(frozen=True)
class Winner:
    name: str
    reason: str
    caveats: list[str]
    experiment: Experiment
    """The study of this system alone."""


def find_winner(experiment: Experiment) -> Winner:
    """Run the study, or what of it is not in the cache."""
    results, study = conduct(experiment, "", analyse=False).results, experiment.study
    verdict = results.verdict
    if obstacle := why_not_saved(study, verdict.winner):
        readers = [name for name in verdict.ranked if not results.systems[name].is_baseline]
        best = next((name for name in readers if not why_not_saved(study, name)), None)
        remedy = (
            f"The best system that can is {_with_score(results, best)}: add --system {best}."
            if best
            else "Nor can any other that reads the text. Add one, such as [systems.svm]."
        )
        winner = _with_score(results, verdict.winner)
        raise InputError(f"The winner, {winner}, cannot be saved, since {obstacle}. {remedy}")
    alone = replace(experiment.inputs, study=study.narrowed_to(verdict.winner))
    narrowed = Experiment(alone, experiment.runner, line=experiment.workspace.line)
    return Winner(verdict.winner, _reason(results), verdict.caveats, narrowed)


def _reason(results: Results) -> str:
    verdict, count = results.verdict, len(results.systems)
    winner = _with_score(results, verdict.winner)
    if count == 1:
        return f"The only system is {winner}."
    if verdict.winner != ranked_by(verdict.decided_by, results.systems)[0]:
        return f"The winner is {winner}, which leads the systems that read the text."
    lead = f"The winner is {winner}, which leads the study's {count} systems."
    if verdict.tied:
        return f"{lead} The test cannot tell it from {listed(verdict.tied)}."
    return f"{lead} It is significantly better than every other."


def _with_score(results: Results, name: str) -> str:
    metric = results.verdict.decided_by
    return f'"{name}" ({metric.name} {metric.show(results.systems[name].score(metric))})'
