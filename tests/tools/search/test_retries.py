import asyncio
from types import SimpleNamespace

import pytest

from treeseeker.errors import SearchError
from treeseeker.tools.search import retries
from treeseeker.tools.search.retries import Pace, TransientError
from treeseeker.tools.web.retry_after import retry_after


@pytest.fixture
def clock(monkeypatch):
    """Time that passes only by sleeping."""
    clock = SimpleNamespace(now=0.0)

    async def sleep(seconds):
        clock.now += seconds

    monkeypatch.setattr(retries, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(retries.asyncio, "sleep", sleep)
    return clock


async def test_the_wait_that_a_provider_asks_for_is_kept(clock):
    async def request():
        if clock.now == 0:
            raise TransientError("throttled", wait=20)
        return clock.now

    assert await Pace("Engine", at_once=4).call(request) == pytest.approx(20)


async def test_calls_keep_their_interval(clock):
    async def request():
        return clock.now

    pace = Pace("Engine", at_once=1, interval=1)
    assert await asyncio.gather(*(pace.call(request) for _ in range(3))) == [0, 1, 2]


async def test_a_provider_that_never_answers_is_given_up_on(clock, monkeypatch):
    monkeypatch.setattr(retries, "ATTEMPT_SECONDS", 0.01)
    with pytest.raises(SearchError, match="Engine did not answer"):
        await Pace("Engine", at_once=1).call(asyncio.Event().wait)


def test_retry_after_is_a_number_or_a_date():
    assert retry_after("7") == 7
    assert retry_after("Wed, 21 Oct 2015 07:28:00 GMT") == 0
    assert retry_after("soon") is None
