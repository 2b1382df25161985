import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quasiphrase.parsers.encoders import ahead
from quasiphrase.parsers.encoders.ahead import Ahead


@given(st.lists(st.lists(st.text(max_size=5), max_size=3), max_size=30), st.integers(1, 4))
def test_every_batch_is_done_once_and_in_order(batches, threads):
    done = []

    def work(batch):
        done.append(batch)
        return "".join(batch)

    with closing(Ahead(work, batches, threads)) as results:
        assert list(results) == ["".join(batch) for batch in batches]
    assert sorted(done) == sorted(batches)


def test_it_runs_only_so_far_ahead(monkeypatch):
    submitted, submit = [], ThreadPoolExecutor.submit

    def counting(pool, work, batch):
        submitted.append(batch)
        return submit(pool, work, batch)

    monkeypatch.setattr(ahead, "CHARACTERS_AHEAD", 10)
    monkeypatch.setattr(ThreadPoolExecutor, "submit", counting)
    with closing(Ahead(len, [["ab"]] * 100, 1)) as results:
        assert len(submitted) == 5
        next(iter(results))
        assert len(submitted) == 6


def test_the_reader_helps_instead_of_waiting():
    helped = threading.Event()

    def work(batch):
        if threading.current_thread() is threading.main_thread():
            helped.set()
        return helped.wait(30)

    with closing(Ahead(work, [["a"], ["b"]], 2)) as results:
        assert list(results) == [True, True]


def test_a_failure_reaches_the_reader():
    results = Ahead(lambda batch: int(batch[0]), [["1"], ["x"]], 2)
    with closing(results), pytest.raises(ValueError, match="invalid literal"):
        list(results)
