"""Ctrl-C for work in another thread, which Python's own interrupt never reaches."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Interrupted(BaseException):
    """Like `KeyboardInterrupt`, it passes every handler of ordinary errors."""


class Interruption:
    """One parser can take minutes over one file, so a flag read between files is not enough."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._thread: int | None = None
        self._is_requested = False

    def request(self) -> None:
        """From any thread. It does not wait."""
        with self._guard:
            self._is_requested = True
            if self._thread is not None:
                thread, self._thread = ctypes.c_ulong(self._thread), None
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Interrupted))

    def _check(self) -> None:
        if self._is_requested:
            raise Interrupted

    @contextmanager
    def allowed(self) -> Iterator[None]:
        """Inside, the work may be stopped at any line."""
        try:
            with self._guard:
                self._thread = threading.get_ident()
            self._check()
            yield
        finally:
            with self._guard:
                self._thread = None
            # A library may have swallowed the exception, or made an error of its own out of it.
            self._check()
