"""Reads past versions of entries from git, so that what the owner deleted or undid is not added again."""

from nightdesk.store.documents import Entry, parse
from nightdesk.store.mind import Mind

_DIFF = ("log", "--format=", "--patch", "--unified=0", "--text", "--no-ext-diff", "--no-textconv", "--no-renames")


def ever_written(mind: Mind, path: str) -> list[Entry]:
    """Every version of every entry that a commit added to this file or folder."""
    patch = mind.git.call(*_DIFF, "--", path).stdout
    # Without its zero bytes, the Latin text of a UTF-16 file can still be compared.
    rows = patch.replace(b"\0", b"").decode(errors="replace").splitlines()
    added = [row[1:] if row.startswith("+") and not row.startswith("+++ ") else "" for row in rows]
    return list(parse(path, "\n" + "\n".join(added)).entries)
