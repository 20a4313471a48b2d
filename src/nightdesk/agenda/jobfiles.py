"""Writes job files, and pauses, cancels and files away the ones that exist."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from nightdesk.agenda.jobs import FOLDER, Job, is_job_file, load_jobs, read_job
from nightdesk.agenda.schedules import At, Cron, Schedule, zone_name
from nightdesk.errors import UsageError
from nightdesk.privacy.labels import GUESS, Labelled, Origin
from nightdesk.store.frontmatter import HeaderError, with_field, with_front_matter
from nightdesk.store.markup import escape, tail, tidy
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

DONE = f"{FOLDER}/done"


def staged_job(mind: Mind, change: Change, path: str) -> Job:
    return read_job(path, change.read(path), mind.clock.zone)


def as_staged(mind: Mind, jobs: list[Job], change: Change | None) -> list[Job]:
    """As the turn has left them so far, or a model that checks its work would think that it had failed."""
    if not change or change.is_empty:
        return jobs
    return [read_job(job.path, text, mind.clock.zone) for job in jobs if (text := change.read(job.path))]


def job_file(header: Mapping[str, str | bool | list[str]], text: Labelled) -> str:
    """The file's content. Raises UsageError if it would not read back as a job."""
    from zoneinfo import ZoneInfo

    meta = {"from": ",".join(text.sources), "origin": None if text.origin is Origin.OWNER else text.origin.value}
    words = escape(tidy(text.text))
    body = f"{words}{chr(10) if chr(10) in words else ' '}{tail(text.mark, meta | {GUESS: text.guess})}".strip()
    content = with_front_matter(header, body)
    try:
        read_job("", content, ZoneInfo("UTC"))
    except HeaderError as error:
        raise UsageError(f"That makes no job: {error}.") from None
    return content


def check_edited_job(path: str, before: str, after: str, now: datetime) -> None:
    """Raises UsageError if this edit leaves a job that can never run. Any other file passes."""
    assert now.tzinfo
    if not is_job_file(path):
        return
    try:
        schedule = read_job(path, after, now.tzinfo).schedule
    except HeaderError as error:
        raise UsageError(f"Nothing was saved, as the job would never run. Line {error.line}: {error}.") from None
    with suppress(HeaderError):
        if schedule == read_job(path, before, now.tzinfo).schedule:
            return
    if not schedule.upcoming(now, now, 1):
        raise UsageError("Nothing was saved, as the job would never run: that time has passed. Give a later one.")


def header_for(schedule: Schedule) -> dict[str, str | bool | list[str]]:
    rule = schedule.rule
    header: dict[str, str | bool | list[str]]
    if isinstance(rule, At):
        header = {"at": _written(rule.moment)}
    elif isinstance(rule, Cron):
        header = {"schedule": rule.expression}
    else:
        minutes = rule.step // timedelta(minutes=1)
        header = {
            "every": f"{rule.step.days}d" if rule.in_days else f"{minutes}m" if minutes % 60 else f"{minutes // 60}h"
        }
    bounds = {"start": schedule.start, "until": schedule.until}
    header |= {key: _written(moment) for key, moment in bounds.items() if moment}
    return header | {"timezone": zone_name(schedule.zone)}


def _written(moment: datetime) -> str:
    """The second pass of a repeated hour needs its offset."""
    return (moment if moment.fold else moment.replace(tzinfo=None)).isoformat(
        " ", "seconds" if moment.second else "minutes"
    )


def find_job(mind: Mind, name: str) -> Job:
    jobs, problems = load_jobs(mind)
    wanted = name.removeprefix(f"{FOLDER}/").removesuffix(".md")
    if job := next((job for job in jobs if job.name == wanted), None):
        return job
    if problem := next((problem for problem in problems if problem.path == f"{FOLDER}/{wanted}.md"), None):
        raise UsageError(str(problem))
    raise UsageError(f"There is no job called {name!r}. `nightdesk cron list` shows their names.")


def set_paused(change: Change, job: Job, paused: bool) -> None:
    change.edit(job.path, lambda text: with_field(text, "paused", "true" if paused else None))


def set_schedule(text: str, schedule: Schedule) -> str:
    """A job file with other times. Its words, its other settings and its comments stay as they are."""
    header = header_for(schedule)
    for key, value in header.items():
        text = with_field(text, key, f"'{value}'" if key == "schedule" else str(value))
    for key in ("schedule", "every", "at", "start", "until"):
        text = text if key in header else with_field(text, key, None)
    return text


def file_away(change: Change, job: Job) -> None:
    """Moves a job that will never run again to cron/done/, where ticks no longer read it."""
    change.write(free_path(change, DONE, job.name), (change.root / job.path).read_bytes())
    change.delete(job.path)
    drop_copies(change, job)


def drop_copies(change: Change, job: Job) -> None:
    """Call it when the job goes or gets another time, or a copy would run in its place. git keeps them."""
    for path in job.copies:
        change.delete(path)


def free_path(change: Change, folder: str, stem: str) -> str:
    """Never the name of a job that has run, or its delivery would pass for the new one's."""
    name, number = stem, 1
    while any(
        (change.root / path).exists() or change.read(path) for path in (f"{folder}/{name}.md", f"{DONE}/{name}.md")
    ):
        number += 1
        name = f"{stem}-{number}"
    return f"{folder}/{name}.md"
