"""Pacing and retrying the calls to one provider, across all the runs that share it."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from treeseeker.errors import SearchError

ATTEMPTS = 4
ATTEMPT_SECONDS = 30.0
FIRST_WAIT = 0.5
LONGEST_WAIT = 60.0

Reply = TypeVar("Reply")


class TransientError(SearchError):
    """A failure that may be over in a moment: throttling, a server error, a lost connection."""

    def __init__(self, message: str, *, wait: float | None = None) -> None:
        super().__init__(message)
        self.wait = wait
        """The seconds that the provider asked every caller to hold off."""


class Pace:
    def __init__(self, provider: str, *, at_once: int, interval: float = 0) -> None:
        self._provider = provider
        self._slots = asyncio.Semaphore(at_once)
        self._interval = interval
        self._not_before = 0.0

    async def call(self, request: Callable[[], Awaitable[Reply]]) -> Reply:
        for attempt in range(ATTEMPTS - 1):
            try:
                return await self._attempt(request)
            except TransientError as error:
                if error.wait is not None and error.wait > LONGEST_WAIT:
                    raise SearchError(f"{error}; it asks to wait {error.wait:.0f} s") from None
            await asyncio.sleep(FIRST_WAIT * 2**attempt * random.uniform(1, 1.5))
        return await self._attempt(request)

    async def _attempt(self, request: Callable[[], Awaitable[Reply]]) -> Reply:
        async with self._slots:
            # A loop, since another call may be told to hold off while this one sleeps.
            while (delay := self._not_before - time.monotonic()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(delay)
            self._hold(self._interval)
            try:
                async with asyncio.timeout(ATTEMPT_SECONDS):
                    return await request()
            except TimeoutError:
                raise TransientError(f"{self._provider} did not answer in time") from None
            except TransientError as error:
                if error.wait is not None and error.wait <= LONGEST_WAIT:
                    self._hold(error.wait)
                raise

    def _hold(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)
