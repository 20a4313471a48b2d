"""Reads the job files in cron/. A broken one becomes a problem, and stops no other."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from pathlib import PurePosixPath
from typing import TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from nightdesk.agenda.schedules import At, Cron, Every, Schedule
from nightdesk.privacy.labels import Labelled, Origin, as_written, with_labels
from nightdesk.store.documents import parse
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.frontmatter import Field, HeaderError, split_header
from nightdesk.store.markup import split_comments, split_marks, unescape
from nightdesk.store.mind import Mind
from nightdesk.store.notes import is_conflict_copy
from nightdesk.store.records import Problem

T = TypeVar("T")

FOLDER = "cron"
BUILT_INS = ("heartbeat", "garden", "sleep", "dream", "archive", "digest")
KEYS = "schedule every at start until timezone catch_up do tools paused machine event private conversation".split()
MAX_JOB_BYTES = 100_000
YES, NO = ("true", "yes", "on"), ("false", "no", "off")


@dataclass(frozen=True)
class Job:
    path: str
    schedule: Schedule
    do: str
    text: str
    terms: str  # the header's words on time: when they change, the job starts afresh
    catch_up: str
    tools: tuple[str, ...]
    paused: bool
    machine: str | None
    event: bool
    conversation: str = ""  # of the group that it reminds, if it is not for the owner
    copies: tuple[str, ...] = ()  # files that a sync program or a file manager has made of it
    elsewhere: str | None = None  # its file's text, if that is on another git branch

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).stem


def load_jobs(mind: Mind) -> tuple[list[Job], list[Problem]]:
    jobs: dict[str, Job] = {}
    problems = []
    for file in sorted((mind.root / FOLDER).glob("*")):
        path = f"{FOLDER}/{file.name}"
        if not is_job_file(path):
            continue
        try:
            if file.stat().st_size > MAX_JOB_BYTES:
                raise HeaderError(1, f"it is over {MAX_JOB_BYTES // 1000} kB; keep long material in workspace/")
            if file.stem in jobs:
                raise HeaderError(1, f"{jobs[file.stem].path} has the same name; rename one")
            jobs[file.stem] = read_job(path, decode(file.read_bytes()), mind.clock.zone)
        except HeaderError as error:
            problems.append(Problem(path, error.line, str(error)))
        except NotText:
            problems.append(Problem(path, 1, "it is not text; save it as UTF-8"))
        except OSError as error:
            problems.append(Problem(path, 1, f"it cannot be read ({error.strerror})"))
    originals = _without_copies(list(jobs.values()))
    for job in originals:
        problems += [Problem(copy, 1, f"it is a copy of {job.path}, and is not run; delete it") for copy in job.copies]
    return originals, problems


def is_job_file(path: str) -> bool:
    file = PurePosixPath(path)
    is_markdown = file.suffix.lower() in (".md", ".markdown")
    return is_markdown and str(file.parent) == FOLDER and file.name[0] not in ".#" and file.stem.lower() != "readme"


def _without_copies(jobs: list[Job]) -> list[Job]:
    """A copy has its original's name with more around it, the same times, and the same words unless it is of a conflict."""
    alike: dict[object, list[Job]] = {}
    for job in sorted(jobs, key=lambda job: len(job.name)):
        group = alike.setdefault((job.do, job.terms.removesuffix(" paused"), job.machine, job.conversation), [])
        for at, first in enumerate(group):
            is_same = (job.text, job.schedule) == (first.text, first.schedule) or is_conflict_copy(job.path)
            # A number after a hyphen is how we name a second job for the same minute.
            if is_same and first.name in job.name and not re.fullmatch(r"-\d+", job.name.removeprefix(first.name)):
                group[at] = replace(first, copies=(*first.copies, job.path))
                break
        else:
            group.append(job)
    return sorted((job for group in alike.values() for job in group), key=lambda job: job.path)


def read_job(path: str, text: str, zone: tzinfo) -> Job:
    """Raises HeaderError, with the line at fault."""
    fields, body = split_header(text)
    _refuse_misspelt_keys(fields)
    do = _value(fields, "do", _one_of("remind", "prompt", *BUILT_INS)) or "remind"
    words = unescape(re.sub(r"(?s)<!--.*?-->", "", split_marks(split_comments(body)[0])[0])).strip()
    if not words and do not in BUILT_INS:
        raise HeaderError(len(text.splitlines()), "it has no text; write some under the header, or delete the file")
    schedule = _schedule(fields, _value(fields, "timezone", _zone) or zone)
    paused, event = bool(_value(fields, "paused", _flag)), _value(fields, "event", _flag)
    conversation = _value(fields, "conversation", _conversation) or ""
    if conversation and do != "remind":
        raise HeaderError(fields["conversation"].line, "only a plain reminder can go to a group; remove `conversation`")
    terms = [fields[key].value for key in ("schedule", "every", "at", "start") if key in fields]
    return Job(
        path=path,
        schedule=schedule,
        do=do,
        text=words,
        terms=" ".join(terms + ["paused"] * paused),
        catch_up=_value(fields, "catch_up", _one_of("once", "all", "skip")) or "once",
        tools=tuple(_value(fields, "tools", lambda names: re.findall(r"[\w.:-]+", names)) or ()),
        paused=paused,
        machine=_value(fields, "machine", str),
        event=not conversation and (schedule.once and do == "remind" if event is None else event),
        conversation=conversation,
    )


def marked_text(mind: Mind, job: Job) -> Labelled:
    """The job's text, with the label that stands in its file. Whatever sends it on must also ask the classifier."""
    document = mind.document(job.path) if job.elsewhere is None else parse(job.path, job.elsewhere)
    sources = tuple(ref for entry in document.entries for ref in (entry.ref, *entry.sources))
    origins = {entry.meta.get("origin") for entry in document.entries}
    origin = next((each for each in (Origin.OUTSIDE, Origin.ASSISTANT) if each.value in origins), Origin.OWNER)
    return with_labels(Labelled(job.text, document.private, origin, sources), *map(as_written, document.entries))


def _schedule(fields: dict[str, Field], zone: tzinfo) -> Schedule:
    readers: dict[str, Callable[[str], Cron | Every | At]] = {
        "schedule": Cron,
        "every": Every.parse,
        "at": lambda text: At(_moment(text, zone, "09:00")),
    }
    rules = {key: rule for key, read in readers.items() if (rule := _value(fields, key, read))}
    if len(rules) != 1:
        line = max((fields[key].line for key in rules), default=1)
        raise HeaderError(line, "it needs exactly one of `schedule:`, `every:` and `at:`")
    start = _value(fields, "start", lambda text: _moment(re.sub(r"^(?=\d\d?:)", "2020-01-01 ", text), zone, "00:00"))
    until = _value(fields, "until", lambda text: _moment(text, zone, "23:59"))
    return Schedule(rules.popitem()[1], zone, start, until)


def _value(fields: dict[str, Field], key: str, read: Callable[[str], T]) -> T | None:
    if key not in fields or not fields[key].value:
        return None
    try:
        return read(fields[key].value)
    except ValueError as error:
        raise HeaderError(fields[key].line, f"`{key}: {fields[key].value[:60]}` {error}") from None


def _moment(text: str, zone: tzinfo, usual_clock: str) -> datetime:
    padded = re.sub(r"[ T]+(\d):", r" 0\1:", f"{text} {usual_clock}" if len(text) <= 10 else text, count=1)
    try:
        moment = datetime.fromisoformat(padded)
        if not 1970 < moment.year < 9000:
            raise ValueError
    except ValueError:
        raise ValueError(
            "should be a date and time such as 2026-04-02 17:30 (for every day, use `schedule:`)"
        ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError("is not a time zone; use a name such as Europe/Berlin") from None


def _conversation(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9-]{1,40}", text):
        raise ValueError("should be the id of a group's conversation, such as telegram-group-500")
    return text


def _one_of(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if text.lower() not in choices:
            raise ValueError(f"should be one of {', '.join(choices)}")
        return text.lower()

    return read


def _flag(text: str) -> bool:
    return _one_of(*YES, *NO)(text) in YES


def _refuse_misspelt_keys(fields: dict[str, Field]) -> None:
    """Other keys, such as an editor's tags, are left alone."""
    for key in fields.keys() - KEYS:
        from difflib import get_close_matches

        meant = {"tz": "timezone", "zone": "timezone", "cron": "schedule", "enabled": "paused"}.get(key)
        if meant := meant or next(iter(get_close_matches(key, KEYS, 1, 0.8)), None):
            raise HeaderError(fields[key].line, f"`{key}` is not a setting of a job; did you mean `{meant}`?")
