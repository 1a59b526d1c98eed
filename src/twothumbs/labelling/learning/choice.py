"""What `--model` chose for a project: the vectors that it learns on, and a model to start from."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Self

from twothumbs.core.errors import InputError
from twothumbs.core.files import StrPath, reading
from twothumbs.core.wording import listed
from twothumbs.project.store import Store

if TYPE_CHECKING:
    from twothumbs.systems.model.model import Model

NGRAMS = "ngrams"
_ENCODER, _START, _START_DIGEST = "encoder", "start", "start_digest"


@dataclass(frozen=True)
class ModelChoice:
    encoder: str | None
    """Its name or folder, `NGRAMS`, or None for the one that suits the reviews."""
    start_digest: str | None
    store: Store = field(compare=False)

    @classmethod
    def of(cls, store: Store) -> Self:
        return cls(store.setting(_ENCODER), store.setting(_START_DIGEST), store)

    @property
    def notes(self) -> list[str]:
        """What can be said before any model is loaded."""
        from twothumbs.systems.pretrained.snapshot import why_no_extra

        error = self.encoder != NGRAMS and why_no_extra()
        return [without_an_encoder(error)] if error else []

    def saved_model(self) -> "Model | None":
        if not self.start_digest:
            return None
        from twothumbs.systems.model.saved import load_model

        with TemporaryDirectory() as folder:
            (path := Path(folder, "start.tt")).write_bytes(self.store.setting(_START))
            return load_model(path).for_the_label


def without_an_encoder(cause: InputError) -> str:
    return (
        "The model sees only n-grams. An encoder would make it 10 to 20 points better, so that "
        f"fewer answers would do. But {cause}"
    )


def choose_model(store: Store, model: StrPath) -> list[str]:
    """Check it, and keep it in the project. Returns the classes of a saved one.

    The project keeps a copy of a saved model, whose file may later be replaced.
    """
    if model == NGRAMS:
        store.set(_ENCODER, NGRAMS)
        return []
    path = Path(model)
    with reading(path):
        is_saved = path.is_file() or path.suffix == ".tt"
    if not is_saved:
        from twothumbs.labelling.learning.views import pinned_encoder

        store.set(_ENCODER, pinned_encoder(str(model)).snapshot.name)
        return []

    from twothumbs.labelling.learning.start import classes_of
    from twothumbs.systems.model.saved import load_model

    saved, classes = load_model(path).for_the_label, store.classes()
    if classes and (classes_of(saved, classes) < 0).all():
        raise InputError(
            f"{path}: has the classes {listed(saved.classes)}, and the project has none of them. "
            "Leave out --classes, or choose another model."
        )
    with reading(path):
        content = path.read_bytes()
    store.set(_START, content)
    store.set(_START_DIGEST, sha256(content).hexdigest())
    return saved.classes
