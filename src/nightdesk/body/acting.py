"""Carries out one command whose targets are known, and waits for the screen to answer."""

import subprocess
import sys
import threading

from nightdesk.body.commands import CLICKS, Command
from nightdesk.body.eyes.locator import ScreenTarget, field_for
from nightdesk.body.hands.keys import chord
from nightdesk.body.step_errors import StepFailed
from nightdesk.body.supervisor import Supervisor

REACTION_SECONDS = 1.5
NOTCHES = 5


def act(supervisor: Supervisor, command: Command, targets: list[ScreenTarget]) -> bool:
    """Whether the screen changed."""
    hands, eyes, sight = supervisor.body.hands, supervisor.body.eyes, supervisor.sight
    windows = supervisor.body.windows
    points = [target.box.centre for target in targets]
    window = sight.window_at(points[0]) if points else sight.focused
    presses = command.verb in (*CLICKS, "key", "drag") or "\n" in command.text
    supervisor.provoked = window.program if window and presses else None
    if command.verb == "write" and targets:
        _enter_field(supervisor, targets[0])
    before, wait = eyes.glance()[0], REACTION_SECONDS

    def until_shown() -> None:
        nonlocal before
        windows.let_catch_up(supervisor.patience)
        eyes.settle(before, supervisor.patience, supervisor.check)
        before = eyes.glance()[0]

    match command.verb:
        case "click" | "double_click":
            hands.click(points[0], times=1 if command.verb == "click" else 2)
        case "right_click":
            hands.click(points[0], button="right")
        case "hover":
            hands.move(points[0])
        case "drag":
            hands.drag(points[0], points[1])
        case "key":
            hands.press(chord(command.text))
        case "scroll":
            way, _, amount = command.text.lower().partition(" ")
            if points or (window and not window.box.holds(hands.pointer)):  # The wheel turns what is under the pointer.
                hands.move(points[0] if points or not window else window.box.within(sight.whole).centre)
            hands.scroll(int(amount or NOTCHES) * (1 if way == "up" else -1))
        case "write":
            hands.write(command.text, until_shown)
            windows.let_catch_up(supervisor.patience)
            wait = supervisor.patience
        case _:
            _open_page(command.text)
            wait = 3 * supervisor.patience
    return eyes.settle(before, wait, supervisor.check)


def _enter_field(supervisor: Supervisor, label: ScreenTarget) -> None:
    body, sight = supervisor.body, supervisor.sight
    field = field_for(sight, label)
    point = (field or label.box).centre
    # Three clicks select what a one-line field holds, so that writing replaces it. Longer text is never replaced.
    one_line = field is not None and field.height < 3.2 * max(label.box.height, 12)
    before = body.eyes.glance()[0]
    body.hands.click(point, times=3 if one_line and not (field and field.holds(label.box.centre)) else 1)
    if (window := sight.window_at(point)) and not body.windows.has_focus(window, supervisor.patience):
        raise StepFailed("its window did not take the keyboard")
    body.eyes.settle(before, REACTION_SECONDS if field else 0.2, supervisor.check)


def _open_page(address: str) -> None:
    """In a process of its own, because some browsers do not return until they are closed."""
    quiet = subprocess.DEVNULL
    opener = subprocess.Popen(
        [sys.executable, "-I", "-m", "webbrowser", "-t", address],
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
    )
    threading.Thread(target=opener.wait, daemon=True).start()
