"""Finishes, entry by entry, a `git pull` that the owner ran by hand and that stopped at a conflict."""

import os
import re
from contextlib import suppress

from nightdesk.errors import NightdeskError
from nightdesk.forget.tombstones import after_merge
from nightdesk.store.encoding import NotText, decode, encode_like
from nightdesk.store.files import read_bytes, write_atomically
from nightdesk.store.layout import MEMORY, SCRATCHPAD
from nightdesk.store.mind import Mind
from nightdesk.sync.file_merge import FileMerge, Files, Versions, holds_entries
from nightdesk.sync.forgotten_entries import Tombstones

_HUNK = re.compile(r"^<{7} .*\n((?:.*\n)*?)(?:\|{7}.*\n(?:.*\n)*?)?={7}\n((?:.*\n)*?)>{7} .*\n?", re.M)
_MARKER = re.compile(r"^[<>|]{7} .*\n?", re.M)
_LOG = re.compile(r"memory/\d{4}-\d\d-\d\d\.md")


def finish_manual_pull(mind: Mind) -> None:
    """Expects the write lock."""
    git, command = mind.git, mind.git.unfinished()
    if command is None:
        return
    way_out = f"Run `git {command} --abort` there (what the assistant wrote meanwhile is kept), then `nightdesk sync`."
    if command != "merge":
        raise NightdeskError(f"A git {command} is unfinished in {mind.root}. {way_out}")
    if not (git.folder / "MERGE_HEAD").exists():
        raise NightdeskError(
            f"git has conflicts in {mind.root}. Resolve those that `git status` lists, then sync again."
        )
    ours, theirs = Tombstones.at(git, "HEAD"), Tombstones.at(git, "MERGE_HEAD")
    if ours.purges != theirs.purges:
        raise NightdeskError(f"The unfinished merge in {mind.root} would bring purged history back. {way_out}")
    parted = git.call("merge-base", "HEAD", "MERGE_HEAD").stdout.decode().strip()
    before = Tombstones.at(git, parted).refs if parted else set()
    merge = FileMerge(mind, after_merge(before, ours.refs, theirs.refs))
    files: Files = {}
    for path in git.run("diff", "--name-only", "-z", "--diff-filter=U").split("\0")[:-1]:
        base, mine, other = (git.show(f":{stage}", path) for stage in (1, 2, 3))
        present = read_bytes(mind.root / path)
        if sides := _sides(present):
            mine, other = sides
        elif present not in (mine, other) or (mine and other and present and b"\0" not in present):
            files[path] = present  # the owner has resolved it
            continue
        files |= merge.merge(path, Versions(base, mine, other))
    for path, content in files.items():
        if content is None:
            (mind.root / path).unlink(missing_ok=True)
        else:
            content = merge.with_new_ids(content) if holds_entries(path) else content
            write_atomically(mind.root / path, content, mind.state_dir / "tmp")
    git.run("update-index", "--add", "--remove", "-z", "--stdin", input=b"".join(os.fsencode(p) + b"\0" for p in files))
    git.run("commit", "-q", "-m", "Finish the merge that a manual pull began")
    mind.release_held()


def clear_committed_markers(mind: Mind) -> None:
    """Conflict markers that were committed as they stood. Other notes may quote such markers, so those are left."""
    listing = mind.git.call("grep", "-lz", "-e", "^[<>]\\{7\\} ", "--", MEMORY, SCRATCHPAD, "memory").stdout.decode(
        errors="replace"
    )
    with mind.change("Merge what git had left between conflict markers") as change:
        for path in listing.split("\0"):
            has_markers = path == SCRATCHPAD or (
                (path == MEMORY or _LOG.fullmatch(path)) and mind.document(path).problems
            )
            if has_markers and (sides := _sides(read_bytes(mind.root / path))):
                for name, content in FileMerge(mind, ()).merge(path, Versions(None, *sides)).items():
                    change.write(name, content or b"")


def _sides(content: bytes | None) -> tuple[bytes, bytes] | None:
    """The file as each side would have it, with whatever has been written around the markers since."""
    with suppress(NotText):
        if content and _MARKER.search(text := decode(content)):
            return encode_like(content, _side(text, 1)), encode_like(content, _side(text, 2))
    return None


def _side(text: str, group: int) -> str:
    text = _HUNK.sub(lambda hunk: hunk[group], text)
    # Rebuilding a section of the scratchpad can leave half of a set of markers.
    return re.sub(r"(?m)^={7}\n", "", _MARKER.sub("", text)) if _MARKER.search(text) else text
