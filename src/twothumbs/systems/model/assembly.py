"""From systems' settings to the calls that make them ready to fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from twothumbs.core.tasks.task import Call
from twothumbs.systems.classifiers.contract import Learner
from twothumbs.systems.classifiers.questions import EachQuestion
from twothumbs.systems.features.contract import Use
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.model.on_corpus import MemberOnCorpus, SystemOnCorpus
from twothumbs.systems.model.system import System
from twothumbs.systems.model.targets import Targets


@dataclass(frozen=True, eq=False)
class Assembly:
    workspace: Workspace
    use: Use
    targets: Targets
    targets_with_copies: Callable[[], Targets]
    """For whatever deals folds of its own. Finding the copies may take a while."""

    def system(self, systems: Sequence[System]) -> Call:
        """One is a plain system, and several are an ensemble."""
        seeded = any(part.depends_on_seed for system in systems for part in system.parts)
        targets = self.targets if len(systems) == 1 else self.targets_with_copies()
        members = [
            each.over.member(each, self) if each.over else Call(MemberOnCorpus, self.stages(each))
            for each in systems
        ]
        return Call(SystemOnCorpus, [members, targets, self.use.seed if seeded else 0])

    def stages(self, system: System) -> list[Call | Learner]:
        """Its representation, and its learner."""
        learner, questions = system.classifier.learner(self.workspace), self.targets.questions
        learner = Call(EachQuestion, [learner, questions]) if questions else learner
        return [system.representation(self.workspace, self.use), learner]
