"""Which files are the mind's notes. Search, export, sleep, forget and sync all go by this."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nightdesk.store.layout import FOLDERS, OUR_PATHS

_MARKDOWN = (".md", ".markdown")
_LINKS_FOLLOWED_IN = ("memory/", "dreams/")
# As Syncthing, Dropbox, Nextcloud, ownCloud and Seafile name them.
_CONFLICT_COPY = re.compile(r"\.sync-conflict-\d|\([^()]*conflict[^()]*\)|_conflict-\d", re.I)


def is_note(path: str) -> bool:
    """Markdown in the mind's own places, unless it is hidden."""
    return path.partition("/")[0] in OUR_PATHS and "/." not in f"/{path}" and path.lower().endswith(_MARKDOWN)


def is_followed(link: str) -> bool:
    """Whether the notes behind a linked folder count. One in the workspace may lead to a whole disk."""
    return "/" not in link or (link.startswith(_LINKS_FOLLOWED_IN) and "/." not in link)


def is_conflict_copy(path: str) -> bool:
    return bool(_CONFLICT_COPY.search(path.rpartition("/")[2]))


def note_paths(root: Path, *folders: str) -> list[str]:
    """Sorted. With no folder named, those of the whole mind."""
    top = [] if folders else [name for name in OUR_PATHS if is_note(name) and (root / name).is_file()]
    return sorted([*top, *(path for folder in folders or FOLDERS for path, _ in notes_under(root, folder))])


def notes_under(root: Path, folder: str, above: tuple[object, ...] = ()) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each note's path, and its entry in the folder, which is of use only until the next is asked for."""
    place = f"{root}/{folder}"
    with suppress(OSError):
        status = os.stat(place)
        if (identity := (status.st_dev, status.st_ino)) in above and status.st_ino:  # a link that leads back up
            return
        # Through a descriptor, the system need not resolve the whole path for each file.
        handle = os.open(place, os.O_RDONLY | os.O_DIRECTORY) if os.scandir in os.supports_fd else None
        try:
            with os.scandir(place if handle is None else handle) as items:
                for item in items:
                    name = item.name
                    try:
                        if name[0] == ".":
                            continue
                        if not item.is_dir():
                            if name.lower().endswith(_MARKDOWN) and item.is_file():
                                yield f"{folder}/{name}", item
                        elif not item.is_symlink() or is_followed(f"{folder}/{name}"):
                            yield from notes_under(root, f"{folder}/{name}", (*above, identity))
                    except OSError:
                        continue
        finally:
            if handle is not None:
                os.close(handle)
