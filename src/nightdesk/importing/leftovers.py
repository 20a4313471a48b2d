"""Tells what is in a source but is no memory: templates, backups and retired entries."""

import re
from collections.abc import Container, Sequence
from pathlib import PurePosixPath

from nightdesk.language.words import bare_words
from nightdesk.store.records import Entry

TEMPLATE = "part of a template, not something that you wrote"
RETIRED = "marked as superseded, retired or done with"

_NO_LONGER = r"(?:superseded|retired|deprecated|obsolete|outdated|archived|withdrawn|replaced)"
_STATUS = re.compile(rf"<!--[^>]*(?:\bstatus: *|(?<=<!--) *){_NO_LONGER}\b", re.I)
_SAID_RETIRED = re.compile(
    # "(retired)" and "Replaced: the boiler" are left alone: they are said of people and things.
    r"\A(?:\*\*[^*]+\*\*:? *)?~~[^~]+~~\W*(?:\([^()]*\)\W*)?\Z"
    r"|[(\[] *(?:status: *)?(?:superseded|deprecated|obsolete|outdated)(?: *[)\]:,;—–-]| (?:by|on|\d))"
    r"|\A\W*(?:superseded|deprecated|obsolete|outdated)[*_]*:|\[retired\]",
    re.I,
)
_RETIRED_HEADING = re.compile(
    r"\W*(?:superseded|retired|deprecated|obsolete|outdated)(?: (?:entries|facts|directives|preferences|notes))?\W*"
    r"|.*[(\[](?:superseded|deprecated|obsolete|outdated)[)\]]",
    re.I,
)
_HINT = r"[_*]{0,2}(?:\((?!none\)|no\)|\+?[\d ]+\))[^()]*\)|\[[^\[\]]*\]|<[^<>@/]*>|\{\{[^{}]*\}\}|TBD|TODO|\.{3}|…)[_*]{0,2}"
_LABEL = r"\*\*[^*]+(?::\*\*|\*\*:)|[\w ]{1,30}:"
_UNFILLED = re.compile(rf"(?:(?:{_LABEL})\s*)?(?:{_HINT})?")
_ABOUT_ITSELF = re.compile(
    r"\b(?:edit|update|keep|customi[sz]e|delete|fill in) this file\b|\A\W*this file (?:is|stores|holds|keeps)\b"
    r"|\A\[[^\]]+\]\(/(?:concepts|gateway|reference)/",
    re.I,
)
# How the instructions in OpenClaw's and nanobot's starting files begin.
_STOCK_OPENINGS = (
    "learn about the person",
    "the more you know the better",
    "information about the user",
    "store stable user preferences",
    "use one directive per",
    "begin each directive",
    "record the observation date",
    "when a preference changes mark",
    "keep stable communication style",
    "replace the example below",
    "save this file at",
    "add tasks below",
)
_BACKUP_FOLDER = re.compile(r"(?:^|/)(?:[_.]?backups?|bak)/", re.I)
_BACKUP_ENDING = re.compile(
    r"(?:[._-](?:bak|backup|old|orig)(?:[._-]?\d[\dT_.-]*)?| copy(?: \d+)?| - copy| \([^()]*conflict[^()]*\)"
    r"|\.sync-conflict-[\w-]+)$",
    re.I,
)


def why_no_note(name: str, names: Container[str], base_names: Container[str]) -> str | None:
    """`base_names` are those of the source's files outside backup folders."""
    path = PurePosixPath(name)
    original = path.parent / f"{_BACKUP_ENDING.sub('', path.stem)}{path.suffix}"
    if (
        re.search(r"(?:^|/)logseq/(?:bak|version-files|\.recycle)/", name)
        or (in_backup_folder(name) and f"{_BACKUP_ENDING.sub('', path.stem)}{path.suffix}" in base_names)
        or (original != path and str(original) in names)
    ):
        return "a backup or a copy of another note. If you want it, import it by itself"
    if any(folder.lower().strip("_0123456789 -.") in ("templates", "template") for folder in path.parts[:-1]):
        return "in a folder of templates. If you want it, import it by itself"
    return None


def in_backup_folder(name: str) -> bool:
    return bool(_BACKUP_FOLDER.search(name))


def is_retired_note(header_status: object) -> bool:
    return bool(re.fullmatch("superseded|retired|deprecated|obsolete|outdated", str(header_status), re.I))


def comments_on(entry: Entry, lines: Sequence[str]) -> str:
    """The entry's first line, and the comments that stand in it or on their own above it."""
    if not entry.line:
        return ""
    at = entry.line - 1
    while at and not lines[at - 1].strip():
        at -= 1
    above = lines[at - 1] if at and lines[at - 1].startswith("<!--") else ""
    own = [line for line in lines[entry.line : entry.end] if line.lstrip().startswith("<!--")]
    return "\n".join([above, lines[entry.line - 1], *own])


def is_status_line(line: str) -> bool:
    """Without its entry, it would seem to retire the next."""
    return bool(_STATUS.match(line)) and line.rstrip().endswith("-->")


def is_retired(entry: Entry, lines: Sequence[str]) -> bool:
    if entry.speaker or entry.kind == "code":
        return False
    return bool(
        _STATUS.search(comments_on(entry, lines))
        or _SAID_RETIRED.search(entry.text.partition("\n")[0])
        or any(map(_RETIRED_HEADING.fullmatch, entry.headings))
    )


def is_template(entry: Entry, lines: Sequence[str]) -> bool:
    """For an assistant's own files, which start out as forms. A note may rightly hold any of this."""
    text = entry.text.strip()
    if entry.kind == "code":
        inside = [line.strip() for line in text.splitlines()[1:-1] if line.strip()]
        return "YYYY-MM-DD |" in text or all(line.startswith(("#", "<!--")) for line in inside)
    return bool(
        _UNFILLED.fullmatch(text)
        or "observed: YYYY" in comments_on(entry, lines)
        or ((entry.kind == "paragraph" or text.startswith("[")) and _ABOUT_ITSELF.search(text))
        or " ".join(bare_words(text[:80])).startswith(_STOCK_OPENINGS)
    )
