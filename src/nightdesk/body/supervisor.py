"""Watches over a task: enforces the time limit, stops when the owner moves the mouse, and asks about alarming screens."""

import time
from collections.abc import Callable
from typing import TypeVar

from nightdesk.agenda.approvals import Action, Approvals, Asker
from nightdesk.body.body import Body
from nightdesk.body.eyes.sight import Sight
from nightdesk.body.risks import alarm
from nightdesk.body.step_errors import TaskHalted
from nightdesk.privacy.labels import Labelled
from nightdesk.store.settings.desktop import DesktopSettings

Found = TypeVar("Found")

POLL_SECONDS = 0.1


class Supervisor:
    def __init__(
        self, body: Body, settings: DesktopSettings, task: Labelled, approvals: Approvals, asker: Asker | None
    ) -> None:
        self.body, self.task = body, task
        self._settings, self._approvals, self._asker = settings, approvals, asker
        self._deadline = time.monotonic() + settings.max_seconds
        self.provoked: str | None = None  # the program that was last clicked, which may answer with a dialog
        self.sight = body.eyes.look()

    @property
    def patience(self) -> float:
        return self._settings.patience

    @property
    def owner_is_here(self) -> bool:
        return self._asker is not None

    def check(self) -> None:
        self.body.hands.check()
        if time.monotonic() > self._deadline:
            raise TaskHalted(f"the limit of {self._settings.max_seconds:g} seconds (desktop.max_seconds) was reached")

    def look(self) -> Sight:
        self.check()
        before, self.sight = self.sight, self.body.eyes.look()
        if reason := alarm(before, self.sight, self.provoked):
            self.pause(reason)
            return self.look()
        return self.sight

    def until(self, find: Callable[[Sight], Found], seconds: float | None = None) -> Found:
        """Looks until `find` gives something or patience runs out, and returns what it last gave."""
        deadline = time.monotonic() + (self.patience if seconds is None else seconds)
        while True:
            last_chance = time.monotonic() > deadline  # Judged before looking, since a first look is slow.
            if (found := find(self.look())) or last_chance:
                return found
            time.sleep(POLL_SECONDS)

    def pause(self, reason: str) -> None:
        """An alarm. Nothing is touched unless the owner, now, says to go on."""
        if not self.ask("go on", f"I have paused. {reason}"):
            raise TaskHalted(f"I paused and touched nothing more. {reason.rstrip('.')}")

    def ask(self, kind: str, detail: str) -> bool:
        """A question about this very moment, which no earlier answer can settle."""
        asker = self._asker
        return asker is not None and self._yielding(
            lambda: asker(Action(kind, detail, self.task.sources, repeatable=False)) != "no"
        )

    def approve(self, kind: str, detail: str, sources: tuple[str, ...], repeatable: bool) -> bool:
        action = Action(kind, detail, (*self.task.sources, *sources), repeatable)
        return self._yielding(lambda: self._approvals.allow(action, self._asker))

    def _yielding(self, question: Callable[[], bool]) -> bool:
        """To answer, the owner takes the mouse and the focus, and as long as they like."""
        windows, asked = self.body.windows, time.monotonic()
        window = windows.focused()
        agreed = question()
        if agreed and window and window.id != windows.own:
            windows.bring_back(window, self.patience)
        self._deadline += time.monotonic() - asked
        self.body.hands.take_over()
        return agreed
