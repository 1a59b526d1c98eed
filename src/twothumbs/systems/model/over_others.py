"""What a part must do if it builds on other systems of its study, as a cascade or teacher does."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import PrivateAttr

from twothumbs.core.tasks.task import Call
from twothumbs.systems.kinds.contract import Kind
from twothumbs.systems.kinds.workspace import Workspace

if TYPE_CHECKING:
    from twothumbs.systems.model.assembly import Assembly
    from twothumbs.systems.model.system import System


class OverOthers(Kind):
    keeps_others: ClassVar[bool]
    """Whether they are part of what it saves, and of what labelling costs."""

    _others: list[Any] = PrivateAttr(default_factory=list)

    @property
    @abstractmethod
    def uses(self) -> Sequence[str]:
        """The other systems' names."""

    @property
    def others(self) -> list[list["System"]]:
        """Each one's members, once they are tuned."""
        return self._others

    def using(self, others: list[list["System"]]) -> Self:
        settled = self.model_copy()
        settled._others = others
        return settled

    def check_with(self, systems: Sequence["System"]) -> None:
        """Refuse what it cannot build on: its own system, or any candidate of the others."""

    def more_texts(self, workspace: Workspace) -> list[str]:
        """Those that it has the others answer, beyond the corpus's own."""
        return []

    @abstractmethod
    def member(self, system: "System", assembly: "Assembly") -> Call:
        """A call that gives the `MemberOnCorpus` of the system that it is part of."""
