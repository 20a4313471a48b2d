"""Brings in documents. Each is copied as it is to workspace/imported/, where the index reads it."""

import hashlib

from nightdesk.importing.haul import Haul
from nightdesk.importing.source import SourceFile
from nightdesk.sources.formats import MARKDOWN, Unreadable, has_suffix
from nightdesk.sources.places import IMPORTED
from nightdesk.sources.reading import check_size, extract


def is_document(name: str) -> bool:
    return has_suffix(name) and not has_suffix(name, MARKDOWN) and not name.rpartition("/")[2].startswith("~$")


def import_document(haul: Haul, file: SourceFile, folder: str) -> None:
    """A changed document replaces its earlier copy. One that came alone may only share its name, so both stay."""
    path, settings = f"{IMPORTED}{folder}{file.name}", haul.mind.settings.documents
    if not haul.can_hold(file, path) or (content := file.read(haul.report)) is None:
        return
    identity = (path, digest := hashlib.sha256(content).hexdigest())
    try:
        check_size(len(content), settings)
        if not haul.has_seen(*identity) and not extract(path, content, settings).entries:
            raise Unreadable("it holds no text")
    except Unreadable as why:
        haul.report.skip(file.name, str(why).rstrip("."))
        return
    if not haul.is_new(*identity):
        return
    if haul.holds(path) and not folder:
        stem, _, suffix = path.rpartition(".")
        path = f"{stem}-{digest[:6]}.{suffix}"
    haul.report.added["updated document" if haul.holds(path) else "document"] += 1
    haul.put(path, content)
