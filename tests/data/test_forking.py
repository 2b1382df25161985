import os
import signal
import sys

import pytest

from quasiphrase.data import forking
from quasiphrase.data.forking import in_parallel, meanwhile

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(forking, "usable_cores", lambda: 3)


def signed(item):
    return f"{item} {os.getpid()}".encode()


@pytest.mark.parametrize(("count", "processes"), [(0, 0), (1, 1), (4, 1), (5, 2), (20, 3)])
def test_results_keep_their_order_and_every_item_is_counted(count, processes):
    done = []
    results = [one.split() for one in in_parallel(signed, range(count), done.append)]
    assert [int(item) for item, _ in results] == done == list(range(count))
    assert len({process for _, process in results}) == processes


def test_unsafe_work_stays_here():
    results = in_parallel(signed, range(20), is_safe=False)
    assert {int(one.split()[1]) for one in results} == {os.getpid()}


def test_a_killed_fork_loses_nothing():
    parent = os.getpid()

    def work(item):
        if os.getpid() != parent and item > 10:
            os.kill(os.getpid(), signal.SIGKILL)
        return bytes([item]) * item

    assert list(in_parallel(work, range(20))) == [bytes([item]) * item for item in range(20)]


@pytest.mark.parametrize("bad", [7, 8])
def test_an_error_is_raised_here_and_leaves_no_process(bad):
    psutil = pytest.importorskip("psutil")
    before = psutil.Process().children()
    with pytest.raises(ZeroDivisionError):
        list(in_parallel(lambda item: bytes(abs(1 // (item - bad))), range(20)))
    assert set(psutil.Process().children()) <= set(before)


def test_chores_are_done_here_while_a_fork_works():
    waiting, told = os.pipe()
    worker = meanwhile(
        lambda: os.read(waiting, 1) + str(os.getpid()).encode(), [lambda: os.write(told, b"-")]
    )
    assert worker.startswith(b"-") and int(worker[1:]) != os.getpid()
    assert meanwhile(lambda: bytes(1 // 0), [print]) is None
