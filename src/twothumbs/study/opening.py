"""From what a caller asks for to an experiment that is ready to run."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import chain

from twothumbs.core.errors import InputError
from twothumbs.core.progress import Progress
from twothumbs.core.tasks.cache import Cache
from twothumbs.core.tasks.cores import MOST_THREADS, limited_to
from twothumbs.core.tasks.local import cores_for, local_executor
from twothumbs.core.tasks.runner import Runner
from twothumbs.core.tasks.workers import importing_meanwhile
from twothumbs.core.wording import listed
from twothumbs.judging.cross_validation import cross_validate
from twothumbs.study.copies import CopySearch
from twothumbs.study.experiment import Experiment
from twothumbs.study.file.load import load_study
from twothumbs.study.file.study import Study
from twothumbs.study.inputs import gather
from twothumbs.study.options import Request
from twothumbs.systems.llm.line import Line

_OPTIMISER = "scipy.optimize"
"""Finding suspect labels needs it in a worker, and calibrating a model needs it here."""
_FOR_EVERY_WORKER = [cross_validate.__module__, _OPTIMISER, "llvmlite.binding", "regex"]
"""The last two load kernels and split words. Their modules import them only when needed."""


@contextmanager
def opened(
    request: Request,
    progress: Progress,
    system: str | None = None,
    *,
    dry_run: bool = False,
    meanwhile: Iterable[Callable[[], object]] = (partial(import_module, _OPTIMISER),),
) -> Iterator[Experiment]:
    """Check all that can be checked quickly. With `system`, the study holds that one alone.

    `meanwhile` is what the caller will need afterwards, and could get ready while workers are busy.
    """
    study, options = load_study(request), request.options
    study = study.as_it_can_run() if system is None else study.narrowed_to(system)
    if not options.allow_code:
        _refuse_code(study)
    line = Line(options, Cache.at(options.cache), progress)
    for name, candidate in () if dry_run else study.candidates():
        line.check(candidate.servers, f"systems.{name}")
    with ExitStack() as stack:
        cores = cores_for(options.jobs)
        background_tasks = chain([_load_special_functions], meanwhile)
        stack.enter_context(limited_to(min(cores, MOST_THREADS)))
        has_workers = cores > 1 and not (options.scheduler or dry_run or study.has_one_candidate)
        if options.scheduler:
            if not find_spec("distributed"):
                raise InputError("--scheduler needs Dask. Install twothumbs's extra `cluster`.")
            from twothumbs.core.tasks.cluster import cluster_executor

            executor = stack.enter_context(cluster_executor(options.scheduler))
        else:
            executor = local_executor(cores, background_tasks)
        if has_workers:
            stack.enter_context(importing_meanwhile(_FOR_EVERY_WORKER))
        runner = Runner(line.cache, executor, progress)
        stack.callback(runner.cache.end_run)
        # A copy works out its fingerprint anew, in case the caller has edited the corpus's lists.
        corpus, search = request.corpus and replace(request.corpus), CopySearch(runner)
        inputs = gather(study, progress, corpus, search)
        experiment = Experiment(inputs, runner, dry_run, line)
        experiment.check()
        if has_workers:
            stack.enter_context(importing_meanwhile(_slow_imports(experiment)))
        if not dry_run:
            search.keep(inputs.corpus)
        yield experiment


def _load_special_functions() -> object:
    return import_module("scipy.special")  # Every interval needs them.


def _slow_imports(experiment: Experiment) -> list[str]:
    size = experiment.workspace.most_training_rows
    classifiers = [system.classifier for _, system in experiment.study.candidates()]
    return list(dict.fromkeys(name for each in classifiers for name in each.slow_imports(size)))


def _refuse_code(study: Study) -> None:
    """A study file is something that people pass around, so it runs no code unasked."""
    for name, system in study.candidates():
        if code := system.classifier.foreign_code:
            raise InputError(
                f"systems.{name}: would run the Python code {listed([code])}. If you trust it, "
                "add --allow-code (in Python, allow_code=True)."
            )
