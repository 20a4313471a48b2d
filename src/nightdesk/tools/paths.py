"""Keeps a tool inside its folder, and gives a long text a part at a time."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nightdesk.errors import NightdeskError
from nightdesk.store import layout
from nightdesk.store.encoding import NotText, decode

READ_CHARACTERS = 8000


def inside(folder: Path, name: str) -> Path:
    """The path under `folder`, with links and `..` resolved. Hidden files are out of reach."""
    try:
        path = (folder / name).resolve()
    except (ValueError, RuntimeError, OSError):
        raise NightdeskError(f"{name!r} is not a usable path.") from None
    if not path.is_relative_to(folder) or any(part.startswith(".") for part in path.relative_to(folder).parts):
        raise NightdeskError(f"{name!r} is outside {folder.name}/, or hidden. Use a plain relative path.")
    return path


def text_of(path: Path) -> str:
    if not path.is_file():
        raise NightdeskError(f"There is no file {path.name!r}.")
    if path.stat().st_size > layout.MAX_FILE_BYTES:
        raise NightdeskError(f"{path.name} is over {layout.MAX_FILE_BYTES // 2**20} MB.")
    try:
        return decode(path.read_bytes())
    except NotText:
        raise NightdeskError(f"{path.name} is not a text file.") from None


def in_workspace(root: Path, name: str) -> tuple[Path, str]:
    """The file, and its path from the mind's folder."""
    path = inside(root / "workspace", re.sub(r"^(?:\./)?workspace(?:/|$)", "", name))
    return path, path.relative_to(root).as_posix()


def start_of(arguments: Mapping[str, Any]) -> int:
    return int(given) if (given := str(arguments.get("start", ""))[:12]).isdecimal() else 0


def page_of(text: str, arguments: Mapping[str, Any]) -> str:
    """The notice comes first, since a small model may not be given the page's end."""
    start = start_of(arguments)
    stop = start + READ_CHARACTERS
    notice = f"[Characters {start} to {stop} of {len(text)}. Read on with `start`.]\n" if len(text) > stop else ""
    return notice + text[start:stop]
