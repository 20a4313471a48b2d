"""Upkeep: the few commands that our messages advise, each behind a button."""

import subprocess
import sys

from nightdesk.agenda.presence import NO_SCHEDULER
from nightdesk.web.api_request import ApiRequest, Json

_TASKS = {
    "check": ["doctor"],
    "index": ["index"],
    "model": ["models", "--fetch"],
    "reread": ["garden", "--again"],
    "dream": ["dream"],
    "service": ["service", "install"],
}


def run(request: ApiRequest) -> Json:
    """In a process of its own, like a job, so that what it loads does not stay in the server."""
    task = _TASKS[request.choice("task", [*_TASKS])]
    command = [sys.executable, "-P", "-m", "nightdesk", "--home", str(request.mind.root), *task]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    said = (done.stdout.strip() or done.stderr.strip()).replace(NO_SCHEDULER, "This page runs them while it is open.")
    return {"ok": not done.returncode, "lines": said.splitlines()}
