"""Keeps the scheduler running: in the daemon, or in an open chat or page while no daemon runs."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from nightdesk.agenda.inbox import Inbox
from nightdesk.agenda.presence import DAEMON_LOCK, daemon_is_running
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.notices import warn
from nightdesk.scheduler.delivery import may_disturb
from nightdesk.store.lock import Busy
from nightdesk.store.mind import Mind

_INBOX_POLL_SECONDS = 0.5
_LOCK_TRIES = 10


@contextmanager
def sole_daemon(mind: Mind) -> Iterator[None]:
    with ExitStack() as held:
        for _ in range(_LOCK_TRIES):  # a process that only asks whether a daemon runs holds the lock for a moment
            with suppress(Busy):
                held.enter_context(mind.lock(DAEMON_LOCK, wait=False))
                break
            time.sleep(0.05)
        else:
            raise NightdeskError(f"A daemon is already running for {mind.root}.")
        yield


@contextmanager
def as_daemon(desk: Desk) -> Iterator[None]:
    from nightdesk.scheduler.timer import Scheduler

    def is_in_place() -> bool:
        """A daemon that stayed would hold the moved mind's lock, and pass for one that runs its jobs."""
        if not (is_there := root.is_dir() and root.stat().st_ino == inode):
            warn(f"{root} was moved or deleted, so the daemon stops. Start it again for the mind's new place.")
            os.kill(os.getpid(), signal.SIGTERM)
        return is_there

    root, inode = desk.mind.root, desk.mind.root.stat().st_ino
    scheduler = Scheduler(desk, on_duty=is_in_place)
    scheduler.start()
    try:
        yield
    finally:
        scheduler.stop(end_children=True)


@contextmanager
def scheduling_without_daemon(mind: Mind) -> Iterator[None]:
    """Runs the jobs whenever no daemon does. A job that is under way at the end is left to finish."""
    from nightdesk.scheduler.timer import Scheduler

    scheduler = Scheduler(Desk(mind), on_duty=lambda: mind.root.is_dir() and not daemon_is_running(mind), quiet=True)
    scheduler.start()
    try:
        yield
    finally:
        scheduler.stop(end_children=False)


@contextmanager
def showing_deliveries(mind: Mind, on_message: Callable[[str], None]) -> Iterator[None]:
    """Hands each delivery to `on_message`, from another thread, beginning with those that were waiting. Also runs the jobs."""
    closed = threading.Event()
    watcher = threading.Thread(target=_watch_inbox, args=(mind, on_message, closed), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        closed.set()
        watcher.join(timeout=5)


def _watch_inbox(mind: Mind, on_message: Callable[[str], None], closed: threading.Event) -> None:
    inbox = Inbox(mind)
    show_unread(mind, on_message)
    seen: object = None
    with scheduling_without_daemon(mind):
        while not closed.wait(_INBOX_POLL_SECONDS):
            # Looked at again each minute, for what quiet hours held back.
            if seen != (present := (inbox.version(), mind.clock.now().minute)):
                seen = present
                with suppress(NightdeskError, OSError):
                    show_unread(mind, on_message, everything=False)


def show_unread(mind: Mind, on_message: Callable[[str], None], everything: bool = True) -> None:
    """Without `everything`, quiet hours hold back all but reminders."""
    inbox = Inbox(mind)
    with mind.lock("showing"):  # of two open chats, one shows it
        shown = [message for message in inbox.unread() if everything or may_disturb(mind, message)]
        for message in shown:
            on_message(str(message))
        inbox.mark_read(shown)
