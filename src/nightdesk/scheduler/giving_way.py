"""A local model serves one request at a time, so a job hangs up on it when the owner speaks, and asks again afterwards."""

import copy
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from nightdesk.agenda.presence import TURN_LOCK, is_held
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.forget import tombstones
from nightdesk.models.protocol import Model, Reply, Request
from nightdesk.models.registry import Models
from nightdesk.stopping import Stopped, StopToken
from nightdesk.store.files import stamp
from nightdesk.store.mind import Mind

_LOOK_EVERY_SECONDS = 0.2


@contextmanager
def giving_way(desk: Desk) -> Iterator[Desk]:
    """Gives a desk whose local model waits for the owner. Only the model call is repeated, never a tool."""
    models = _GivingWayModels(desk.models)
    # A copy, because the owner's turn may be using `desk` in another thread.
    job_desk = copy.copy(desk)
    job_desk.models = models
    try:
        yield job_desk
    finally:
        # Parts that the job opened are kept, and later closed, with the others.
        for name in vars(job_desk).keys() - vars(desk).keys() - {"models"}:
            setattr(desk, name, getattr(job_desk, name))


class _GivingWayModels(Models):
    def __init__(self, shared: Models) -> None:
        super().__init__(shared.mind, shared.gate)
        self._shared = shared

    def local(self) -> Model | None:
        model = self._shared.local()
        self.local_problem = self._shared.local_problem
        return model and _GivingWayModel(model, self.mind)


class _GivingWayModel:
    def __init__(self, model: Model, mind: Mind) -> None:
        self._model, self._mind = model, mind
        self.name, self.context_tokens = model.name, model.context_tokens
        self.can_use_tools, self.can_see = model.can_use_tools, model.can_see
        self.capable = model.capable

    def complete(self, request: Request, on_text: Callable[[str], None] | None = None) -> Reply:
        forgotten = stamp(self._mind.root / tombstones.PATH)
        while True:
            while is_held(self._mind, TURN_LOCK):
                request.stop_token.check()
                time.sleep(_LOOK_EVERY_SECONDS)
            if forgotten != stamp(self._mind.root / tombstones.PATH):
                raise NightdeskError("Something was forgotten while it waited, so it must start afresh.")
            with (
                _stopped_when_the_owner_speaks(self._mind) as attempt,
                request.stop_token.interrupting(attempt.stop),
                suppress(Stopped),
            ):
                return self._model.complete(replace(request, stop_token=attempt), on_text)


@contextmanager
def _stopped_when_the_owner_speaks(mind: Mind) -> Iterator[StopToken]:
    finished, token = threading.Event(), StopToken()

    def watch() -> None:
        while not finished.wait(_LOOK_EVERY_SECONDS):
            # Twice, because another job that only looks holds the lock for a moment too.
            if is_held(mind, TURN_LOCK) and not finished.wait(0.02) and is_held(mind, TURN_LOCK):
                return token.stop()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield token
    finally:
        finished.set()
