"""Our readers as fuzz targets. Each takes any bytes, and must answer or refuse in words."""

import json
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

from nightdesk.agenda.jobs import read_job
from nightdesk.agenda.when.questions import Unclear
from nightdesk.agenda.when.requests import read_request
from nightdesk.errors import NightdeskError
from nightdesk.importing.run import import_path
from nightdesk.store import markup
from nightdesk.store.documents import parse
from nightdesk.store.encoding import NotText, decode, encode_like
from nightdesk.store.frontmatter import HeaderError
from nightdesk.store.settings.whole import load_settings

NOW = datetime(2026, 3, 28, 22, 40, tzinfo=ZoneInfo("Europe/Berlin"))


def markdown(content, _):
    with suppress(NotText):
        text = decode(content)
        assert encode_like(content, text) == content
        rows = text.count("\n") + 1
        assert all(1 <= entry.line <= rows for entry in parse("memory/2026-03-02.md", text).entries)
        if said := markup.tidy(text):
            logged = parse("memory/2026-03-02.md", "\n".join(markup.bullet(said, True, {"id": "a"}, "09:00 you: ")))
            assert [(entry.text, entry.speaker, entry.marked) for entry in logged.entries] == [(said, "you", True)]


def front_matter(content, desk):
    text = content.decode(errors="replace")
    assert all(entry.marked for entry in parse("memory/a.md", f"---\nprivate: true\n{text}\n---\n- x\n").entries)
    parse("memory/a.md", f"---\n{text}\n---\n")
    folder = desk.mind.root.parent
    (folder / "nightdesk.yaml").write_bytes(content)
    with suppress(NightdeskError):
        load_settings(folder)


def jobs(content, _):
    with suppress(HeaderError):
        schedule = read_job("cron/a.md", content.decode(errors="replace"), NOW.tzinfo).schedule
        times = [moment.timestamp() for moment in schedule.upcoming(NOW, NOW, 3)]
        assert times == sorted(set(times))


def reminders(content, _):
    with suppress(Unclear):
        schedule = read_request(content.decode(errors="replace"), NOW, (0,)).schedule
        assert schedule.upcoming(NOW, NOW, 1)[0].timestamp() >= NOW.timestamp()


def imports(content, desk):
    source = desk.mind.root.parent / ("export.zip" if content.startswith(b"PK") else "export.json")
    source.write_bytes(content)
    with suppress(NightdeskError):
        import_path(desk.mind, desk.classifier, source, dry_run=True)


_MESSAGE = {"author": {"role": "user"}, "create_time": 1714554840.5, "content": {"parts": ["Rye?", {"a": 1}]}}
_SAID = {"sender": "human", "created_at": "2025-05-01T09:14:00Z", "text": "Oats?", "content": [{"text": "Oats?"}]}
_SCHEDULES = (
    {"kind": "cron", "expr": "0 9 * * 1", "tz": "Asia/Tokyo"},
    {"kind": "every", "everyMs": 3600000},
    {"kind": "at", "atMs": 1914554840000},
    {"kind": "once", "run_at": "2027-01-01T09:00:00"},
    {"kind": "interval", "minutes": 90},
)
SEEDS = {
    markdown: [
        "# Day\n\n- 09:14 you: one #private <!-- id:a since:2026-01-01 -->\n  - two\n\n## 10:00 Notes\ntext\n===\n",
        "| a | b |\n|---|---|\n| 1 | 2 |\n\n```py\nx = 1\n```\n1. first\n> quote\n<<<<<<< HEAD\n- \\#public é 日本\r\n",
        "---\ndate: 2026-01-01\n---\nUser: hi\n**Assistant:** <!-- a\nb --> [[Ana]]\n\t* 7:05 tab\n",
    ],
    front_matter: [
        "title: 'a: b'\ntags: [x, private]\ndate: 2026-01-01\nnested:\n  - {a: 1}\nalias: &a [1]\nagain: *a",
        "format: 1\ntimezone: Asia/Tokyo\nmodels:\n  context: 4096\n  timeout: 1.5\n  trusted: [box]\ncloud:\n  mode: off",
    ],
    jobs: [
        '---\nschedule: "*/20 7-9 L * 1#2"\ntimezone: Europe/Berlin\ncatch_up: all\n---\nWater the ferns\n',
        "---\nevery: 14d\nstart: 2026-03-01 02:30\nuntil: 2027-01-01\ndo: prompt\ntools:\n  - a\n---\nSum up\n",
        "---\nat: 2026-04-02T17:30+02:00\npaused: no\n---\nCall\n",
        "---\nschedule: @daily\nevery:\ndo: garden\n---\n",
    ],
    reminders: [
        "remind me in an hour and a half to stir the soup",
        "every other weekday at 7:30pm Tokyo time until June 3rd, stretch",
        "2 days before the last Friday of next month at half past six: pay rent",
        "every 90 minutes between 9am and 17:00 except Sundays for 3 weeks starting 2026-04-01 drink",
        "on 31/12 at midnight UTC+2 and the day after tomorrow morning to call",
    ],
    imports: [
        json.dumps(
            [{"id": "a", "title": "T", "current_node": "m", "mapping": {"m": {"parent": "m0", "message": _MESSAGE}}}]
        ),
        json.dumps([{"uuid": "a", "name": "T", "created_at": "2025-05-01T09:14:00Z", "chat_messages": [_SAID]}]),
        *(json.dumps({"jobs": [{"name": "n", "schedule": s, "payload": {"message": "Go"}}]}) for s in _SCHEDULES),
    ],
}
