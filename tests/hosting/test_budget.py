import multiprocessing
import time

import pytest

from dopascope_app.budget import Budget, Busy


def test_claims_are_granted_in_turn_and_a_small_one_may_pass():
    budget = Budget(10)
    with budget.claim(8) as holder, budget.claim(6) as first, budget.claim(6) as second:
        assert [claim.wait(0) for claim in (second, first, holder)] == [False, False, True]
        with budget.claim(2) as small:
            assert small.wait(0)
        with pytest.raises(Busy), budget.hold(3, patience=0):
            pass
    with budget.claim(6) as first, budget.claim(6) as second:
        assert [second.wait(0), first.wait(0)] == [False, True]


def test_workers_share_it_and_a_killed_one_holds_nothing():
    budget, context = Budget(10), multiprocessing.get_context("fork")
    holding = context.Event()

    def work():
        with budget.hold(10, patience=0):
            holding.set()
            time.sleep(60)

    (worker := context.Process(target=work, daemon=True)).start()
    assert holding.wait(30)
    with budget.claim(1) as claim:
        assert not claim.wait(0)
        worker.kill()
        worker.join()
        assert claim.wait(0)
