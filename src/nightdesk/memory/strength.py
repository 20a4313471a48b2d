"""How useful a memory has been: its uses, its last use and what followed them."""

import math
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from typing import Any

from nightdesk.store.documents import Entry
from nightdesk.store.files import stamp
from nightdesk.store.mind import Mind
from nightdesk.store.records import day_in
from nightdesk.store.writing import Change

USAGE_PATH = "memory/.bookkeeping/usage.tsv"
HALF_LIFE_DAYS = 8.0
CORE = 5
PROMOTE_AT = 0.65
LET_GO_AT = 0.05

STATE = "strength"
_DAY = 86_400
_OUTCOME_WEIGHT = 0.3


@dataclass(frozen=True)
class Usage:
    """`uses` counts the prompts that a memory reached; `last` is in seconds since 1970."""

    uses: int = 0
    last: int = 0
    success: float = 0.5
    outcomes: int = 0

    def is_later_than(self, other: "Usage") -> bool:
        return self.uses + self.outcomes >= other.uses + other.outcomes


def usefulness(uses: int, idle_days: float, importance: int) -> float:
    """Creation is one use, so `uses` is at least 1. A core memory does not decay."""
    decay = 1.0 if importance >= CORE else 0.5 ** (max(idle_days, 0.0) / HALF_LIFE_DAYS)
    return math.pow(uses, 0.3) * decay * importance / CORE


def importance_of(entry: Entry) -> int:
    """A passing log line counts for less than a note."""
    return 2 if entry.speaker and "importance" not in entry.meta else entry.importance


class Strength:
    """Uses gather in this machine's run state; sleep saves them in a tracked file."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self._known: dict[str, Usage] = {}
        self._pending: dict[str, Any] = {}
        self._stamps: tuple[object, object] | None = None
        self._fresh_until = -math.inf

    def used(self, refs: Iterable[str]) -> None:
        """These memories reached a prompt."""
        now = int(self._mind.clock.now().timestamp())
        self._update(refs, lambda usage: replace(usage, uses=usage.uses + 1, last=now))

    def judge(self, refs: Iterable[str], success: float) -> None:
        """What followed their use: 1 for thanks or a task done, 0 for a correction."""

        def moved(usage: Usage) -> Usage:
            score = usage.success + _OUTCOME_WEIGHT * (success - usage.success)
            return replace(usage, success=round(score, 3), outcomes=usage.outcomes + 1)

        self._update(refs, moved)

    def usage(self, ref: str) -> Usage:
        if time.monotonic() > self._fresh_until:
            self.refresh()
        return self._known.get(ref, _UNUSED)

    def refresh(self) -> None:
        """Picks up what other processes have counted."""
        if (stamps := self._stamps_now()) != self._stamps:
            self._pending = self._mind.state.read(STATE, {})
            self._known, self._stamps = _overlaid(_parsed(self._mind.read(USAGE_PATH)), self._pending), stamps
        self._fresh_until = time.monotonic() + 1

    def used_within(self, days: float) -> list[str]:
        self.refresh()
        since = self._mind.clock.now().timestamp() - days * _DAY
        return [ref for ref, usage in self._known.items() if usage.last > since]

    def idle_days(self, entry: Entry) -> float:
        """Days since it was last used, repeated or made; 0 for a note with no date."""
        now, spans = self._mind.clock.now(), []
        if last := self.usage(entry.ref).last:
            spans.append((now.timestamp() - last) / _DAY)
        spans += [(now.date() - day).days for day in (entry.date, day_in(entry.meta.get("again", ""))) if day]
        return max(0.0, min(spans, default=0.0))

    def uses(self, entry: Entry) -> int:
        """Its creation, each further line that says the same, and each prompt that it reached."""
        return max(1, len(entry.sources)) + self.usage(entry.ref).uses

    def usefulness(self, entry: Entry) -> float:
        return usefulness(self.uses(entry), self.idle_days(entry), importance_of(entry))

    def tilt(self, entry: Entry) -> float:
        """A nudge for ranking, from -1 to 1. Age alone never makes it negative."""
        usage = self.usage(entry.ref)
        if usage is _UNUSED:
            return 0.0
        proven = min(1.0, self.usefulness(entry)) if usage.uses else 0.0
        return max(-1.0, min(1.0, 0.3 * proven + 2 * (usage.success - 0.5)))

    def save(self, change: Change) -> None:
        """Adds this machine's counts to `change`, so that a clone has them too."""
        pending: dict[str, Any] = self._mind.state.read(STATE, {})
        if not pending:
            return

        def merged(text: str) -> str:
            rows = sorted(_overlaid(_parsed(text), pending).items())
            return "".join(f"{ref}\t{u.uses}\t{u.last}\t{u.success}\t{u.outcomes}\n" for ref, u in rows)

        def drop_saved() -> None:
            with self._mind.state.edit(STATE, dict[str, Any]()) as current:
                for ref in [ref for ref in pending if current.get(ref) == pending[ref]]:
                    del current[ref]

        change.edit(USAGE_PATH, merged)
        change.after(drop_saved)

    def _stamps_now(self) -> tuple[object, object]:
        return stamp(self._mind.root / USAGE_PATH), stamp(self._mind.state_dir / f"{STATE}.json")

    def _update(self, refs: Iterable[str], step: Callable[[Usage], Usage]) -> None:
        unique = set(refs)
        if not unique:
            return
        with self._mind.state.lock(STATE):
            saved = self._stamps_now()[0]
            self.refresh()
            stepped = {ref: step(self._known.get(ref, _UNUSED)) for ref in unique}
            pending = self._pending | {ref: list(astuple(usage)) for ref, usage in stepped.items()}
            self._mind.state.write(STATE, pending)
            # Years of counts need not be read again for our own write.
            self._pending, self._known = pending, self._known | stepped
            self._stamps = saved, self._stamps_now()[1]


_UNUSED = Usage()


def _parsed(text: str) -> dict[str, Usage]:
    """Skips damaged rows. Of two rows for one memory, as a merge leaves, the fuller counts."""
    known: dict[str, Usage] = {}
    for row in text.splitlines():
        with suppress(ValueError):
            ref, uses, last, success, outcomes = row.split("\t")
            usage = Usage(abs(int(uses)), int(last), float(success), int(outcomes))
            if 0 <= usage.success <= 1 and usage.is_later_than(known.get(ref, _UNUSED)):
                known[ref] = usage
    return known


def _overlaid(saved: dict[str, Usage], pending: dict[str, Any]) -> dict[str, Usage]:
    recent = {ref: Usage(*row) for ref, row in pending.items()}
    return saved | {r: u for r, u in recent.items() if u.is_later_than(saved.get(r, _UNUSED))}
