"""Ask the Hugging Face Hub for a model's files. Its own client keeps them, in its usual cache."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from twothumbs.core.errors import InputError
from twothumbs.core.progress import Progress
from twothumbs.core.wording import excerpt

CONFIG = "config.json"
MODULES = "modules.json"
SHARD_INDEX = "model.safetensors.index.json"

_SECONDS_TO_ANSWER = 10
_CONVERT = "Choose another model, or convert one that you trust with save_pretrained."
_CONVERTER = "SFconvertbot"
"""The hub's own account that converts weights, and the only one that transformers trusts to."""
_USED = re.compile(
    r"(?:\d+_\w+/)?(?:[\w.-]+\.(?:json|txt|model)|model(?:-\d+-of-\d+)?\.safetensors)", re.ASCII
)


def is_weights(file: str) -> bool:
    return file.endswith(".safetensors")


def used_files(
    name: str, files: Iterable[str], remedy: Callable[[], str] = lambda: _CONVERT
) -> list[str]:
    """Choose among the files of the model `name`, and refuse it if they are not enough."""
    used = sorted(filter(_USED.fullmatch, files))
    if CONFIG not in used:
        raise InputError(
            f"{name}: has no {CONFIG}, so it is not a model in the format of transformers. "
            "Name one that is, or a folder that save_pretrained wrote."
        )
    if not any(is_weights(file) and "/" not in file for file in used):
        raise InputError(
            f"{name}: has no model.safetensors. Weights are read in that format only, because "
            f"opening a pickle such as pytorch_model.bin can run code. {remedy()}"
        )
    return used


class UnavailableError(InputError):
    """The hub gives no answer, or will not give the model. A copy that is here still serves."""


def look_up(name: str, revision: str | None) -> tuple[str, list[str]]:
    """The commit that `revision` means, and its files. All but the weights are downloaded."""
    from huggingface_hub import HfApi

    try:
        with _asking(name, revision):
            found = HfApi().model_info(name, revision=revision, timeout=_SECONDS_TO_ANSWER)
        listed = [each.rfilename for each in found.siblings or []]
        files = used_files(name, listed, lambda: _how_to_get_safetensors(name))
        small = [file for file in files if not is_weights(file)]
        with _asking(name, revision):
            # The client also notes the branch's commit and its list of files, for use offline.
            folder = HfApi().snapshot_download(
                name, revision=revision, allow_patterns=small, **_reporting()
            )
        return Path(str(folder)).name, files
    except UnavailableError:
        if (cached := cached_folder(name, revision)) and (files := _whole_copy(name, cached)):
            return cached.name, files
        raise


def _whole_copy(name: str, folder: Path) -> list[str]:
    """The files of a cached model, if it is sure that none is missing."""
    from huggingface_hub import errors, get_cached_repo_tree, try_to_load_from_cache

    present = list(files_in(folder))
    if not any(map(is_weights, present)):
        return []
    with suppress(errors.CachedRepoTreeNotFoundError):
        listed = [each.path for each in get_cached_repo_tree(name, revision=folder.name)]
        files = used_files(name, listed)
        return files if set(files) <= set(present) else []
    # Another program downloaded it. transformers leaves out the files that say how an encoder's
    # tokens are pooled, and sentence-transformers notes it where there are none.
    asked_for_modules = try_to_load_from_cache(name, MODULES, revision=folder.name) is not None
    is_classifier = b"ForSequenceClassification" in (folder / CONFIG).read_bytes()
    return used_files(name, present) if asked_for_modules or is_classifier else []


def _how_to_get_safetensors(name: str) -> str:
    from huggingface_hub import HfApi

    with suppress(UnavailableError), _asking(name, None):
        conversions = HfApi().get_repo_discussions(
            name, author=_CONVERTER, discussion_type="pull_request", discussion_status="open"
        )
        for conversion in conversions:
            return f'The hub has converted it: add revision = "{conversion.git_reference}".'
    return _CONVERT


def download(name: str, commit: str, files: Sequence[str], progress: Progress) -> Path:
    """The folder that holds these files. The hub is asked only if one of them is missing."""
    folder = cached_folder(name, commit)
    if folder and all((folder / file).is_file() for file in files):
        return folder
    from huggingface_hub import HfApi

    label = f"Downloading {name}"
    with _asking(name, commit):
        # This fails at once with no network, where a download would try again for a long time.
        HfApi().model_info(name, revision=commit, timeout=_SECONDS_TO_ANSWER)
        for file in files:
            HfApi().hf_hub_download(name, file, revision=commit, **_reporting(progress, label))
        config = HfApi().hf_hub_download(name, CONFIG, revision=commit, **_reporting())
    progress(label, 1)
    return Path(config).parent


def cached_folder(name: str, revision: str | None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with _asking(name, revision):
        config = try_to_load_from_cache(name, CONFIG, revision=revision)
    return Path(config).parent if isinstance(config, str) else None


def files_in(folder: Path) -> Iterator[str]:
    for path in (*folder.glob("*"), *folder.glob("*_*/*")):
        if path.is_file():
            yield path.relative_to(folder).as_posix()


@contextmanager
def _asking(name: str, revision: str | None) -> Iterator[None]:
    """Turn each way in which the hub can fail into a message."""
    from huggingface_hub import errors

    try:
        yield
    except errors.RevisionNotFoundError as error:
        raise InputError(
            f'{name}: has no revision "{revision}". Give a branch, a tag, a whole commit hash '
            'or a pull request, such as "refs/pr/1".'
        ) from error
    except errors.GatedRepoError as error:
        raise UnavailableError(
            f"{name}: is gated. Accept its terms on the hub, and run: hf auth login"
        ) from error
    except (errors.HFValidationError, errors.HfHubHTTPError) as error:
        status = error.response.status_code if isinstance(error, errors.HfHubHTTPError) else 404
        if status not in (401, 403, 404):
            raise _unreachable(name, f"it answered {status}") from error
        if status == 403:
            raise UnavailableError(
                f"{name}: the Hugging Face Hub, or a proxy before it, refuses to give it (403). "
                "Check what your token may read, or name a folder that holds the model."
            ) from error
        raise UnavailableError(
            f"{name}: is neither a folder nor a model that the Hugging Face Hub will give. "
            'Check the spelling, which is "OWNER/NAME". For a private model, run: hf auth login'
        ) from error
    except (errors.OfflineModeIsEnabled, errors.LocalEntryNotFoundError) as error:
        offline = isinstance(error, errors.OfflineModeIsEnabled)
        raise _unreachable(name, "HF_HUB_OFFLINE is set" if offline else "no answer") from error
    except errors.HTTPError as error:
        raise _unreachable(name, str(error) or type(error).__name__) from error
    except (RuntimeError, ConnectionError) as error:  # As Xet, which moves large files, fails.
        raise InputError(
            f"{name}: its download failed ({excerpt(str(error), 200)}). Try again. "
            "If a firewall blocks the hub's Xet storage, set HF_HUB_DISABLE_XET=1."
        ) from error
    except OSError as error:
        raise InputError(
            f"{name}: cannot be downloaded ({error.strerror or error}). "
            "Free some space, or set HF_HOME to another folder."
        ) from error


def _unreachable(name: str, cause: str) -> UnavailableError:
    return UnavailableError(
        f"{name}: this machine has no complete copy, and the Hugging Face Hub cannot be reached "
        f"({cause}). Connect to download it once, or name a folder that holds it."
    )


def _reporting(progress: Progress | None = None, label: str = "") -> dict[str, Any]:
    """The option that has a download report to `progress`, and not draw a bar of its own."""
    from tqdm import tqdm

    class Gauge(tqdm):
        """Xet counts bytes as they are fetched, and as they are written. It shows the larger."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, total=options.get("total"), disable=True)
            self.n, self.fetched = options.get("initial", 0), 0.0

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if progress and self.total:
                progress(label, min(max(self.n, self.fetched) / self.total, 0.999))

        def update_transfer(self, n: float | None = 1) -> None:
            """A class that has this is given one bar, and not two."""
            self.fetched += n or 0
            self.update(0)

        def set_transfer_postfix_str(self, *arguments: Any, **options: Any) -> None:
            pass

    Gauge.set_lock(threading.RLock())  # Its own is a semaphore, which a killed worker would leak.
    return {"tqdm_class": Gauge}
