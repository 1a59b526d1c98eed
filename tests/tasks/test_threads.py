import threading
import time
from itertools import chain, count, islice, repeat

import pytest

from twothumbs.tasks.cores import limited_to, usable_cores
from twothumbs.tasks.threads import beside_chores, map_on_cores


def test_an_endless_input_is_worked_in_order_and_each_call_has_one_core():
    with limited_to(3):
        results = map_on_cores(lambda item: (item, usable_cores()), count())
        assert list(islice(results, 20)) == [(item, 1) for item in range(20)]


def test_one_core_starts_no_thread():
    with limited_to(1):
        assert set(map_on_cores(lambda _: threading.get_ident(), "abc")) == {threading.get_ident()}


def test_a_failure_reaches_the_caller():
    with limited_to(2), pytest.raises(ZeroDivisionError):
        list(map_on_cores(lambda item: 1 / item, [1, 0, 2]))


def test_chores_are_done_while_the_work_lasts_and_the_rest_are_left():
    started = threading.Event()

    def work():
        started.wait(30)
        return "worked"

    # There is no end to the chores, so only the end of the work can stop them.
    chores = chain([started.set], repeat(lambda: time.sleep(0.001)))
    with limited_to(2):
        assert beside_chores(work, chores) == "worked"
    assert started.is_set()


def test_one_core_leaves_the_chores_for_later():
    chores = iter([print])
    with limited_to(1):
        assert beside_chores(threading.get_ident, chores) == threading.get_ident()
    assert list(chores) == [print]
