"""Stops work that runs in another thread, without signals."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Stopped(BaseException):
    """Not an Exception, so that nothing takes it for a failure of the model or of a tool."""


class StopToken:
    def __init__(self) -> None:
        self.is_stopped = False
        self._interruptions: list[Callable[[], object]] = []
        self._lock = threading.Lock()

    def stop(self) -> None:
        with self._lock:
            self.is_stopped = True
            for interrupt in self._interruptions:
                interrupt()

    def check(self) -> None:
        if self.is_stopped:
            raise Stopped

    @contextmanager
    def interrupting(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """For a block that waits. `stop` calls `interrupt` to end the wait, and the block then raises Stopped."""
        with self._lock:
            self.check()
            self._interruptions.append(interrupt)
        try:
            yield
        finally:
            with self._lock:
                self._interruptions.remove(interrupt)
            self.check()
