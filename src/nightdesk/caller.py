"""The folder and environment of whoever gave the command. In the daemon's worker they are not the process's own."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_remote: ContextVar[tuple[Path, Mapping[str, str]] | None] = ContextVar("caller", default=None)


def caller_folder() -> Path:
    return remote[0] if (remote := _remote.get()) else Path.cwd()


def caller_environment() -> Mapping[str, str]:
    return remote[1] if (remote := _remote.get()) else os.environ


@contextmanager
def called_from(folder: Path, environment: Mapping[str, str]) -> Iterator[None]:
    """Holds for this thread only."""
    token = _remote.set((folder, environment))
    try:
        yield
    finally:
        _remote.reset(token)
