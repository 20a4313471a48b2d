"""What is asked when a request could mean more than one time."""

from collections.abc import Sequence
from typing import TypeVar

from nightdesk.errors import UsageError

T = TypeVar("T")


class Unclear(UsageError):
    """A question for the owner. With `options`, the answer is the number of one of them."""

    def __init__(self, question: str, options: Sequence[str] = ()) -> None:
        listed = "".join(f"\n  {number}. {option}" for number, option in enumerate(options, 1))
        super().__init__(question + listed)
        self.question, self.options = question, list(options)


class Unread(Unclear):
    """The time is given in words that code cannot work out, such as "a week before Ana's birthday"."""


class Answers:
    """The choices made so far. A request is read again from its start after each one."""

    def __init__(self, chosen: Sequence[int]) -> None:
        self._chosen = list(chosen)

    @property
    def left(self) -> list[int]:
        return list(self._chosen)

    def choose(self, question: str, options: dict[str, T]) -> T:
        if len(options) == 1:
            return next(iter(options.values()))
        if not self._chosen or self._chosen[0] >= len(options):
            raise Unclear(question, list(options))
        return list(options.values())[self._chosen.pop(0)]
