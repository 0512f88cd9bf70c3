import threading
from types import SimpleNamespace

import pytest

from dopascope_app import turns


def test_quick_jobs_pass_a_slow_one_but_not_for_ever(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(
        turns, "time", SimpleNamespace(monotonic=lambda: clock.now, thread_time=lambda: clock.now)
    )
    queue, order, gate = turns.Turns(), [], threading.Event()

    def submit(kind, name, seconds=0.0):
        def job():
            order.append(name)
            clock.now += seconds

        return queue.submit(job, kind)

    submit("slow", "first slow", 0.02).result()
    submit("quick", "first quick", 0.002).result()
    queue.submit(lambda: None).result()
    order.clear()
    queue.submit(gate.wait)
    jobs = [submit("slow", "slow"), submit("quick", "soon after")]
    clock.now += 5
    jobs.append(submit("quick", "long after"))
    gate.set()
    for job in jobs:
        job.result()
    assert order == ["soon after", "slow", "long after"]


def test_an_error_reaches_its_own_job_alone():
    queue = turns.Turns()
    failing, sound = queue.submit(lambda: 1 / 0), queue.submit(lambda: 7)
    with pytest.raises(ZeroDivisionError):
        failing.result()
    assert sound.result() == 7
