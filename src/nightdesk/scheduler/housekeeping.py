"""The built-in work on memory. Each piece remembers what it has seen, and is imported only when there is more."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nightdesk.agenda.presence import log_paths, owner_away_for
from nightdesk.desk import Desk
from nightdesk.store.files import stamp
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind

NIGHTLY = ("garden", "sleep", "dream", "archive")
INTERRUPTED = "interrupted"
_STATE = "housekeeping"


@dataclass(frozen=True)
class LastRun:
    seen: str = ""
    at: float = 0
    failures: int = 0


def last_run(mind: Mind, name: str) -> LastRun:
    runs: dict[str, dict[str, Any]] = mind.state.read(_STATE, {})
    return LastRun(**runs.get(name, {}))


def record_run(mind: Mind, name: str, seen: str, failures: int = 0) -> None:
    with mind.state.edit(_STATE, {}) as runs:
        runs[name] = {"seen": seen, "at": mind.clock.now().timestamp(), "failures": failures}


def fingerprint(mind: Mind, name: str) -> str:
    """Changes when a line is logged, or for the quick pass also when MEMORY.md is edited. Empty in a new mind."""
    if not (logs := log_paths(mind)):
        return ""
    sizes = [(path, (stamp(mind.root / path) or (0, 0))[1]) for path in logs[:3]]
    return f"{len(logs)} {sizes} {stamp(mind.root / MEMORY) if name == 'tidy' else ''}"


def has_news(mind: Mind, name: str) -> bool:
    return fingerprint(mind, name) != last_run(mind, name).seen


def run(desk: Desk, name: str) -> str:
    """What is logged meanwhile still counts as new afterwards, and so does everything if the work had to give way."""
    seen, began = fingerprint(desk.mind, name), desk.mind.clock.now().timestamp()

    def owner_is_back() -> bool:
        return owner_away_for(desk.mind).total_seconds() < desk.mind.clock.now().timestamp() - began

    summary = _work(desk, name, owner_is_back)
    record_run(desk.mind, name, INTERRUPTED if name in ("garden", "sleep") and owner_is_back() else seen)
    return summary


def _work(desk: Desk, name: str, should_yield: Callable[[], bool]) -> str:
    if name == "garden":
        from nightdesk.sleep.gardener import garden

        return garden(desk, should_yield).summary
    if name in ("sleep", "tidy"):
        from nightdesk.sleep.night import quick_pass, sleep

        return (sleep(desk, should_yield) if name == "sleep" else quick_pass(desk)).summary
    if name == "archive":
        from nightdesk.sleep.archiving import archive_unused

        return archive_unused(desk).summary
    if name == "dream":
        from nightdesk.sleep.dreams.dream import dream

        return dream(desk).summary
    if name == "reflect":
        from nightdesk.inner.reflection import reflect

        return reflect(desk).summary
    from nightdesk.scheduler.alerts import send_digest

    return send_digest(desk)
