"""One request: its arguments, and an open mind that no other thread is using."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from nightdesk.assistant import Assistant
from nightdesk.desk import Desk
from nightdesk.errors import UsageError
from nightdesk.store.mind import Mind
from nightdesk.web.turn_runner import TurnRunner

Json = dict[str, Any]
Item = TypeVar("Item")
Word = TypeVar("Word", bound=str)


@dataclass(frozen=True)
class ApiRequest:
    arguments: Mapping[str, object]
    assistant: Assistant
    turns: TurnRunner

    @property
    def desk(self) -> Desk:
        return self.assistant.desk

    @property
    def mind(self) -> Mind:
        return self.desk.mind

    def text(self, name: str, default: str | None = None) -> str:
        if not isinstance(value := self.arguments.get(name, default), str):
            raise UsageError(f"The request needs `{name}`, as text.")
        return value.encode(errors="replace").decode().replace("\0", "")

    def number(self, name: str) -> int:
        value = str(self.arguments.get(name, 0))
        if not (value.isdecimal() and len(value) < 10):
            raise UsageError(f"`{name}` must be a whole number.")
        return int(value)

    def flag(self, name: str) -> bool:
        return self.arguments.get(name) in (True, "true")

    def choice(self, name: str, options: Sequence[Word]) -> Word:
        for option in options:
            if option == self.arguments.get(name):
                return option
        raise UsageError(f"`{name}` must be one of: {', '.join(options)}.")

    def page(self, items: Sequence[Item], size: int) -> tuple[Sequence[Item], int | None]:
        """The items from `start` on, and where the next page starts."""
        end = self.number("start") + size
        return items[end - size : end], end if end < len(items) else None
