"""A local model serves one request at a time, so a job hangs up on it when the owner speaks, and asks again afterwards."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from nightdesk.agenda.presence import TURN_LOCK, is_held
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.forget import tombstones
from nightdesk.models.protocol import Model, Reply, Request
from nightdesk.models.registry import Models
from nightdesk.store.files import stamp
from nightdesk.store.mind import Mind

_LOOK_EVERY_SECONDS = 0.2


@contextmanager
def giving_way(desk: Desk) -> Iterator[None]:
    """Only the model call is repeated, never a tool that the job has already run."""
    shared = desk.models
    # A call is cut short by a signal, which only a main thread can take.
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        desk.models = _BorrowedModels(shared)
    try:
        yield
    finally:
        desk.models = shared


class _OwnerSpoke(BaseException):
    """Not an Exception, so that nothing takes it for a failure of the model."""


class _BorrowedModels(Models):
    def __init__(self, shared: Models) -> None:
        super().__init__(shared.mind, shared.gate)
        self._shared = shared

    def local(self) -> Model | None:
        model = self._shared.local()
        self.local_problem = self._shared.local_problem
        return model and _BorrowedModel(model, self.mind)


class _BorrowedModel:
    def __init__(self, model: Model, mind: Mind) -> None:
        self._model, self._mind = model, mind
        self.name, self.context_tokens = model.name, model.context_tokens
        self.can_use_tools, self.can_see = model.can_use_tools, model.can_see
        self.capable = model.capable

    def complete(self, request: Request, on_text: Callable[[str], None] | None = None) -> Reply:
        forgotten = stamp(self._mind.root / tombstones.PATH)
        while True:
            while is_held(self._mind, TURN_LOCK):
                time.sleep(_LOOK_EVERY_SECONDS)
            if forgotten != stamp(self._mind.root / tombstones.PATH):
                raise NightdeskError("Something was forgotten while it waited, so it must start afresh.")
            with suppress(_OwnerSpoke), _until_the_owner_speaks(self._mind):
                return self._model.complete(request, on_text)


@contextmanager
def _until_the_owner_speaks(mind: Mind) -> Iterator[None]:
    finished, caller = threading.Event(), threading.get_ident()

    def hang_up(*_: object) -> None:
        if not finished.is_set():
            raise _OwnerSpoke

    def watch() -> None:
        while not finished.wait(_LOOK_EVERY_SECONDS):
            # Twice, because another job that only looks holds the lock for a moment too.
            if is_held(mind, TURN_LOCK) and not finished.wait(0.02) and is_held(mind, TURN_LOCK):
                return signal.pthread_kill(caller, signal.SIGUSR1)

    signal.signal(signal.SIGUSR1, hang_up)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
