"""Running on this machine's cores."""

import subprocess
import sys
from itertools import pairwise

import loky
import pytest

from twothumbs.api import run_study
from twothumbs.core.errors import InputError, TwoThumbsWarning
from twothumbs.core.tasks.local import local_executor
from twothumbs.core.tasks.runner import Runner, TaskError
from twothumbs.core.tasks.task import Task

pytestmark = pytest.mark.skipif(loky.cpu_count() < 2, reason="needs two cores")


def test_two_jobs_predict_as_one_does(study, outcome, expected, cache):
    assert outcome(study, cache, jobs=2) == expected


def test_no_more_threads_run_at_once_than_there_are_jobs(toys, cache):
    tasks = [Task("", toys.occupy, number, parallel=number % 3 == 0) for number in range(7)]
    runner = Runner(cache, local_executor(2))
    runner.run(tasks)
    spans = [runner.result(task) for task in tasks]
    at_once = [
        sum(threads for start, end, threads, _ in spans if start <= moment < end)
        for moment, *_ in spans
    ]
    assert max(at_once) == 2
    assert {blas for *_, blas in spans} == {1}


@pytest.mark.parametrize(("tasks", "threads"), [(1, [16]), (2, [8, 8])])
def test_sixteen_cores_go_to_one_task_or_are_shared_by_two(
    toys, cache, monkeypatch, tasks, threads
):
    monkeypatch.setattr("loky.cpu_count", lambda: 16)
    tasks = [Task("", toys.occupy, number, parallel=True) for number in range(tasks)]
    runner = Runner(cache, local_executor(None))
    runner.run(tasks)
    assert [runner.result(task)[2] for task in tasks] == threads


@pytest.mark.parametrize(("tasks", "threads"), [(3, 2), (4, 1)])
def test_a_grid_of_like_tasks_runs_side_by_side(toys, cache, tasks, threads):
    tasks = [Task("", toys.occupy, number, parallel=True) for number in range(tasks)]
    runner = Runner(cache, local_executor(2))
    runner.run(tasks)
    assert runner.result(tasks[0])[2] == threads


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failure_reaches_only_the_tasks_that_need_it(toys, cache, jobs):
    sound = Task("", toys.add, 1, 2)
    spoilt = Task("", toys.add, Task("", toys.add, sound, Task("", toys.fail, "no luck")))
    runner = Runner(cache, local_executor(jobs))
    runner.run([spoilt, sound])
    assert runner.result(sound) == 3
    with pytest.raises(TaskError, match="ZeroDivisionError: no luck"):
        runner.result(spoilt)


def test_a_failing_system_keeps_the_others(study, expected, cache):
    study["systems"]["wordless"] = {"features": {"kind": "doc2vec", "min_count": 10**6}}
    with pytest.warns(TwoThumbsWarning, match="wordless failed"):
        results = run_study(study, cache=cache.folder, jobs=2, analysis=False)
    assert list(results.failures) == ["wordless"]
    assert results.systems.keys() == expected.keys()


def test_a_killed_workers_task_gets_one_more_try(toys, cache, tmp_path):
    unlucky = Task("", toys.die, str(tmp_path / "died"), Task("", toys.add, 5))
    doomed, bystander = Task("", toys.die, None), Task("", toys.add, 7)
    runner = Runner(cache, local_executor(2))
    runner.run([unlucky, bystander])
    runner.run([doomed])
    assert (tmp_path / "died").exists()
    assert (runner.result(unlucky), runner.result(bystander)) == (5, 7)
    with pytest.raises(TaskError, match="killed twice"):
        runner.result(doomed)


def test_a_script_needs_no_main_guard_and_does_not_wait_for_idle_workers(study_file, cache):
    script = study_file.with_name("script.py")
    script.write_text(
        "import twothumbs\n"
        "print('started')\n"
        "results = twothumbs.run_study('study.toml', jobs=2, cache='cache', analysis=False)\n"
        "print(*results.systems, flush=True)\n"
    )
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, script], cwd=script.parent, **options) as process:
        assert process.stdout.readline() == "started\n"
        assert process.stdout.readline() == "svm maxent dbow\n"
        assert process.wait(45) == 0  # Idle workers would last a minute.
        assert process.stdout.read() == ""


def test_a_senseless_number_of_jobs_is_refused():
    with pytest.raises(InputError, match="jobs: give a number of cores from 1, not 0"):
        local_executor(0)


def test_a_short_task_on_what_is_in_memory_runs_here_and_a_long_one_does_not(toys, cache):
    need = Task("", toys.add, 1)
    cache.store(need.reference, 1)
    cache.in_memory[need.reference] = 100  # So that a sum shows which process made it.
    short, long = (Task("", toys.add, need, n, cost=n, here=True) for n in (2, 60))
    runner = Runner(cache, local_executor(2))
    runner.run([short, long])
    assert (runner.result(short), runner.result(long)) == (102, 61)


def test_background_tasks_are_done_only_while_a_core_is_free(toys, cache):
    done = []
    runner = Runner(cache, local_executor(2, [lambda: done.append(1)]))
    runner.run([Task("", toys.occupy, 0, parallel=True)])
    assert not done
    runner.run([Task("", toys.occupy, 1)])
    assert done == [1]


def test_tasks_that_would_load_much_between_them_take_turns(toys, cache, monkeypatch):
    monkeypatch.setattr("twothumbs.core.tasks.local._BYTES_FOR_A_CORE", 1)
    tasks = [Task("", toys.occupy, Task("", toys.add, number)) for number in range(3)]
    runner = Runner(cache, local_executor(2))
    runner.run(tasks)
    spans = sorted(runner.result(task) for task in tasks)
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(spans))
    assert spans[-1][2] == 2  # It has the cores that it keeps the others from.


def test_a_quick_study_of_one_system_starts_no_worker(sample, tmp_path, monkeypatch):
    monkeypatch.setattr("twothumbs.core.tasks.workers.submit", None)
    monkeypatch.setattr("twothumbs.core.tasks.local.submit", None)
    study = {"systems": {"svm": {}}}
    results = run_study(study, corpus=sample, jobs=2, cache=tmp_path, analysis=False)
    assert results.systems["svm"].accuracy > 0.6
