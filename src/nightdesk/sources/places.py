"""Where documents are: in workspace/, and in the folders that the owner lists. Those have absolute paths."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nightdesk.sources.formats import MARKDOWN, TEXT, has_suffix
from nightdesk.store.mind import Mind

WORKSPACE = "workspace/"
ATTACHED = "workspace/attached/"
IMPORTED = "workspace/imported/"
_CLUTTER = ("node_modules", "__pycache__", "site-packages")


def listed_folders(mind: Mind) -> list[Path]:
    given = mind.settings.documents.folders
    return [Path(os.path.abspath(mind.root / os.path.expanduser(folder))) for folder in given]


def is_source(path: str) -> bool:
    """As against the mind's own markdown."""
    return path.startswith(WORKSPACE) or os.path.isabs(path)


def is_from_outside(path: str) -> bool:
    """Only markdown and plain text in the workspace are taken to be written by the owner or the assistant."""
    written_here = path.startswith(WORKSPACE) and not path.startswith((ATTACHED, IMPORTED))
    return not (written_here and has_suffix(path, (*MARKDOWN, *TEXT)))


def source_files(mind: Mind) -> Iterator[tuple[str, os.stat_result]]:
    """Hidden files and links are left out, and so is a mind that lies inside a listed folder."""
    for path, status in _walk(f"{mind.root}/workspace", "workspace", ""):
        # Imported markdown is in memory/. What is here describes another assistant.
        if not (path.startswith(IMPORTED) and has_suffix(path, MARKDOWN)):
            yield path, status
    for folder in listed_folders(mind):
        if not (real := Path(os.path.realpath(folder))).is_relative_to(mind.root):
            yield from _walk(str(real), folder.as_posix().rstrip("/"), str(mind.root))


def _walk(folder: str, shown: str, left_out: str) -> Iterator[tuple[str, os.stat_result]]:
    with suppress(OSError), os.scandir(folder) as items:
        for item in items:
            if item.name.startswith((".", "~$")) or item.name in _CLUTTER or item.path == left_out:
                continue
            with suppress(OSError):
                if item.is_dir(follow_symlinks=False):
                    yield from _walk(item.path, f"{shown}/{item.name}", left_out)
                elif has_suffix(item.name) and item.is_file(follow_symlinks=False):
                    yield f"{shown}/{item.name}", item.stat()


def folder_problems(mind: Mind) -> list[str]:
    advice = "is not a folder that can be read. Mend or remove it under documents.folders in nightdesk.yaml."
    unusable = (f for f in listed_folders(mind) if not (os.path.isdir(f) and os.access(f, os.R_OK | os.X_OK)))
    return [f"{folder} {advice}" for folder in unusable]
