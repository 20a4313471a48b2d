"""CalDAV (RFC 4791): finds the owner's calendars, and reads and writes their events."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import unquote, urljoin, urlsplit
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.dav import Dav
from nightdesk.privacy.labels import Labelled

if TYPE_CHECKING:
    from nightdesk.privacy.gate.gate import Gate

_SPACES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav", "s": "http://calendarserver.org/ns/"}
_DECLARED = " ".join(f'xmlns:{short}="{name}"' for short, name in _SPACES.items())
_ABOUT = (
    "<d:prop><d:resourcetype/><d:displayname/><d:owner/><d:current-user-principal/><d:current-user-privilege-set/>"
    "<c:calendar-home-set/><c:supported-calendar-component-set/><s:getctag/></d:prop>"
)
_EVERY_EVENT = (
    "<d:prop><d:getetag/></d:prop>"
    '<c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT"/></c:comp-filter></c:filter>'
)
_FETCHED_AT_ONCE = 200

Found = dict[str, ElementTree.Element]  # the properties of each address


class NotDav(NightdeskError):
    """That address does not speak the protocol."""


class ChangedElsewhere(NightdeskError):
    """The server no longer holds the version that was read."""


@dataclass(frozen=True)
class Collection:
    """One calendar."""

    url: str
    name: str
    version: str  # changes with any of its events; empty if the server does not say
    writable: bool
    own: bool  # not one that somebody else shares with the owner


@contextmanager
def connected(gate: "Gate") -> Iterator["Account"]:
    with closing(Dav(gate.mind.settings.caldav)) as dav:
        yield Account(gate, dav)


class Account:
    def __init__(self, gate: "Gate", dav: Dav) -> None:
        self._gate, self._dav, self._settings = gate, dav, gate.mind.settings.caldav
        self._where = f"the calendar at {dav.host}"

    def calendars(self) -> list[Collection]:
        """The one that `caldav.url` names, or else all of the account's that hold events."""
        self._gate.ledger.record(self._where, "calendar: read", [], "")
        url, about = self._start()
        principal = _link(url, about, "d:current-user-principal")
        found = {url: about}
        if about.find("d:resourcetype/c:calendar", _SPACES) is None:
            home = _link(*self._about(principal), "c:calendar-home-set")
            found = self._ask("PROPFIND", home, "d:propfind", _ABOUT) if home else {}
        if not (calendars := [_collection(*each, principal) for each in found.items() if _holds_events(each[1])]):
            raise NightdeskError("the account has no calendar for events. Make one in your calendar program.")
        return calendars

    def etags(self, calendar: str) -> dict[str, str]:
        """The version of each of its events, by address."""
        found = self._ask("REPORT", calendar, "c:calendar-query", _EVERY_EVENT)
        return {url: _text(about, "d:getetag") for url, about in found.items() if not _same(url, calendar)}

    def fetch(self, calendar: str, urls: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        """Each event's address, ETag and text."""
        for at in range(0, len(urls), _FETCHED_AT_ONCE):
            links = "".join(
                f"<d:href>{escape(urlsplit(url).path)}</d:href>" for url in urls[at : at + _FETCHED_AT_ONCE]
            )
            wanted = f"<d:prop><d:getetag/><c:calendar-data/></d:prop>{links}"
            for url, about in self._ask("REPORT", calendar, "c:calendar-multiget", wanted).items():
                if text := _text(about, "c:calendar-data"):
                    yield url, _text(about, "d:getetag"), text.replace("\r\n", "\n")

    def create(self, url: str, event: Labelled) -> None:
        if self._settings.trusted:
            self._gate.ledger.record(f"{self._where} (trusted)", "calendar: add", [event], event.text)
        else:
            self._gate.clear(self._where, "calendar: add", [event], event.text)
        self._write("PUT", url, {"If-None-Match": "*"}, event.text)

    def replace(self, url: str, etag: str, text: str | None) -> None:
        """`text` is the server's own with other times, so it tells the server no new words. None deletes the event."""
        if not etag:
            raise NightdeskError("the server gave no version of that event, so a change might overwrite another.")
        self._gate.ledger.record(self._where, "calendar: change", [], text or url)
        self._write("DELETE" if text is None else "PUT", url, {"If-Match": etag}, text or "")

    def _write(self, method: str, url: str, condition: dict[str, str], text: str) -> None:
        headers = condition | ({"Content-Type": "text/calendar; charset=utf-8"} if text else {})
        status = self._dav.request(method, url, headers, text.replace("\n", "\r\n")).status
        if status == 412 or (status == 404 and "If-Match" in condition):
            raise ChangedElsewhere
        if not 200 <= status < 300 or status == 207:
            raise NightdeskError(f"the server refused it (HTTP {status}). Check that you may change that calendar.")

    def _start(self) -> tuple[str, ElementTree.Element]:
        for url in (self._settings.url, urljoin(self._settings.url, "/.well-known/caldav")):
            try:
                url, about = self._about(url)
            except NotDav:
                # A mistyped calendar's address must not open the whole account.
                if urlsplit(url).path.strip("/"):
                    break
                continue
            if _holds_events(about) or _link(url, about, "d:current-user-principal"):
                return url, about
        raise NightdeskError("no calendar server answers at that address. Check `caldav.url`.")

    def _about(self, url: str) -> tuple[str, ElementTree.Element]:
        if not url or not (found := self._ask("PROPFIND", url, "d:propfind", _ABOUT, depth=0)):
            raise NotDav("the server does not say where your calendars are. Give one's own address in `caldav.url`.")
        return next(iter(found.items()))

    def _ask(self, method: str, url: str, root: str, inside: str, depth: int = 1) -> Found:
        headers = {"Depth": str(depth), "Content-Type": "application/xml; charset=utf-8"}
        body = f'<?xml version="1.0" encoding="utf-8"?><{root} {_DECLARED}>{inside}</{root}>'
        answer = self._dav.request(method, url, headers, body)
        if answer.status >= 500 or answer.status == 429:
            raise NightdeskError(f"the server is out of order (HTTP {answer.status}). Try again later.")
        try:
            tree = ElementTree.fromstring(answer.content)
        except (ElementTree.ParseError, LookupError, ValueError):
            tree = None
        if answer.status != 207 or tree is None or tree.tag != "{DAV:}multistatus":
            raise NotDav(f"the server did not answer as CalDAV does (HTTP {answer.status}). Check `caldav.url`.")
        found: Found = {}
        for response in tree.findall("d:response", _SPACES):
            if " 507" in _text(response, "d:status"):
                raise NightdeskError("the server listed only some of its events.")
            about = found.setdefault(urljoin(answer.url, _text(response, "d:href")), ElementTree.Element("prop"))
            for part in response.findall("d:propstat", _SPACES):
                about.extend(part.findall("d:prop/*", _SPACES) if " 200" in _text(part, "d:status") else [])
        return found


def _text(element: ElementTree.Element, path: str) -> str:
    return element.findtext(path, "", _SPACES).strip()


def _link(base: str, about: ElementTree.Element, name: str) -> str:
    return urljoin(base, href) if (href := _text(about, f"{name}/d:href")) else ""


def _same(one: str, other: str) -> bool:
    return unquote(urlsplit(one).path).rstrip("/") == unquote(urlsplit(other).path).rstrip("/")


def _holds_events(about: ElementTree.Element) -> bool:
    kinds = [kind.get("name") for kind in about.findall("c:supported-calendar-component-set/c:comp", _SPACES)]
    return about.find("d:resourcetype/c:calendar", _SPACES) is not None and (not kinds or "VEVENT" in kinds)


def _collection(url: str, about: ElementTree.Element, principal: str) -> Collection:
    rights = {right.tag for right in about.findall("d:current-user-privilege-set/d:privilege/*", _SPACES)}
    writable = not rights or bool(rights & {"{DAV:}all", "{DAV:}write", "{DAV:}write-content"})
    owner = _link(url, about, "d:owner")
    name = " ".join(_text(about, "d:displayname").split())[:80] or unquote(url.rstrip("/").rpartition("/")[2])
    own = writable and (not owner or not principal or _same(owner, principal))
    return Collection(f"{url.rstrip('/')}/", name, _text(about, "s:getctag"), writable, own)
