"""Which files a forget looks at, and which other git repositories hold some of them."""

import os
from collections.abc import Iterator
from pathlib import Path

from nightdesk.forget.redact import is_markdown, shipped
from nightdesk.store import layout
from nightdesk.store.files import read_bytes
from nightdesk.store.mind import Mind
from nightdesk.store.notes import is_followed

_NOT_NOTES = (".git", layout.STATE, ".venv", "node_modules", "__pycache__")


def files(mind: Mind) -> list[str]:
    """A link is followed only where search follows it. A file with two names is given once, by its own if it has one."""

    def is_ours(path: str) -> bool:
        return os.path.isfile(mind.root / path) and (is_markdown(path) or not (mind.root / path).is_symlink())

    def is_unchanged(path: str) -> bool:
        return path in shipped() and shipped()[path] == read_bytes(mind.root / path)

    found = {f"{folder}{name}": f"{real}/{name}" for folder, real, names in _folders(mind) for name in names}
    by_file: dict[str, str] = {}
    for path in sorted(filter(is_ours, found), key=lambda path: os.path.islink(found[path])):
        by_file.setdefault(os.path.realpath(found[path]) if os.path.islink(found[path]) else found[path], path)
    return sorted(path for path in by_file.values() if not is_unchanged(path))


def other_repositories(mind: Mind) -> dict[Path, str]:
    """The git folder and name of each submodule, even one that was removed, and of what a linked folder lies in."""
    found = {}
    for head in (mind.git.folder / "modules").glob("**/HEAD"):
        if (head.parent / "objects").is_dir():
            found[head.parent.resolve()] = os.path.relpath(head.parent, mind.root)
    for folder, real, _ in _folders(mind):
        is_link = (mind.root / folder).is_symlink()
        places = [Path(real), *(Path(real).parents if is_link else ())]
        if place := next((place for place in places if os.path.exists(place / ".git")), None):
            named = mind.git.call("rev-parse", "--resolve-git-dir", str(place / ".git")).stdout.strip()
            if named and place != mind.root:
                found[Path(os.fsdecode(named)).resolve()] = folder.rstrip("/")
    return found


def _folders(mind: Mind) -> Iterator[tuple[str, str, list[str]]]:
    """Each folder's path with a closing slash, where it really is, and the names of its files. Linked ones come last."""
    waiting, seen = [("", str(mind.root), False)], set[str]()
    while waiting:
        folder, real, only_notes = waiting.pop()
        if real in seen:
            continue
        seen.add(real)
        _, children, names = next(os.walk(real), ("", [], []))
        for child in sorted(children):
            path, place = f"{folder}{child}/", os.path.join(real, child)
            if child in _NOT_NOTES or (only_notes and child[0] == "."):
                continue
            if not os.path.islink(place):
                waiting.append((path, place, only_notes))
            elif is_followed(path.rstrip("/")):
                waiting.insert(0, (path, os.path.realpath(place), bool(folder)))
        notes = (name for name in names if is_markdown(name) and name[0] != ".")
        yield folder, real, list(notes) if only_notes else [name for name in names if name != ".git"]
