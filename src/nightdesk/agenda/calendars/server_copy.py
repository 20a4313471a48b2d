"""Our copy of the calendars on the CalDAV server: each event's own text, with the version that it had there."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from nightdesk.errors import NightdeskError
from nightdesk.store.files import read_bytes, write_atomically

if TYPE_CHECKING:
    from nightdesk.privacy.gate.gate import Gate


@dataclass
class Copied:
    """One calendar."""

    url: str
    name: str
    version: str
    writable: bool
    own: bool
    events: dict[str, list[str]] = field(default_factory=dict)  # the ETag and the text, by address


def load(file: Path) -> list[Copied]:
    """Empty if there is no copy, or only a damaged one."""
    try:
        return [Copied(**each) for each in json.loads(read_bytes(file) or b"[]")]
    except (ValueError, TypeError):
        return []


def keep(file: Path, calendars: list[Copied]) -> None:
    write_atomically(file, json.dumps([asdict(each) for each in calendars]).encode(), durable=False)


def as_one_text(file: Path) -> str:
    if not (calendars := load(file)):
        raise NightdeskError("it has not been fetched yet.")
    texts = ["BEGIN:VCALENDAR\nEND:VCALENDAR"]
    for calendar in calendars:
        # An event that has an organiser is read as outside text.
        begins = "\nBEGIN:VEVENT\n" + "ORGANIZER:urn:nightdesk:shared\n" * (not calendar.own)
        texts += [text.replace("\nBEGIN:VEVENT\n", begins) for _, text in calendar.events.values()]
    return "\n".join(texts)


def bring_up_to_date(file: Path, gate: "Gate", largest: int) -> None:
    """Fetches only the events that have changed. After a failure, the copy is as it was."""
    from nightdesk.privacy.gate.caldav import connected

    before, calendars, size = load(file), [], 0
    known = {each.url: each for each in before}
    with connected(gate) as account:
        for found in account.calendars():
            calendars.append(calendar := Copied(**asdict(found)))
            if (old := known.get(found.url)) and old.version and old.version == found.version:
                calendar.events = old.events
                continue
            etags, kept = account.etags(found.url), old.events if old else {}
            calendar.events = {url: kept[url] for url, etag in etags.items() if etag and kept.get(url, [""])[0] == etag}
            for url, etag, text in account.fetch(found.url, [url for url in etags if url not in calendar.events]):
                calendar.events[url] = [etag, text]
                if (size := size + len(text)) > largest:
                    raise NightdeskError(f"it is over {largest // 10**6} MB. Name one calendar in `caldav.url`.")
            if len(calendar.events) < len(etags):
                raise NightdeskError("the server did not give every event that it listed. Try again.")
    if calendars != before:
        keep(file, calendars)
