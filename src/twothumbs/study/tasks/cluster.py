"""Run tasks on a Dask cluster. Values travel over its network, so no files need be shared."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from twothumbs.errors import InputError
from twothumbs.progress import Progress
from twothumbs.study.tasks.cache import Cache
from twothumbs.study.tasks.runner import Executor, Failures, cause_of, overall_label
from twothumbs.study.tasks.task import Call, Task


@contextmanager
def cluster_executor(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("--scheduler needs Dask. Install twothumbs's extra `cluster`.") from error
    with Client(address, timeout=5, set_as_default=False) as client:
        yield partial(_run, client)


def _run(client: Any, tasks: list[Task[Any]], cache: Cache, progress: Progress) -> Failures:
    from distributed import as_completed

    futures: dict[Task[Any], Any] = {}
    for task in tasks:
        inputs = {
            need.reference.key: futures[need] if need in futures else cache.load(need.reference)
            for need in task.needs
        }
        futures[task] = client.submit(_work, task.call, inputs, pure=False, priority=task.cost)
    failures: Failures = {}
    task_of = {future: task for task, future in futures.items()}
    for done, future in enumerate(as_completed(task_of, loop=client.loop), start=1):
        try:
            cache.store(task_of[future].reference, future.result())
        except Exception as error:
            failures[task_of[future]] = cause_of(error)
        progress(overall_label(tasks), done / len(tasks))
    return failures


def _work(call: Call, inputs: dict[str, Any]) -> Any:
    threadpool_limits(1)
    return call.evaluate(lambda reference: inputs[reference.key])
