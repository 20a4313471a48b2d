"""Waits for other processes that read the mind before a forget, and may still write something made from it."""

import time

from nightdesk.agenda.presence import DAEMON_LOCK
from nightdesk.notices import warn
from nightdesk.store.lock import Busy
from nightdesk.store.mind import Mind

# The daemon never lets go of its own, and `remote` may be held by the command that is waiting for us.
_NOT_WORK = (DAEMON_LOCK, "remote")
_TELL_AFTER_SECONDS = 3
_POLL_SECONDS = 0.1


def under_way(mind: Mind) -> list[str]:
    """The locks that others hold. Every job holds one while it runs, so a new kind of job is covered too."""
    names = (file.stem for file in sorted((mind.state_dir / "locks").glob("*.lock")))
    return [name for name in names if name not in _NOT_WORK and _is_held(mind, name)]


def wait_for(mind: Mind, locks: list[str]) -> bool:
    """False if some work outlasts the time that a model may take."""
    began, told = time.monotonic(), False
    while locks := [name for name in locks if _is_held(mind, name)]:
        waited = time.monotonic() - began
        if waited > mind.settings.models.timeout:
            warn("A job that may have read it is still running. Run `nightdesk forget` once that is done.")
            return False
        if waited > _TELL_AFTER_SECONDS and not told:
            warn("Erased. Waiting for a running job, to erase what that makes of it too.")
            told = True
        time.sleep(_POLL_SECONDS)
    return True


def _is_held(mind: Mind, name: str) -> bool:
    try:
        with mind.lock(name, wait=False):
            return False
    except Busy:
        return True
