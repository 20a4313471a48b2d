"""Keeps the paired channels open in the daemon. Whatever needs a model is left to a child process."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from nightdesk.agenda.channel_health import note_health
from nightdesk.agenda.inbox import Inbox
from nightdesk.channels.line import Line, cause_of
from nightdesk.channels.mail import Mail
from nightdesk.channels.notices import has_notices
from nightdesk.channels.protocol import module_of
from nightdesk.channels.tokens import token_of
from nightdesk.errors import NightdeskError
from nightdesk.store.mind import Mind

_GLANCE_SECONDS = 0.5
_SETTINGS_SECONDS = 2
_REOPEN_SECONDS = 30


@contextmanager
def running_channels(mind: Mind) -> Iterator[None]:
    closed = threading.Event()
    thread = threading.Thread(target=_Keeper(mind).run, args=(closed,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        closed.set()
        thread.join(timeout=30)


class _Child:
    """A worker that is started when there is work. One that keeps failing is started ever more slowly."""

    def __init__(self, mind: Mind, lane: str) -> None:
        self._mind, self._lane = mind, lane
        self._process: subprocess.Popen[bytes] | None = None
        self._failures, self._not_before = 0, 0.0

    def is_free(self) -> bool:
        if self._process and (status := self._process.poll()) is not None:
            self.stop()
            self._failures = self._failures + 1 if status else 0
            self._not_before = time.monotonic() + min(2**self._failures - 1, 120)
        return not self._process and time.monotonic() >= self._not_before

    def start(self) -> None:
        mind = self._mind
        simulated_time = {"NIGHTDESK_NOW": mind.clock.now().isoformat()} if os.environ.get("NIGHTDESK_NOW") else {}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "nightdesk.channels.worker", str(mind.root), self._lane],
            env=os.environ | simulated_time,
            stdin=subprocess.PIPE,  # it sees this close if we are killed, and takes no further message
            process_group=0,
        )

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with process:
                process.terminate()  # a message that is cut short is taken up again


class _Keeper:
    def __init__(self, mind: Mind) -> None:
        self._mind, self._mail, self._inbox = mind, Mail(mind), Inbox(mind)
        self._lines: dict[str, Line] = {}
        self._opened_with: dict[str, object] = {}
        self._tried_at: dict[str, float] = {}
        # Two lanes, so that a long turn holds up no reminder.
        self._answers, self._notices = _Child(mind, "answers"), _Child(mind, "notices")
        self._idle_at: object = None

    def run(self, closed: threading.Event) -> None:
        looked_at, pause = -float(_SETTINGS_SECONDS), 0.0
        while not closed.wait(pause):
            if time.monotonic() - looked_at >= _SETTINGS_SECONDS:
                looked_at = time.monotonic()
                with suppress(NightdeskError, OSError):  # the scheduler tells of a typo in the settings
                    self._follow_settings()
            with suppress(NightdeskError, OSError):
                self._hand_out_work()
            pause = _GLANCE_SECONDS if self._lines else _SETTINGS_SECONDS
        for line in self._lines.values():
            line.close()
        self._answers.stop()
        self._notices.stop()

    def _follow_settings(self) -> None:
        mind, settings = self._mind, self._mind.settings.channels
        wanted: dict[str, object] = {
            name: (replace(settings.sections[name], groups=()), token_of(mind, name)) for name in settings.paired
        }
        if wanted != self._opened_with:
            for name in [name for name in self._lines if wanted.get(name) != self._opened_with[name]]:
                self._lines.pop(name).close()
            self._mail.keep_only(wanted)
            self._opened_with, self._tried_at, self._idle_at = wanted, {}, None
        for name in wanted.keys() - self._lines.keys():
            if name not in self._tried_at or time.monotonic() - self._tried_at[name] > _REOPEN_SECONDS:
                self._tried_at[name] = time.monotonic()
                try:
                    self._lines[name] = Line(mind, name, module_of(name).open_channel(mind))
                except Exception as error:
                    note_health(mind, name, receiving=cause_of(error))

    def _hand_out_work(self) -> None:
        free = self._answers.is_free(), self._notices.is_free()
        # With the minute, for the brief and for what quiet hours held back.
        present = (free, self._mail.version(), self._inbox.version(), self._mind.clock.now().minute, len(self._lines))
        if not self._lines or present == self._idle_at:
            return
        self._idle_at = None
        for line in self._lines.values():
            line.wake()
        if free[0] and any(each.fetched for each in self._mail.received()):
            self._answers.start()
        elif free[1] and any(has_notices(self._mind, name) for name in self._lines):
            self._notices.start()
        else:
            self._idle_at = present
