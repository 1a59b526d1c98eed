"""Named data sets: where they are kept, how they are fetched, and whom to credit."""

import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from platformdirs import user_cache_path

from twothumbs.core.errors import InputError
from twothumbs.core.files import reading
from twothumbs.core.progress import Progress, silent
from twothumbs.corpus.archives import members

SAMPLE = Path(__file__).parent.parent / "sample" / "reviews.csv"


@dataclass(frozen=True)
class NamedSet:
    url: str
    size: int
    sha256: str
    pretokenized: bool
    citation: str
    landmarks: tuple[str, ...]
    """Ids, in lower case, by which another edition or an unpacked copy is known."""
    repacks: str | None = None
    """A pattern for the names of other archives that serve as well."""

    @property
    def file_name(self) -> str:
        return self.url.rpartition("/")[2]


_CORNELL = "https://www.cs.cornell.edu/people/pabo/movie-review-data"
NAMED_SETS = {
    "polarity": NamedSet(
        url=f"{_CORNELL}/review_polarity.tar.gz",
        size=3_127_238,
        sha256="fc0dccc2671af5db3c5d8f81f77a1ebfec953ecdd422334062df61ede36b2179",
        pretokenized=True,
        citation="Polarity dataset v2.0 (Pang and Lee, 2004)",
        landmarks=("neg/cv000_29416", "pos/cv999_13106"),
    ),
    "polarity-2002": NamedSet(
        url=f"{_CORNELL}/mix20_rand700_tokens_cleaned.zip",
        size=2_779_495,
        sha256="44de57da8bb5555eac43ec24d36e9a608e3f9442517ed0bd000ccbd970566fdb",
        pretokenized=True,
        citation="Polarity dataset v1.0 (Pang, Lee and Vaithyanathan, 2002)",
        landmarks=("neg/cv000_tok-9611", "neg/cv001_tok-19324"),
    ),
    "imdb": NamedSet(
        url="https://ai.stanford.edu/~amaas/data/sentiment/aclImdb_v1.tar.gz",
        size=84_125_825,
        sha256="c40f74a18d3b61f90feba1e17730e0d38e8b97c05fde7008942e91923d1658fe",
        pretokenized=False,
        citation="Large Movie Review Dataset (Maas et al., 2011)",
        landmarks=("train/pos/0_9", "train/pos/10000_8", "test/neg/0_2"),
        repacks="aclImdb*.tar.[gx]z",
    ),
}
NAMES = (*NAMED_SETS, "sample")


def locate(path_or_name: str, progress: Progress = silent, how: str = "") -> Path:
    """The file or folder meant, downloaded if need be. A name wins over a path: write ./imdb."""
    if path_or_name == "sample":
        return SAMPLE
    if named := NAMED_SETS.get(path_or_name):
        folder = _data_folder()
        copies = [folder / named.file_name, *sorted(folder.glob(named.repacks or named.file_name))]
        return next(filter(Path.is_file, copies), None) or _download(named, folder, progress)
    path = Path(os.path.expanduser(path_or_name))  # noqa: PTH111 (Path's raises on "~draft.csv")
    if not path_or_name or not os.path.exists(path):  # noqa: PTH110 (Path's raises on long names)
        raise InputError(
            f"{path_or_name or 'An empty path'}: no such file or folder. "
            f"Give a path{how}, or one of the names {', '.join(NAMES)}."
        )
    return path


def recognise(path_or_name: str, path: Path) -> NamedSet | None:
    """The named set that was asked for, or whose own archive this is."""
    alike = (named for named in NAMED_SETS.values() if path.stat().st_size == named.size)
    same = (named for named in alike if content_hash(path) == named.sha256)
    return NAMED_SETS.get(path_or_name) or next(same, None)


def is_sample(path: Path) -> bool:
    """Whether this is the bundled, model-written sample, or a copy of it."""
    same_size = SAMPLE.is_file() and path.stat().st_size == SAMPLE.stat().st_size
    return same_size and content_hash(path) == content_hash(SAMPLE)


def citation_for(ids: list[str]) -> str | None:
    """Whom to credit for a corpus with these ids."""
    present = set(map(str.lower, ids))
    return next((s.citation for s in NAMED_SETS.values() if present.issuperset(s.landmarks)), None)


def landmarks_among(ids: list[str]) -> list[str]:
    """Those that bear on `citation_for`."""
    landmarks = {each for named in NAMED_SETS.values() for each in named.landmarks}
    return [each for each in ids if each.lower() in landmarks]


def content_hash(path: Path, progress: Progress = silent) -> str:
    """The SHA-256 of a file, or one of the names and contents of a folder's files."""
    what = f"Checking {path.name}"
    with reading(path):
        if not path.is_dir():
            digest, size, done = hashlib.sha256(), path.stat().st_size, 0
            with path.open("rb") as file:
                while block := file.read(1 << 22):
                    digest.update(block)
                    done += len(block)
                    progress(what, done / max(size, done))
            return digest.hexdigest()
        digests = []
        for member in members(path):
            progress(what, member.done)
            if member.open:
                with member.open() as stream:
                    digest = hashlib.sha256(os.fsencode(member.name) + b"\0")
                    while block := stream.read(1 << 16):
                        digest.update(block)
                digests.append(digest.digest())
        progress(what, 1)
        return hashlib.sha256(b"".join(sorted(digests))).hexdigest()


def _data_folder() -> Path:
    chosen = os.environ.get("TWOTHUMBS_DATA")
    return Path(chosen).expanduser() if chosen else user_cache_path("twothumbs") / "data"


def _download(named: NamedSet, folder: Path, progress: Progress) -> Path:
    import pooch

    def update(count: int) -> None:
        bar.received += count
        progress(f"Downloading {named.file_name}", min(bar.received / named.size, 1))

    # pooch expects a progress bar like tqdm's.
    bar = SimpleNamespace(received=0, update=update, reset=lambda: None, close=lambda: None)
    downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16, timeout=20)
    logger = pooch.get_logger()
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        pooch.retrieve(named.url, named.sha256, named.file_name, folder, downloader=downloader)
        return folder / named.file_name
    except (OSError, ValueError) as error:
        if not isinstance(error, OSError):
            cause = "what arrived has the wrong checksum"
        elif (response := getattr(error, "response", None)) is not None:
            cause = f"the server answered {response.status_code}"
        else:
            cause = error.strerror or "the connection failed"
        raise InputError(
            f"{named.file_name}: could not be downloaded ({cause}). Fetch {named.url} "
            f"and put it in {folder}, or set TWOTHUMBS_DATA to a folder that holds it."
        ) from error
    finally:
        logger.setLevel(level)
