"""Brings in jobs and heartbeat items, all of them paused, and skills."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from nightdesk.agenda.jobfiles import job_file
from nightdesk.errors import UsageError
from nightdesk.importing import leftovers
from nightdesk.importing.foreign_jobs import ForeignJob, foreign_jobs, listed_jobs
from nightdesk.importing.json_values import as_dict, as_list, as_text
from nightdesk.importing.markdown_notes import add_bullets, mark_for, place
from nightdesk.importing.openclaw_state import read_state
from nightdesk.importing.pending_import import PendingImport, slug
from nightdesk.importing.source import SourceFile
from nightdesk.privacy.labels import Origin, derive, with_labels
from nightdesk.store import markup
from nightdesk.store.documents import parse
from nightdesk.store.layout import HEARTBEAT

_TASKS = re.compile(
    r"(?:^```\w*\n)?^tasks:[ \t]*\n((?:(?:[ \t]+.*|- (?:name|interval|prompt):.*|)(?:\n|\Z))+)(?:```\n?)?", re.M
)


def import_jobs(pending: PendingImport, file: SourceFile) -> None:
    _add_jobs(pending, file, listed_jobs(file, pending.report))


def import_state(pending: PendingImport, file: SourceFile, log: SourceFile | None) -> None:
    state = read_state(file, log, pending.spool, pending.report)
    _add_jobs(pending, file, state.jobs)
    for text in state.heartbeats:
        _add_heartbeat(pending, file, text.replace("\r\n", "\n"), "OpenClaw", None)


def _add_jobs(pending: PendingImport, file: SourceFile, listed: list[Any]) -> None:
    for job in foreign_jobs(listed, file, pending.mind.clock.zone, pending.report):
        _add_job(pending, file, job)


def _add_job(pending: PendingImport, file: SourceFile, job: ForeignJob) -> None:
    text = derive(job.text, pending.classifier.label_to_keep(job.name, Origin.OWNER), origin=Origin.OWNER)
    text = with_labels(text, pending.classifier.label_to_keep(job.text, Origin.OWNER))
    try:
        content = job_file({**job.timing, "do": job.do, "paused": True}, text)
    except UsageError as error:
        pending.report.skip(f"{job.name} in {file.name}", str(error))
        return
    if pending.add_if_new("job", job.text, sorted(job.timing.items())):
        # A file's name can be neither labelled nor forgotten.
        pending.report.private += text.private
        stem = "imported" if text.private else slug(job.name, "imported")
        paths = (f"cron/{stem}{f'-{n}' if n > 1 else ''}.md" for n in count(1))
        pending.append(next(path for path in paths if not pending.holds(path)), content.encode())
        pending.report.added["paused job"] += 1


def import_heartbeat(pending: PendingImport, file: SourceFile, assistant: str, only_under: str | None) -> None:
    if (text := pending.text_of(file)) is not None:
        _add_heartbeat(pending, file, text, assistant, only_under)


def _add_heartbeat(pending: PendingImport, file: SourceFile, text: str, assistant: str, only_under: str | None) -> None:
    if tasks := _TASKS.search(text):
        for job in _tasks(pending, file, tasks[1]):
            _add_job(pending, file, job)
        text = text.replace(tasks[0], "\n" * tasks[0].count("\n"))
    lines, source = [], text.split("\n")
    for entry in parse(HEARTBEAT, text).entries:
        if only_under and only_under not in map(str.lower, entry.headings):
            pending.report.skip(place(file, entry), f"not under its heading for {only_under}")
        elif leftovers.is_template(entry, source):
            pending.report.skip(place(file, entry), leftovers.TEMPLATE)
        elif leftovers.is_retired(entry, source) or entry.text.lower().startswith("[x]"):
            pending.report.skip(place(file, entry), leftovers.RETIRED)
        elif pending.add_if_new(HEARTBEAT, entry.text):
            lines += markup.bullet(entry.text, mark_for(pending, entry), {})
            pending.report.added["paused heartbeat item"] += 1
    if lines:
        add_bullets(pending, HEARTBEAT, {(f"Paused: from {assistant}",): lines})


def _tasks(pending: PendingImport, file: SourceFile, listing: str) -> Iterator[ForeignJob]:
    import yaml

    try:
        tasks = as_list(yaml.load(listing, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        pending.report.skip(file.name, "its `tasks:` list is not valid YAML")
        return
    for task in map(as_dict, tasks):
        name, interval, prompt = (as_text(task.get(key)) for key in ("name", "interval", "prompt"))
        yield ForeignJob(name or "task", {"every": interval or "30m"}, "prompt", prompt)


def import_skill(pending: PendingImport, folder: PurePosixPath, files: list[SourceFile]) -> None:
    """A skill that is already here is never overwritten."""
    home = f"skills/{slug(folder.name, 'imported')}"
    if pending.has_seen(home):
        pending.report.known += 1
    elif pending.holds(f"{home}/SKILL.md"):
        pending.report.skip(str(folder), "a skill of that name is already here")
    elif pending.add_if_new(home):
        for file in files:
            path = f"{home}/{PurePosixPath(file.name).relative_to(folder)}"
            if (
                pending.can_hold(file, path)
                and not pending.holds(path)
                and (content := file.read(pending.report)) is not None
            ):
                pending.append(path, content)
        pending.report.added["skill"] += 1
