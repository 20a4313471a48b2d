"""The two long-lived homes of the scheduler: the daemon, and an open chat or page when no daemon runs."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from nightdesk.agenda.presence import DAEMON_LOCK, daemon_is_running
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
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
    from nightdesk.scheduler.scheduler import Scheduler

    scheduler = Scheduler(desk)
    scheduler.start()
    try:
        yield
    finally:
        scheduler.stop(end_children=True)


@contextmanager
def standing_in(desk: Desk) -> Iterator[None]:
    """Runs the jobs whenever no daemon does. A job that is under way at the end is left to finish."""
    from nightdesk.scheduler.scheduler import Scheduler

    scheduler = Scheduler(Desk(desk.mind), on_duty=lambda: not daemon_is_running(desk.mind), quiet=True)
    scheduler.start()
    try:
        yield
    finally:
        scheduler.stop(end_children=False)


@contextmanager
def accompany(desk: Desk, on_message: Callable[[str], None]) -> Iterator[None]:
    """Hands each delivery to `on_message`, from another thread, beginning with those that were waiting."""
    closed = threading.Event()
    companion = threading.Thread(target=_keep_company, args=(Desk(desk.mind), on_message, closed), daemon=True)
    companion.start()
    try:
        yield
    finally:
        closed.set()
        companion.join(timeout=5)


def _keep_company(desk: Desk, on_message: Callable[[str], None], closed: threading.Event) -> None:
    show_unread(desk, on_message)
    seen: object = None
    with standing_in(desk):
        while not closed.wait(_INBOX_POLL_SECONDS):
            # Looked at again each minute, for what quiet hours held back.
            if seen != (present := (desk.inbox.version(), desk.mind.clock.now().minute)):
                seen = present
                with suppress(NightdeskError, OSError):
                    show_unread(desk, on_message, everything=False)


def show_unread(desk: Desk, on_message: Callable[[str], None], everything: bool = True) -> None:
    """Without `everything`, quiet hours hold back all but reminders."""
    with desk.mind.lock("showing"):  # of two open chats, one shows it
        shown = [message for message in desk.inbox.unread() if everything or may_disturb(desk.mind, message)]
        for message in shown:
            on_message(str(message))
        desk.inbox.mark_read(shown)
