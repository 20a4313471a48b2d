"""Reads the jobs and the heartbeat from the SQLite file in which OpenClaw has kept them since 2026.6."""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nightdesk.importing.import_report import ImportReport
from nightdesk.importing.json_values import as_dict, as_text
from nightdesk.importing.source import READ_ERRORS, SourceFile

STATE = "state/openclaw.sqlite"


@dataclass
class OpenClawState:
    jobs: list[dict[str, Any]] = field(default_factory=list)
    heartbeats: list[str] = field(default_factory=list)  # what HEARTBEAT.md used to hold, for each agent


def read_state(file: SourceFile, log: SourceFile | None, scratch: Path, report: ImportReport) -> OpenClawState:
    """`log` is its write-ahead log. Both are copied, since even reading SQLite writes beside the file."""
    try:
        with TemporaryDirectory(dir=scratch) as folder:
            for name, part in (("state", file), ("state-wal", log)):
                if part:
                    with part.open() as stream, Path(folder, name).open("wb") as copy:
                        shutil.copyfileobj(stream, copy)
            with closing(sqlite3.connect(Path(folder, "state"))) as database:
                database.row_factory = sqlite3.Row
                return _query(database)
    except (sqlite3.Error, *READ_ERRORS) as error:
        report.damaged = True
        report.skip(file.name, f"could not be read ({error}): import the output of `openclaw cron list --all --json`")
        return OpenClawState()


def _query(database: sqlite3.Connection) -> OpenClawState:
    jobs = {row["job_id"]: _job(row) for row in map(dict, database.execute("SELECT * FROM cron_jobs"))}
    state = OpenClawState(list(jobs.values()))
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'cron_job_scratch'").fetchone():
        for key, content in database.execute("SELECT job_id, content FROM cron_job_scratch"):
            if as_dict(jobs.get(key, {}).get("payload")).get("kind") == "heartbeat" and as_text(content):
                state.heartbeats.append(content)
    return state


def _job(row: dict[str, Any]) -> dict[str, Any]:
    """Some versions keep the fields in columns as well as in `job_json`."""
    schedule = {
        "kind": "schedule_kind",
        "expr": "schedule_expr",
        "tz": "schedule_tz",
        "everyMs": "every_ms",
        "at": "at",
    }
    job = {
        "name": row.get("name") or row["job_id"],
        "schedule": {key: row.get(column) for key, column in schedule.items()},
        "payload": {"kind": row.get("payload_kind"), "message": row.get("payload_message")},
    }
    with suppress(ValueError, TypeError, RecursionError):
        job |= as_dict(json.loads(row.get("job_json") or "{}"))
    return job
