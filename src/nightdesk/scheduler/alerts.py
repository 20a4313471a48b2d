"""Tells the owner of coming events, faults and the digest. A setting for each kind says how much is told."""

import hashlib
import shutil
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from nightdesk.agenda import calendars
from nightdesk.agenda.inbox import Inbox
from nightdesk.agenda.jobs import load_jobs
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.privacy.labels import Labelled, Origin, derive, fixed
from nightdesk.store.layout import HEARTBEAT
from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.privacy.gate.gate import Gate

WARNING_AHEAD = timedelta(hours=2)
LEAST_FREE_BYTES = 500 * 2**20
_SUGGESTIONS = {
    "upcoming": "Something starts within two hours. `nightdesk brief` shows it.",
    "health": "Something needs looking at. `nightdesk doctor` says what.",
    "digest": "The week's digest is ready. `nightdesk digest` shows it.",
}


class Alert(NamedTuple):
    key: str
    text: Labelled


def tell(desk: Desk, pattern: str, alert: Alert) -> bool:
    """False if it was told before, or is told only when asked."""
    trust = getattr(desk.mind.settings.rhythm, pattern)
    text = fixed(_SUGGESTIONS[pattern]) if trust == "suggest" else alert.text
    if trust == "asked" or not desk.inbox.deliver(
        pattern, text, key=f"{pattern}:{alert.key}", silent=trust == "silent"
    ):
        return False
    if pattern != "digest":
        desk.bulletin.post(pattern, alert.text)
    return True


def untold(mind: Mind, inbox: Inbox, pattern: str, alerts: list[Alert]) -> list[Alert]:
    if getattr(mind.settings.rhythm, pattern) == "asked":
        return []
    return [alert for alert in alerts if not inbox.get(f"{pattern}:{alert.key}")]


def tell_failure(desk: Desk, job: str, cause: str, key: str) -> None:
    text = f"The job {job} keeps failing. {cause} `nightdesk cron history {job}` has its runs."
    tell(desk, "health", Alert(key, Labelled(text, True, Origin.ASSISTANT)))


def send_digest(desk: Desk) -> str:
    from nightdesk.prompting.digest import weekly_digest

    digest = weekly_digest(desk)
    told = digest and tell(desk, "digest", Alert(f"{desk.mind.clock.now():%F}", digest))
    return "Delivered." if told else "Nothing to report."


def upcoming(mind: Mind) -> list[Alert]:
    now = mind.clock.now()
    alerts = []
    for happening in calendars.between(mind, now, now + WARNING_AHEAD + timedelta(seconds=1)):
        if happening.event and not happening.all_day:
            text = derive(
                f"Coming up at {happening.clock}: {happening.title.text}",
                happening.title,
                origin=happening.title.origin,
            )
            # Its title has not been judged, and a calendar is as personal as a diary.
            alerts.append(
                Alert(_digest(f"{happening.start} {text.text}"), Labelled(text.text, True, text.origin, text.sources))
            )
    return alerts


def problems(mind: Mind) -> list[str]:
    """What is wrong that can be seen without loading anything."""
    broken = [f"A job cannot run. {problem}" for problem in load_jobs(mind)[1]]
    broken += [f"The heartbeat cannot read its items. {problem}" for problem in mind.document(HEARTBEAT).problems]
    return broken + calendars.problems(mind) + disk_problems(mind)


def disk_problems(mind: Mind) -> list[str]:
    if shutil.disk_usage(mind.root).free >= LEAST_FREE_BYTES:
        return []
    return [f"The disk that holds the mind has under {LEAST_FREE_BYTES // 2**20} MB free. Make some room."]


def model_problem(gate: "Gate") -> str | None:
    """Asks a model server whether it is there. No model is loaded or called."""
    from nightdesk.models.finding import find_served

    try:
        find_served(gate, may_pull=False)
    except NightdeskError as error:
        return f"The local model is down. {error}"
    return None


def health_alert(mind: Mind, problem: str) -> Alert:
    """While it lasts, a problem is told once a week."""
    return Alert(_digest(f"{mind.clock.now():%G-%V} {problem}"), Labelled(problem, True, Origin.ASSISTANT))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
