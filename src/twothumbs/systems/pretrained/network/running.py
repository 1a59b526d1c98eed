"""Run a network over many texts, as fast as this machine can."""

import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, groupby

import numpy as np
import torch

from twothumbs.core.progress import Progress, silent
from twothumbs.core.sequences import Sequences
from twothumbs.core.tasks.kept_answers import KeptAnswer, KeptAnswers
from twothumbs.core.timing import count_earlier_work, working_elsewhere
from twothumbs.systems.pretrained.network.devices import on_best_device
from twothumbs.systems.pretrained.network.heads import WindowClassifier, WindowEncoder, WindowTokens
from twothumbs.systems.pretrained.network.int8 import use_int8, weight_levels
from twothumbs.systems.pretrained.network.loading import load_tokenizer
from twothumbs.systems.pretrained.recipe import read_recipe
from twothumbs.systems.pretrained.settings import PinnedModel, Precision
from twothumbs.systems.pretrained.snapshot import Snapshot
from twothumbs.systems.pretrained.windows import Windowing, Windows, cut_windows

# On a processor, a batch is small enough to stay in its caches.
_TOKENS_A_BATCH = {"cpu": 512}
_TOKENS_ON_A_GPU = 16_384
_CALIBRATION = (
    "I bought this last week, and it stopped working after 2 days! The film was wonderful: a warm, "
    "funny story (with a dull ending). Would you go back? We never will, though the staff did try."
)
_TRIAL = "Not bad at all. It arrived late, but my daughter loves it and uses it every morning."
_LARGEST_ERROR = 0.14
"""As a share of the result's length. It is a cosine of 0.99."""
_SECONDS_BETWEEN_WRITES = 1


@dataclass(frozen=True, eq=False)
class Network:
    """One that is ready to run."""

    module: torch.nn.Module
    device: torch.device
    identity: object = None
    """What its outputs are kept under, or None if they are not worth keeping."""


def windows_of(model: PinnedModel, texts: Sequence[str]) -> Windows:
    return cut_windows(load_tokenizer(model.snapshot), texts, model.windowing)


def embed(
    model: PinnedModel, texts: Sequence[str], threads: int = 1, progress: Progress = silent
) -> np.ndarray:
    """A vector for each text."""
    load = partial(_encoder, model.snapshot, model.layers, model.precision)
    return read_texts(load, model, texts, threads, progress)


def classify(
    model: PinnedModel, texts: Sequence[str], threads: int = 1, progress: Progress = silent
) -> np.ndarray:
    """For each text, the logit of each of the model's labels."""
    load = partial(_classifier, model.snapshot, model.precision)
    return read_texts(load, model, texts, threads, progress)


def token_vectors(
    model: PinnedModel, texts: Sequence[str], threads: int = 1, progress: Progress = silent
) -> Sequences:
    """They are too large to keep by text, and are held in half precision."""
    windows = windows_of(model, texts if len(texts) else [""])
    sizes = np.array([max(len(each) - windows.lead, 1) for each in windows.ids])
    # A text's last window comes first, so the matrix is filled from its end.
    starts = sizes.sum() - sizes.cumsum()
    places = defaultdict(list)
    for window, start, size in zip(windows.ids, starts, sizes, strict=True):
        places[window.tobytes()].append(slice(start, start + size))

    def read(device: torch.device) -> np.ndarray:
        encoder = _encoder(model.snapshot, model.layers, model.precision, device).module
        network = Network(WindowTokens(encoder), device)
        values = np.empty((sizes.sum(), encoder.body.config.hidden_size), np.float16)
        distinct = [np.frombuffer(each, np.int32) for each in places]
        with closing(_run_in_steps(network, windows.lead, distinct, threads, progress)) as steps:
            for window, made in chain.from_iterable(map(dict.items, steps)):
                for place in places[window]:
                    values[place] = np.frombuffer(made.value, np.float32).reshape(
                        -1, values.shape[1]
                    )
        return values

    lengths = np.bincount(windows.owners, sizes).astype(int)
    vectors = Sequences(on_best_device(read), lengths.sum() - lengths.cumsum(), lengths)
    return vectors[np.arange(len(texts))]


def read_texts(
    load: Callable[[torch.device], Network],
    model: PinnedModel,
    texts: Sequence[str],
    threads: int = 1,
    progress: Progress = silent,
) -> np.ndarray:
    windows = windows_of(model, texts if len(texts) else [""])  # With none, only the width counts.
    rows = on_best_device(lambda device: run_windows(load(device), windows, threads, progress))
    return windows.combine(rows)[: len(texts)]


@lru_cache(maxsize=4)
def _encoder(
    snapshot: Snapshot, layers: int | None, precision: Precision, device: torch.device
) -> Network:
    module = WindowEncoder(snapshot, layers)
    return _identified(made_ready(module, snapshot, precision, device), snapshot)


@lru_cache(maxsize=2)
def _classifier(snapshot: Snapshot, precision: Precision, device: torch.device) -> Network:
    module = WindowClassifier(snapshot)
    return _identified(made_ready(module, snapshot, precision, device), snapshot)


def _identified(network: Network, snapshot: Snapshot) -> Network:
    """Know it by its files, and by every bit of what it makes of fixed texts.

    So another setting, device or library that changes its outputs gives it another identity, and
    an upgrade that changes nothing does not.
    """
    with torch_threads(1):
        outputs = [_run_batch(network, 1, [window])[0] for window in _fixed_windows(snapshot)]
    return replace(network, identity=[snapshot.revision, np.stack(outputs).tobytes().hex()])


def _fixed_windows(snapshot: Snapshot) -> list[np.ndarray]:
    windowing = Windowing(size=min(read_recipe(snapshot).usual_length or 64, 64), most=1)
    return cut_windows(load_tokenizer(snapshot), [_CALIBRATION, _TRIAL], windowing).ids


def made_ready(
    module: torch.nn.Module, snapshot: Snapshot, precision: Precision, device: torch.device
) -> Network:
    """Put it on the device. On a processor, give it integer weights if they suit it."""
    network = Network(module.eval().requires_grad_(False).to(device), device)
    if precision == "exact" or device.type != "cpu" or not weight_levels():
        return network
    calibration, trial = _fixed_windows(snapshot)
    with torch_threads(1):
        exact, _ = _run_batch(network, 0, [trial])
        undo = use_int8(module, lambda: _run_batch(network, 0, [calibration]))
        rounded, _ = _run_batch(network, 0, [trial])
    if not np.linalg.norm(rounded - exact) <= _LARGEST_ERROR * np.linalg.norm(exact):
        undo()
        return network
    for weights in module.parameters():  # While any is mapped from the file, all of that stays.
        weights.data = weights.data.clone()
    return network


def run_windows(
    network: Network, windows: Windows, threads: int = 1, progress: Progress = silent
) -> np.ndarray:
    """A row for each window. A window's tokens are its text as the network sees it."""
    # An explanation scores many versions of one text, which have most of their windows in common.
    distinct = {window.tobytes(): window for window in windows.ids}
    kept = KeptAnswers([network.identity, windows.lead]) if network.identity else None
    outputs = kept.find(distinct) if kept else {}
    count_earlier_work(sum(each.seconds for each in outputs.values()))
    missing = [window for key, window in distinct.items() if key not in outputs]
    with closing(_run_in_steps(network, windows.lead, missing, threads, progress)) as steps:
        for made in steps:
            outputs |= made
            if kept:
                kept.keep(made)
    rows = [np.frombuffer(outputs[window.tobytes()].value, np.float32) for window in windows.ids]
    return np.stack(rows)


def _run_in_steps(
    network: Network, lead: int, windows: list[np.ndarray], threads: int, progress: Progress
) -> Generator[dict[bytes, KeptAnswer]]:
    """A second's outputs at a time. Each thread takes whole batches, so no sum depends on them."""
    device = network.device.type
    batches = list(_batches(windows, _TOKENS_A_BATCH.get(device, _TOKENS_ON_A_GPU)))
    total, done = sum(map(len, windows)), 0
    made: dict[bytes, KeptAnswer] = {}
    # Once a block this large has been freed, glibc keeps smaller ones for use again. Otherwise it
    # hands each layer's buffers back to the system, and a seventh of the time goes on page faults.
    np.empty(30_000_000, np.uint8)
    with torch_threads(1), working_elsewhere(device != "cpu"):
        pool = ThreadPoolExecutor(
            threads if device == "cpu" else 1, initializer=torch.set_num_threads, initargs=(1,)
        )
        try:
            due = time.monotonic() + _SECONDS_BETWEEN_WRITES
            results = pool.map(partial(_run_batch, network, lead), batches)
            for batch, (rows, seconds) in zip(batches, results, strict=True):
                for window, row in zip(batch, rows, strict=True):
                    made[window.tobytes()] = KeptAnswer(row.tobytes(), seconds / len(batch))
                done += sum(map(len, batch))
                if done == total or time.monotonic() >= due:
                    yield made
                    made, due = {}, time.monotonic() + _SECONDS_BETWEEN_WRITES
                progress("Reading the texts", done / total)
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    earlier = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(earlier)


def _batches(windows: Iterable[np.ndarray], tokens: int) -> Iterator[list[np.ndarray]]:
    """Groups of windows of one length, which need no padding and no mask."""
    for length, group in groupby(sorted(windows, key=len, reverse=True), len):
        alike, size = list(group), max(tokens // length, 1)
        yield from (alike[start : start + size] for start in range(0, len(alike), size))


def _run_batch(network: Network, lead: int, batch: list[np.ndarray]) -> tuple[np.ndarray, float]:
    """A row for each window, and the seconds that they took."""
    clock = time.thread_time if network.device.type == "cpu" else time.perf_counter
    started = clock()
    with torch.inference_mode():
        ids = torch.from_numpy(np.stack(batch)).to(network.device, torch.int64)
        return network.module(ids, lead).float().cpu().numpy(), clock() - started
