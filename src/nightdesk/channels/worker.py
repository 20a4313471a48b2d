"""The child process that answers messages or prepares notices. What it loads is given back when it exits."""

import select
import sys
import time
from pathlib import Path

from nightdesk.channels.mail import Mail
from nightdesk.channels.notices import post_notices
from nightdesk.channels.tokens import token_of
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.store.files import stamp
from nightdesk.store.layout import FORGOTTEN, SETTINGS
from nightdesk.store.mind import Mind

_GLANCE_SECONDS = 0.1


def _post_notices(desk: Desk) -> None:
    with desk.mind.lock("channel-notices"):
        for channel in desk.mind.settings.channels.paired:
            if token_of(desk.mind, channel):
                post_notices(desk, channel)


def _answer_until_idle(desk: Desk) -> None:
    """Also ends with the daemon, and after a forget or a change of settings, so that nothing stale is used."""
    from nightdesk.channels.answering import answer_next

    mind, mail = desk.mind, Mail(desk.mind)

    def stamps() -> list[object]:
        return [stamp(mind.root / name) for name in (SETTINGS, FORGOTTEN)]

    opened_with, idle_at, worked_at = stamps(), None, time.monotonic()
    while not select.select([sys.stdin], [], [], _GLANCE_SECONDS)[0] and stamps() == opened_with:
        if (version := mail.version()) != idle_at and answer_next(desk):
            worked_at = time.monotonic()
        elif time.monotonic() - worked_at > 60 * mind.settings.rhythm.unload_after_minutes:
            return
        else:
            idle_at = version


def work(home: str, lane: str) -> None:
    desk = Desk(Mind(Path(home)))
    try:
        (_post_notices if lane == "notices" else _answer_until_idle)(desk)
    finally:
        desk.close()


if __name__ == "__main__":
    try:
        work(*sys.argv[1:])
    except NightdeskError as error:
        sys.exit(str(error))
