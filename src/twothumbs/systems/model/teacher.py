"""A system's `teacher`. A saved model's card holds one, so the teaching is imported when used."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, Self

from twothumbs.core.errors import InputError
from twothumbs.core.tasks.task import Call
from twothumbs.core.wording import counted, quoted
from twothumbs.systems.kinds.contract import Method
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.model.over_others import OverOthers

if TYPE_CHECKING:
    from twothumbs.systems.model.assembly import Assembly
    from twothumbs.systems.model.student import Unlabelled
    from twothumbs.systems.model.system import System

_HINTON = {
    "distillation": "Hinton, Vinyals and Dean (2015). Distilling the knowledge in a neural "
    "network. arXiv:1503.02531."
}


class Teacher(OverOthers):
    kind: Literal["teacher"] = "teacher"
    system: str
    unlabelled: str | None = None

    keeps_others = False

    @property
    def uses(self) -> Sequence[str]:
        return [self.system]

    def check(self, workspace: Workspace) -> None:
        self.more_texts(workspace)

    def check_with(self, systems: Sequence["System"]) -> None:
        for reason in filter(None, (each.why_no_new_text for each in systems)):
            raise InputError(f"a teacher and its student must read new text, but one {reason}.")

    def more_texts(self, workspace: Workspace) -> list[str]:
        return self._found(workspace).texts

    def member(self, system: "System", assembly: "Assembly") -> Call:
        from twothumbs.systems.model.student import student_member

        return student_member(system, self, assembly)

    def notes(self, workspace: Workspace, seed: int) -> list[str]:
        found = self._found(workspace)
        note = f"{quoted(self.system)} taught it on {counted(len(found.texts), 'unlabelled text')}."
        dropped = f" Left out {found.dropped:,} more, as copies of texts that are tested."
        return [note + dropped * bool(found.dropped)]

    @property
    def name(self) -> str:
        return f"taught by {quoted(self.system)}"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        text = (
            "A student also learns from a teacher’s answers on unlabelled texts, none of which is "
            "tested. The teacher is fitted on the same training documents."
        )
        detail = "As a student, a linear SVM fits the teacher’s scores by least squares."
        return Method("distillation (Hinton et al., 2015)", [text], [detail], _HINTON)

    def _found(self, workspace: Workspace) -> "Unlabelled":
        from twothumbs.systems.model.student import unlabelled_texts

        return workspace.once(unlabelled_texts, self.unlabelled)
