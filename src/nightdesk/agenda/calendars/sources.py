"""Where the calendars are, and their text. A feed or a server is read from its last fetched copy."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from nightdesk.agenda.calendars import server_copy
from nightdesk.errors import NightdeskError
from nightdesk.privacy.labels import fixed
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.privacy.gate.gate import Gate

OWN_CALENDAR = "workspace/calendar.ics"
LARGEST_CALENDAR = 20_000_000


@dataclass(frozen=True)
class Source:
    name: str  # as the settings have it
    file: Path  # for a feed, our copy
    is_feed: bool = False
    path: str | None = None  # within the mind, if it is there
    on_server: bool = False  # the CalDAV account, which is a feed that can be written to

    @property
    def is_editable(self) -> bool:
        return bool(self.path) or self.on_server

    @property
    def key(self) -> str:
        return _key(self.name)

    def __str__(self) -> str:
        """Only the host of a feed: the rest is a secret."""
        return re.sub(r"^\w+://(?:[^/@]*@)?([^/?]*).*", r"at \1", self.name)


def all_sources(mind: Mind) -> list[Source]:
    """Those in the settings, and every .ics file directly in workspace/."""
    files = sorted((mind.root / "workspace").glob("*.[iI][cC][sS]"))
    found = [f"workspace/{file.name}" for file in files if file.name[0] not in ".#" and file.is_file()]
    sources: dict[Path, Source] = {}
    for name in (*mind.settings.rhythm.calendars, *found):
        source = _source(mind, name)
        sources.setdefault(source.file, source)
    return [*filter(None, [server_source(mind)]), *sources.values()]


def server_source(mind: Mind) -> Source | None:
    if not (settings := mind.settings.caldav).url:
        return None
    name = f"{settings.url}?{settings.user}"  # another account has another copy
    return Source(name, mind.index_dir / f"calendar-{_key(name)}.json", is_feed=True, on_server=True)


def _source(mind: Mind, name: str) -> Source:
    address = os.path.expandvars(name)
    if re.match(r"(?:https?|webcals?)://", address):
        return Source(name, mind.index_dir / f"calendar-{_key(name)}.ics", is_feed=True)
    file, root = Path(os.path.realpath(mind.root / os.path.expanduser(address))), mind.root.resolve()
    path = file.relative_to(root).as_posix() if file.is_relative_to(root) else None
    return Source(name, file, path=None if not path or path.startswith(".") else path)


def fetch(source: Source, gate: "Gate") -> bytes:
    address = re.sub(r"^webcals?:", "https:", os.path.expandvars(source.name))
    gate.release(address)  # a feed's address holds a token, and the owner named it for this very use
    return gate.fetch(fixed(address), "calendar", allow_private_address=True).content


def read(source: Source) -> str:
    if source.on_server:
        return server_copy.as_one_text(source.file)
    if os.path.expandvars(source.name).startswith("$"):
        raise NightdeskError("that variable is not set.")
    if source.is_feed and not source.file.exists():
        raise NightdeskError("it has not been fetched yet.")
    try:
        if source.file.stat().st_size > LARGEST_CALENDAR:
            raise NightdeskError(f"it is over {LARGEST_CALENDAR // 10**6} MB.")
        return text_of(source.file.read_bytes())
    except OSError as error:
        raise NightdeskError(f"{error.strerror}. Check `rhythm.calendars` in the settings.") from None


def text_of(content: bytes) -> str:
    # A fold may fall inside a character. It is moved to the character's end, which keeps the line numbers.
    whole = content if b"\0" in content else re.sub(rb"(\r?\n[ \t])([\x80-\xbf]+)", rb"\2\1", content)
    try:
        return decode(whole)
    except NotText:
        raise NightdeskError("it is not in the iCalendar format.") from None


def _key(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]
