"""Finds a command's target on screen, asks the owner's approval where needed, and checks the screen again before acting."""

from collections.abc import Callable, Sequence

from nightdesk.body.commands import Command, quoted
from nightdesk.body.eyes.locator import ScreenTarget, locate, whereabouts
from nightdesk.body.eyes.sight import Sight
from nightdesk.body.risks import is_about_money, risk, surroundings
from nightdesk.body.step_errors import StepFailed, TaskHalted
from nightdesk.body.supervisor import Supervisor
from nightdesk.body.task_memories import TaskMemories
from nightdesk.privacy.secrets import mask

MOST_TWINS = 5
LONGEST_CONTEXT = 300
RECHECK_SECONDS = 3.0  # Long enough for a caret to blink and a window to repaint.


class Aim:
    def __init__(
        self, supervisor: Supervisor, memories: TaskMemories, find_icon: Callable[[str], ScreenTarget | None]
    ) -> None:
        self._supervisor, self._memories, self._find_icon = supervisor, memories, find_icon

    def take(self, command: Command, decided_on: Sight | None, written: Sequence[str], icon: str) -> list[ScreenTarget]:
        """The command's targets, once it is safe to act.

        `decided_on` is what the model saw. A replay has no model, and knows an `icon` by its fingerprint.
        `written` is the text typed so far, which is what a click or a key would send.
        """
        if warning := self._memories.warning(command):
            self._supervisor.pause(f"I was about to {command}, but I remember: {warning}")
        self._supervisor.look()
        names = [(command.target, icon), (command.text if command.verb == "drag" else "", "")]
        targets = [self._find(name, fingerprint, decided_on is not None) for name, fingerprint in names if name]
        sight = self._supervisor.sight
        if decided_on and _front(sight, command) - _front(decided_on, command):
            raise StepFailed("another window has come to the front; look again")
        if command.types_blindly and self._supervisor.body.windows.keys_would_go_astray():
            raise StepFailed("no window of the task has the keyboard; click in one first")
        if reason := self.reason_to_ask(command, targets):
            self._get_leave(command, targets, reason, written)
        return targets

    def reason_to_ask(self, command: Command, targets: list[ScreenTarget]) -> str | None:
        if command.verb == "open" and command.text in self._supervisor.task.text.split():
            return None
        if reason := risk(command, targets, self._supervisor.sight):
            return reason
        if command.verb == "write" and self._memories.disclosed_by(command.text):
            return "The text comes from a memory that your task did not call up."
        return None

    def _find(self, name: str, fingerprint: str, with_model: bool) -> ScreenTarget:
        def places(sight: Sight) -> list[ScreenTarget]:
            if fingerprint:
                return [ScreenTarget(box, "") for box in sight.possible_icons if sight.fingerprint(box) == fingerprint]
            return locate(sight, name)

        sight = self._supervisor.sight
        target = self._find_icon(name) if with_model and not places(sight) else None
        if target is None:
            if not (found := self._supervisor.until(places)):
                raise StepFailed(f'"{name}" is not on the screen')
            if len(found) == 1:
                return found[0]
            sight = self._supervisor.sight
            target = self._choose(name, found, sight)
        self._check_again([target], sight)
        return target

    def _choose(self, name: str, twins: list[ScreenTarget], sight: Sight) -> ScreenTarget:
        places = [whereabouts(sight, twin) for twin in twins[:MOST_TWINS]]
        if self._supervisor.owner_is_here and len(twins) <= MOST_TWINS:
            for number, (twin, place) in enumerate(zip(twins, places, strict=True), start=1):
                if self._supervisor.ask(
                    "use this one", f'"{name}" is there {len(twins)} times. Number {number}: {place}'
                ):
                    return twin
            raise TaskHalted(f'you chose none of the places that say "{name}"')
        raise StepFailed(f"it is there {len(twins)} times; say which: {'; '.join(places)}")

    def _get_leave(self, command: Command, targets: list[ScreenTarget], reason: str, written: Sequence[str]) -> None:
        sight = self._supervisor.sight
        window = sight.window_at(targets[-1].box.centre) if targets else sight.focused
        lines = [str(command), reason, f"Task: {self._supervisor.task.text}"]
        lines += [f"Written before: {quoted(text)}" for text in written]
        if window and command.verb != "open":
            lines.append(f"Window: {window.title or window.program}")
        if targets:
            lines.append(f"On screen: {' | '.join(surroundings(targets[-1], sight))[:LONGEST_CONTEXT]}")
        detail = mask("\n".join(lines), seen_in=self._supervisor.task.text)
        repeatable = not is_about_money(detail)  # No payment is approved in advance.
        if not self._supervisor.approve("do this on the desktop", detail, tuple(self._memories.refs), repeatable):
            raise TaskHalted(f"{command} was not approved")
        self._check_again(targets, sight)
        focused = self._supervisor.sight.focused
        if command.types_blindly and window and (focused and focused.id) != window.id:
            raise StepFailed("another window took the keyboard while the owner was being asked")

    def _check_again(self, targets: list[ScreenTarget], then: Sight) -> None:
        """Time has passed. The same thing must be in the same place, among the same words."""

        def unchanged(now: Sight) -> bool:
            return all(_meaning(target, now) == _meaning(target, then) for target in targets)

        if not self._supervisor.until(unchanged, max(RECHECK_SECONDS, self._supervisor.patience)):
            raise StepFailed("the target changed before it could be used, so it was left alone")


def _front(sight: Sight, command: Command) -> set[int]:
    """The windows that would make a decision stale by being new."""
    return {window.id for window in sight.windows if window.dialog or (window.focused and command.types_blindly)}


def _meaning(target: ScreenTarget, sight: Sight) -> object:
    window = sight.window_at(target.box.centre)
    there = [phrase.text for phrase in sight.phrases if phrase.box.holds(target.box.centre)]
    looks = None if target.label else sight.fingerprint(target.box)
    return window and window.id, there, looks, sorted(surroundings(target, sight))
