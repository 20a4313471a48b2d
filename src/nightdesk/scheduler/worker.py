"""The child process that runs slow jobs or sends notifications. Whatever it loads is given back to the system when it exits."""

import os
import sys
from pathlib import Path

from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.notices import warn
from nightdesk.scheduler import delivery
from nightdesk.scheduler.tick import quick_part, slow_part
from nightdesk.store.mind import Mind

_NICENESS = 15


def work(home: str, lane: str) -> None:
    desk = Desk(Mind(Path(home)))
    try:
        if lane == "mail":
            delivery.send_out(desk)
            return
        if hasattr(os, "nice"):
            os.nice(_NICENESS)  # the owner's turn gets the cores first
        for ran in slow_part(desk, quick_part(desk)):
            warn(f"{ran.job}: {ran.outcome}")
    finally:
        desk.close()


if __name__ == "__main__":
    try:
        work(*sys.argv[1:])
    except NightdeskError as error:
        sys.exit(str(error))
