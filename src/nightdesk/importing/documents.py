"""Brings in documents. Each is copied as it is to workspace/imported/, where the index reads it."""

import hashlib

from nightdesk.importing.pending_import import PendingImport
from nightdesk.importing.source import SourceFile
from nightdesk.sources.formats import MARKDOWN, Unreadable, has_suffix
from nightdesk.sources.places import IMPORTED
from nightdesk.sources.reader import check_size, extract


def is_document(name: str) -> bool:
    return has_suffix(name) and not has_suffix(name, MARKDOWN) and not name.rpartition("/")[2].startswith("~$")


def import_document(pending: PendingImport, file: SourceFile, folder: str) -> None:
    """A changed document replaces its earlier copy. One that came alone may only share its name, so both stay."""
    path, settings = f"{IMPORTED}{folder}{file.name}", pending.mind.settings.documents
    if not pending.can_hold(file, path) or (content := file.read(pending.report)) is None:
        return
    identity = (path, digest := hashlib.sha256(content).hexdigest())
    try:
        check_size(len(content), settings)
        if not pending.has_seen(*identity) and not extract(path, content, settings).entries:
            raise Unreadable("it holds no text")
    except Unreadable as why:
        pending.report.skip(file.name, str(why).rstrip("."))
        return
    if not pending.add_if_new(*identity):
        return
    if pending.holds(path) and not folder:
        stem, _, suffix = path.rpartition(".")
        path = f"{stem}-{digest[:6]}.{suffix}"
    pending.report.added["updated document" if pending.holds(path) else "document"] += 1
    pending.put(path, content)
