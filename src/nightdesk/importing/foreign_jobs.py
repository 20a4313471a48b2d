"""Reads OpenClaw's, nanobot's and Hermes's scheduled jobs."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from nightdesk.importing.import_report import ImportReport
from nightdesk.importing.json_values import as_dict, as_list, as_text, as_time
from nightdesk.importing.source import SourceFile


@dataclass(frozen=True)
class ForeignJob:
    """`timing` holds the keys of our own job files; `do` is "remind" or "prompt"."""

    name: str
    timing: dict[str, str]
    do: str
    text: str


def listed_jobs(file: SourceFile, report: ImportReport) -> list[Any]:
    if (data := file.read(report)) is None:
        return []
    try:
        listing = json.loads(data)
    except (ValueError, RecursionError) as error:
        report.damaged = True
        report.skip(file.name, f"not valid JSON ({error}): mend it and import again")
        return []
    if not (jobs := [listing] if "schedule" in as_dict(listing) else as_list(as_dict(listing).get("jobs", listing))):
        report.skip(file.name, "it lists no jobs")
    return jobs


def foreign_jobs(listed: list[Any], file: SourceFile, zone: tzinfo, report: ImportReport) -> Iterator[ForeignJob]:
    for number, job in enumerate(map(as_dict, listed), 1):
        payload = as_dict(job.get("payload"))
        name = as_text(job.get("name") or job.get("id") or job.get("jobId")) or f"job {number}"
        text = as_text(payload.get("message") or payload.get("text") or job.get("prompt"))
        timing = _timing(as_dict(job.get("schedule")), zone)
        if payload.get("kind") == "heartbeat" or "[managed-by=" in as_text(job.get("description")):
            report.skip(f"{name} in {file.name}", "the other assistant's own upkeep")
        elif not text or not timing:
            report.skip(f"{name} in {file.name}", "a job with no text, or with a schedule of an unknown kind")
        else:
            yield ForeignJob(name, timing, "remind" if payload.get("kind") == "systemEvent" else "prompt", text)


def _timing(schedule: dict[str, Any], zone: tzinfo) -> dict[str, str]:
    kind = schedule.get("kind")
    timing = {}
    if kind == "cron":
        fields = as_text(schedule.get("expr")).split()
        # A sixth field is seconds, which come first.
        timing["schedule"] = " ".join(fields[1:] if len(fields) == 6 and fields[0].isdigit() else fields)
        if place := as_text(schedule.get("tz")):
            timing["timezone"] = place
    elif kind in ("every", "interval"):
        timing["every"] = _span(schedule.get("everyMs"), 60_000) or _span(schedule.get("minutes"), 1)
    elif kind in ("at", "once"):
        moment = as_time(schedule.get("at") or schedule.get("atMs") or schedule.get("run_at"), zone)
        timing["at"] = moment.isoformat(timespec="seconds") if moment else ""
    return timing if all(timing.values()) else {}


def _span(amount: Any, units_in_a_minute: int) -> str:
    if not isinstance(amount, int | float) or not 0 < amount < 10**15:
        return ""
    minutes = math.ceil(amount / units_in_a_minute)
    size, unit = next(pair for pair in ((1440, "d"), (60, "h"), (1, "m")) if minutes % pair[0] == 0)
    return f"{minutes // size}{unit}"
