"""Daily caps on what the cloud may be asked, checked before each call."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from nightdesk.errors import NightdeskError
from nightdesk.store.mind import Mind

SPENDING = "spending"
DAYS_KEPT = 7

Days = dict[str, dict[str, Any]]

_for_a_guest = ContextVar("for_a_guest", default=False)


@contextmanager
def spending_for(guest: bool) -> Iterator[None]:
    """Within it, every call that a guest's message leads to counts under the guests' caps too."""
    token = _for_a_guest.set(guest)
    try:
        yield
    finally:
        _for_a_guest.reset(token)


class OverBudget(NightdeskError):
    """The call could pass one of today's caps."""


@dataclass(frozen=True)
class Cost:
    tokens: int = 0
    dollars: float = 0.0


@dataclass(frozen=True)
class Reservation:
    day: str
    cost: Cost
    background: bool


class Budget:
    """A call's worst case is reserved first, so that calls at once cannot pass a cap together."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind

    def spent(self) -> Cost:
        today = self._mind.state.read(SPENDING, Days()).get(self._today(), {})
        return Cost(today.get("daily_tokens", 0), today.get("daily_dollars", 0.0))

    def shortfall(self, cost: Cost, background: bool) -> str | None:
        """Why today's caps have no room for this, if they have none."""
        today = self._mind.state.read(SPENDING, Days()).get(self._today(), {})
        return self._shortfall(today, cost, background)

    def reserve(self, cost: Cost, background: bool) -> Reservation:
        day = self._today()
        with self._mind.state.edit(SPENDING, Days()) as days:
            for old in sorted(days.keys() - {day})[:-DAYS_KEPT]:
                del days[old]
            spent = days.setdefault(day, {})
            if reason := self._shortfall(spent, cost, background):
                raise OverBudget(f"Nothing was sent: {reason}. Raise it, or wait for tomorrow.")
            _add(spent, cost, background)
        return Reservation(day, cost, background)

    def settle(self, reservation: Reservation, cost: Cost) -> None:
        reserved = reservation.cost
        difference = Cost(cost.tokens - reserved.tokens, cost.dollars - reserved.dollars)
        with self._mind.state.edit(SPENDING, Days()) as days:
            _add(days.setdefault(reservation.day, {}), difference, reservation.background)

    def _today(self) -> str:
        return self._mind.clock.now().date().isoformat()

    def _shortfall(self, spent: dict[str, Any], cost: Cost, background: bool) -> str | None:
        for name, amount in _amounts(cost, background).items():
            cap = getattr(self._mind.settings.cloud, name)
            if spent.get(name, 0) + amount > cap:
                return f"today's cloud budget has no room (cloud.{name} is {cap})"
        return None


def _amounts(cost: Cost, background: bool) -> dict[str, float]:
    """What a cost adds under each cap, by the name of that cap's setting."""
    amounts = {"daily_tokens": cost.tokens, "daily_dollars": cost.dollars}
    if background:
        amounts |= {"background_tokens": cost.tokens, "background_dollars": cost.dollars}
    if _for_a_guest.get():
        amounts |= {"guest_tokens": cost.tokens, "guest_dollars": cost.dollars}
    return amounts


def _add(spent: dict[str, Any], cost: Cost, background: bool) -> None:
    for name, amount in _amounts(cost, background).items():
        spent[name] = max(0, round(spent.get(name, 0) + amount, 6))
