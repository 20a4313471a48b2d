"""What each kind of job does, and how to tell cheaply whether it has anything to do."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from nightdesk.agenda.inbox import Inbox
from nightdesk.agenda.jobs import Job, marked_text
from nightdesk.agenda.presence import owner_away_for
from nightdesk.desk import Desk
from nightdesk.privacy.labels import derive, fixed, kept_private
from nightdesk.scheduler import housekeeping
from nightdesk.store.mind import Mind

HOUSEKEEPING_LOCK = "housekeeping"
_OWNER_MAY_GO_ON = timedelta(minutes=2)


@dataclass(frozen=True)
class Occurrence:
    due: datetime
    late: bool = False
    by_hand: bool = False


def lock_name(job: Job) -> str:
    """The night's jobs share a lock, so that they run in order."""
    if job.do in housekeeping.NIGHTLY:
        return HOUSEKEEPING_LOCK
    return "reminders" if job.do == "remind" else f"job-{hashlib.sha256(job.path.encode()).hexdigest()[:12]}"


def has_work(mind: Mind, inbox: Inbox, job: Job) -> bool:
    if job.do == "heartbeat":
        from nightdesk.scheduler import heartbeat

        return mind.settings.rhythm.is_active(mind.clock.now()) and heartbeat.has_work(mind, inbox)
    if job.do == "digest":
        return mind.settings.rhythm.digest != "asked" and housekeeping.has_news(mind, "digest")
    # Archiving goes by age, so it has work even when nothing is new.
    return job.do in ("remind", "prompt", "archive") or housekeeping.has_news(mind, job.do)


def waits_for_a_pause(mind: Mind, job: Job) -> bool:
    """Work that the owner did not set for this minute waits for a pause in the conversation."""
    return job.do not in ("remind", "prompt") and owner_away_for(mind) < _OWNER_MAY_GO_ON


def perform(desk: Desk, job: Job, occurrence: Occurrence) -> str:
    """Runs the job, and gives a line on what was done."""
    key = None if occurrence.by_hand else f"{job.name}@{occurrence.due.isoformat()}"
    if job.do == "remind":
        return _remind(desk, job, occurrence, key)
    if job.do == "prompt":
        return "" if key and desk.inbox.get(key) else _prompt(desk, job, occurrence, key)
    if job.do == "heartbeat":
        from nightdesk.scheduler import heartbeat

        return heartbeat.beat(desk, job.tools)
    return housekeeping.run(desk, job.do)


def _remind(desk: Desk, job: Job, occurrence: Occurrence, key: str | None) -> str:
    text = marked_text(desk.mind, job)
    if not job.conversation:
        # Reminders are delivered without loading the classifier, so the note counts as private.
        desk.bulletin.post(job.name, kept_private(replace(text, text=f"Reminded the owner: {text.text}")))
    desk.inbox.deliver(
        job.name, text, occurrence.due, occurrence.late, key, reminder=True, conversation=job.conversation
    )
    return "Delivered."


def _prompt(desk: Desk, job: Job, occurrence: Occurrence, key: str | None) -> str:
    from nightdesk.scheduler.unattended import consult

    judged = [desk.classifier.label_entry(entry) for entry in desk.mind.document(job.path).entries]
    reply = consult(desk, "job", job.name, derive(job.text, marked_text(desk.mind, job), *judged), job.tools)
    if reply is None:
        desk.bulletin.post(job.name, fixed("Ran, and had nothing to report."))
        return "Nothing to report."
    desk.bulletin.post(job.name, reply)
    desk.inbox.deliver(job.name, reply, occurrence.due, occurrence.late, key)
    return "Delivered."
