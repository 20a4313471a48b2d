"""Reads `privacy.paths`, whose places may be written from the mind's folder, from the home folder or from the root."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path, PurePosixPath


def is_named(root: Path, patterns: Sequence[str], path: str) -> bool:
    """Whether a pattern names this file or a folder above it, directly or through a link."""
    if not patterns:
        return False
    names = set(_names(path))
    for whole in (os.path.join(root, path), os.path.realpath(root / path)):
        file = _plain(whole)
        names.update(str(place) for place in (file, *file.parents))
    return any(
        name == spelling or fnmatchcase(name, spelling)
        for spelling in _spellings(root, tuple(patterns))
        for name in names
    )


def _plain(path: str) -> PurePosixPath:
    return PurePosixPath(path.casefold().replace("\\", "/"))


def _names(path: str) -> Iterator[str]:
    file = _plain(path)
    for place in (file, *file.parents[:-1]):
        # A file in a listed folder may be named from any folder above it.
        for first in range(1, len(place.parts)) if file.is_absolute() else (0, -1):
            yield "/".join(place.parts[first:])


@lru_cache(8)
def _spellings(root: Path, patterns: tuple[str, ...]) -> frozenset[str]:
    spellings = set()
    for pattern in patterns:
        given = os.path.expandvars(os.path.expanduser(pattern.strip())).replace("\\", "/")
        spellings.add(str(_plain(given.strip("/"))))
        spellings.update(str(_plain(resolve(root / given))) for resolve in (os.path.abspath, os.path.realpath))
    return frozenset(spellings)
