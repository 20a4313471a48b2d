"""Assistants for the server's threads. Each is used by one thread at a time, and all share one local model."""

from collections.abc import Iterator
from contextlib import contextmanager

from nightdesk.assistant import Assistant
from nightdesk.models.protocol import Model
from nightdesk.models.registry import Models
from nightdesk.privacy.gate.gate import Gate
from nightdesk.store.mind import Mind


class _SharedLocalModels(Models):
    """Takes the local model from `shared`, so that an embedded one is loaded once. The cloud uses its own gate."""

    def __init__(self, mind: Mind, gate: Gate, shared: Models) -> None:
        super().__init__(mind, gate)
        self._shared = shared

    def local(self) -> Model | None:
        model = self._shared.local()
        self.local_problem = self._shared.local_problem
        return model

    def unload(self) -> None:
        self._shared.unload()


class AssistantPool:
    """Lends out assistants, so that neither a turn nor a slow request holds up another."""

    def __init__(self, mind: Mind, models: Models) -> None:
        self._mind, self._models, self._idle = mind, models, list[Assistant]()

    @contextmanager
    def borrow(self) -> Iterator[Assistant]:
        try:
            assistant = self._idle.pop()
        except IndexError:
            assistant = Assistant(self._mind.root)
            assistant.desk.mind.clock.set(self._mind.clock.now())  # a rehearsal's clock runs on
        desk = assistant.desk
        desk.models = _SharedLocalModels(desk.mind, desk.gate, self._models)  # each time, as `Desk.close` drops it
        try:
            yield assistant
        finally:
            self._idle.append(assistant)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
