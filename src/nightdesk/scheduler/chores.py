"""Work that follows the owner's pauses and not the clock: reflection, the quick pass, sleep and unfinished gardening."""

from contextlib import suppress

from nightdesk.agenda.presence import owner_away_for
from nightdesk.agenda.runs import Runs
from nightdesk.desk import Desk
from nightdesk.scheduler import housekeeping
from nightdesk.scheduler.actions import HOUSEKEEPING_LOCK
from nightdesk.scheduler.alerts import tell_failure
from nightdesk.scheduler.running_jobs import BACKOFF_SECONDS, RunResult, cause_of
from nightdesk.store.clock import CONVERSATION_GAP
from nightdesk.store.lock import Busy
from nightdesk.store.mind import Mind


def due(mind: Mind, may_sleep: bool) -> list[str]:
    """`may_sleep` is false where the sleep job is paused, deleted or another machine's."""
    # For each: the minutes that the owner must have been away, and the least minutes between two runs.
    terms: dict[str, tuple[float, int]] = {"reflect": (CONVERSATION_GAP.total_seconds() / 60, 5)}
    if housekeeping.last_run(mind, "garden").seen == housekeeping.INTERRUPTED:
        terms["garden"] = (mind.settings.rhythm.sleep_after_minutes, 5)
    if may_sleep:
        terms |= {"tidy": (1, 5), "sleep": (mind.settings.rhythm.sleep_after_minutes, 60)}
    now, names = mind.clock.now().timestamp(), []
    for name, (away, apart) in terms.items():
        last = housekeeping.last_run(mind, name)
        rested = abs(now - last.at) >= max(apart * 60, BACKOFF_SECONDS[last.failures - 1] if last.failures else 0)
        if rested and housekeeping.has_news(mind, name) and owner_away_for(mind).total_seconds() >= away * 60:
            names.append(name)
    return names


def run_due(desk: Desk, may_sleep: bool) -> list[RunResult]:
    ran = []
    with suppress(Busy), desk.mind.lock(HOUSEKEEPING_LOCK, wait=False):
        for name in due(desk.mind, may_sleep):
            ran.append(result := _run(desk, name))
            if name == "sleep" or result.outcome == "failed":
                Runs(desk.mind).record(name, None, result.outcome, result.detail if result.outcome == "failed" else "")
    return ran


def _run(desk: Desk, name: str) -> RunResult:
    mind = desk.mind
    last = housekeeping.last_run(mind, name)
    # Noted as a failure beforehand, so that a chore which kills its process also backs off.
    last_try = last.failures == len(BACKOFF_SECONDS)
    housekeeping.record_run(
        mind, name, *((housekeeping.fingerprint(mind, name), 0) if last_try else (last.seen, last.failures + 1))
    )
    try:
        return RunResult(name, "done", housekeeping.run(desk, name))
    except Exception as error:  # the other chores must still run
        if last_try:
            tell_failure(desk, name, cause_of(error), f"{name}@{mind.clock.now():%G-%V}")
        return RunResult(name, "failed", cause_of(error))
