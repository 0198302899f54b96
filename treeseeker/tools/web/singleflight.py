"""Parallel branches often want one page at the same moment. They share one fetch."""

import asyncio
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


@dataclass
class _Flight(Generic[Value]):
    task: asyncio.Task[Value]
    waiting: int = 0


class SingleFlight(Generic[Value]):
    def __init__(self) -> None:
        self._flights: dict[str, _Flight[Value]] = {}

    async def join(self, key: str, start: Callable[[], Coroutine[Any, Any, Value]]) -> Value:
        """A cancelled caller leaves the work to the others; the last to leave stops it."""
        if key not in self._flights:
            self._flights[key] = _Flight(asyncio.create_task(start()))
        flight = self._flights[key]
        flight.waiting += 1
        try:
            return await asyncio.shield(flight.task)
        finally:
            flight.waiting -= 1
            if not flight.waiting:
                del self._flights[key]
                flight.task.cancel()
