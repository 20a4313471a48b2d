"""Moves the pointer and presses keys, and lets go the moment that the owner does either."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from nightdesk.body.display import Display
from nightdesk.body.geometry import Point
from nightdesk.body.step_errors import StepFailed, TaskHalted

TREMOR = 6  # A nudged desk moves the pointer this far.
DRAG_STEPS = 12
CLICK_SECONDS = 0.02  # Chromium counts two clicks in one millisecond as one.
CORNER = "the pointer is in a corner of the screen, which is the emergency stop"


class Hands:
    def __init__(self, display: Display, x11: Any) -> None:
        self._gui, self._placement = display.gui, display.placement
        self._typist = None
        if x11 is not None:
            from nightdesk.body.hands.x11_typing import X11Typist

            self._typist = X11Typist(x11)
        self.take_over()

    @property
    def pointer(self) -> Point:
        """In the screenshot's pixels."""
        return self._placement.to_picture(self._resting)

    def take_over(self) -> None:
        """The owner has had the mouse by right, to answer a question."""
        self._resting: Point = tuple(self._gui.position())

    def check(self) -> None:
        position = tuple(self._gui.position())
        if position in self._gui.FAILSAFE_POINTS:
            raise TaskHalted(CORNER)
        if math.dist(position, self._resting) > TREMOR:
            raise TaskHalted("you moved the mouse")

    def move(self, pixel: Point) -> None:
        point = self._placement.to_desktop(pixel)
        if not self._placement.area.holds(point):
            raise StepFailed("that place is off the screen")
        with self._unless_stopped():
            self._gui.moveTo(*point)
        self._resting = point

    def click(self, pixel: Point, times: int = 1, button: str = "left") -> None:
        self.move(pixel)
        with self._unless_stopped():
            self._gui.click(clicks=times, button=button, interval=CLICK_SECONDS)

    def drag(self, start: Point, end: Point) -> None:
        self.move(start)
        with self._unless_stopped():
            self._gui.mouseDown()
        try:
            for step in range(1, DRAG_STEPS + 1):  # Programs take a jump for a click somewhere else.
                time.sleep(0.02)
                x, y = (a + (b - a) * step // DRAG_STEPS for a, b in zip(start, end, strict=True))
                self.move((x, y))
            time.sleep(0.1)
        finally:
            # Not through mouseUp(), which the emergency stop would refuse with the button still down.
            self._gui.platformModule._mouseUp(*self._gui.position(), "left")

    def scroll(self, notches: int) -> None:
        notch = (120 if sys.platform == "win32" else 1) * (1 if notches > 0 else -1)
        for _ in range(abs(notches)):  # Browsers drop part of a turn that is too fast for a finger.
            with self._unless_stopped():
                self._gui.scroll(notch)
            time.sleep(0.02)

    def press(self, keys: tuple[str, ...]) -> None:
        with self._unless_stopped():
            self._gui.hotkey(*keys)

    def write(self, text: str, wait_until_shown: Callable[[], None]) -> None:
        if self._typist:
            self._typist.type(text, self.check, wait_until_shown)
            return
        import pyperclip

        kept = pyperclip.paste()
        pyperclip.copy(text)
        try:
            self.press(("command" if sys.platform == "darwin" else "ctrl", "v"))
            wait_until_shown()
        finally:
            pyperclip.copy(kept)

    def close(self) -> None:
        if self._typist:
            self._typist.close()

    @contextmanager
    def _unless_stopped(self) -> Iterator[None]:
        self.check()
        try:
            yield
        except self._gui.FailSafeException:
            raise TaskHalted(CORNER) from None
