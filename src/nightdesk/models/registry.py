"""The models that this mind can use, and bounded side calls to them."""

import json
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nightdesk.errors import NightdeskError, PrivacyRefusal
from nightdesk.models.protocol import Image, Message, Model, ModelError, Reply, Request
from nightdesk.notices import warn
from nightdesk.privacy.gate.budget import Cost
from nightdesk.privacy.gate.gate import Gate
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.store.mind import Mind
from nightdesk.store.settings.models import ModelSettings

if TYPE_CHECKING:
    from nightdesk.models.embedded.engine import Embedded

# A server may start, stop or change under a long chat, so what was found is checked again.
RECHECK_SECONDS = 30
SMALLEST_CALL = Cost(tokens=1000, dollars=0.002)


@dataclass(frozen=True)
class SideAnswer:
    text: Labelled
    data: Any = None


class Models:
    def __init__(self, mind: Mind, gate: Gate) -> None:
        self.mind = mind
        self.gate = gate
        self.local_problem: str | None = None
        """Why `local` last gave None although the settings name a model."""
        self._lock = threading.RLock()
        self._local: Model | None = None
        self._embedded: Embedded | None = None
        self._found_for: ModelSettings | None = None
        self._found_at = 0.0
        self._warned: set[str] = set()

    def local(self) -> Model | None:
        """The first call may download and load a model."""
        with self._lock:
            settings = self.mind.settings.models
            stale = not self._embedded and time.monotonic() - self._found_at > RECHECK_SECONDS
            if settings != self._found_for or stale:
                self.unload()
                try:
                    self._local = None if settings.engine == "none" else self._find()
                except NightdeskError as error:
                    self.local_problem = str(error)
                self._found_for, self._found_at = settings, time.monotonic()
            return self._local

    def cloud(self, background: bool = False) -> Model | None:
        if self.cloud_problem(background):
            return None
        from nightdesk.models.claude import Claude

        return Claude(self.gate)

    def cloud_problem(self, background: bool = False) -> str | None:
        """Why Claude cannot be asked now, if it cannot."""
        settings = self.mind.settings.cloud
        if settings.mode == "off":
            return "the cloud is off"
        from nightdesk.privacy.gate.claude_api import endpoint

        try:
            endpoint(settings)
        except NightdeskError as error:
            return str(error)
        return self.gate.budget.shortfall(SMALLEST_CALL, background)

    def unload(self) -> None:
        with self._lock:
            if self._embedded:
                self._embedded.close()
            self._local = self._embedded = self._found_for = self.local_problem = None

    def ask(
        self,
        purpose: str,
        instructions: str,
        inputs: Sequence[Labelled],
        schema: Mapping[str, Any] | None = None,
        max_tokens: int = 300,
        images: Sequence[Image] = (),
        background: bool = True,
        examples: Sequence[tuple[str, str]] = (),
        only: Model | None = None,
    ) -> SideAnswer | None:
        """One side call: local first, and Claude only for what holds nothing private.

        `instructions` and `examples` (inputs with their answers) must be our own wording. With `only`, no other
        model is tried. None means that no usable answer came.
        """
        material = derive("\n\n".join(part.text for part in inputs), *inputs)
        shown = (
            message
            for given, answer in examples
            for message in (Message("user", fixed(given)), Message("assistant", fixed(answer)))
        )
        messages = Message("system", fixed(instructions)), *shown, Message("user", material, tuple(images))
        request = Request(purpose, messages, (), schema, max_tokens, background)
        private = material.private or any(image.private for image in images)
        for model in [only] if only else self._side_call_models(private, background):
            if images and not model.can_see:
                continue
            try:
                return _answer(model.complete(request), schema)
            except (ModelError, PrivacyRefusal) as error:
                self._warn_once(str(error))
        return None

    def _find(self) -> Model:
        from nightdesk.models import first_download
        from nightdesk.models.finding import find_served

        may_pull = self.mind.settings.models.engine != "auto" or not first_download.answer()
        if model := find_served(self.gate, may_pull):
            return model
        first_download.refuse_to_wait(self.mind)
        from nightdesk.models.embedded.engine import Embedded

        self._embedded = Embedded(self.gate)
        return self._embedded

    def _side_call_models(self, private: bool, background: bool) -> Iterator[Model]:
        if local := self.local():
            yield local
        elif self.local_problem:
            self._warn_once(self.local_problem)
        may_leave = not private and self.mind.settings.cloud.overflow
        if may_leave and (cloud := self.cloud(background)):
            yield cloud

    def _warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            warn(text)


def _answer(reply: Reply, schema: Mapping[str, Any] | None) -> SideAnswer | None:
    said = reply.message.content
    text = derive(said.text.strip(), said)
    if reply.stop != "done" or not text.text:
        return None
    if schema is None:
        return SideAnswer(text)
    import jsonschema

    try:
        # Servers that do not enforce a schema tend to fence their JSON.
        data = json.loads(text.text.strip("`").removeprefix("json"), parse_constant=int)
        jsonschema.Draft202012Validator(schema).validate(data)
    except (ValueError, RecursionError, jsonschema.ValidationError):
        return None
    return SideAnswer(text, data)
