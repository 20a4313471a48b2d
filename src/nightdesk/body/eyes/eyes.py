"""Watches the screen: keeps the last few frames, notices change, and reads what is new."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PIL import ImageChops
from PIL.Image import Image

from nightdesk.body.display import Display
from nightdesk.body.eyes.ocr import TextReader
from nightdesk.body.eyes.shapes import find_shapes
from nightdesk.body.eyes.sight import Sight
from nightdesk.body.windows import Window, Windows

FRAME_SECONDS = 0.04
STILL_FRAMES = 4
LONGEST_ANIMATION = 2.0
CARET_WIDTH = 4


class Eyes:
    def __init__(self, display: Display, windows: Windows, reader: TextReader) -> None:
        self._display, self._windows, self._reader = display, windows, reader
        self._frames: deque[Image] = deque(maxlen=STILL_FRAMES)
        self._sights: deque[tuple[bytes, Sight]] = deque(maxlen=3)  # A blinking caret flips between two pictures.

    def glance(self) -> tuple[Image, list[Window]]:
        """A frame, with this program's own terminal blanked, and the other windows."""
        stack, picture = self._windows.stack(), self._display.capture()
        for level, window in enumerate(stack):
            if window.id == self._windows.own:
                in_front = [(other.box, picture.crop(other.box)) for other in stack[level + 1 :]]
                picture.paste("black", window.box)
                for box, pixels in in_front:
                    picture.paste(pixels, box)
        self._frames.append(picture)
        return picture, [window for window in stack if window.id != self._windows.own]

    def look(self) -> Sight:
        picture, windows = self.glance()
        pixels = picture.tobytes()
        for known_pixels, known in self._sights:
            if known_pixels == pixels:
                return replace(known, windows=windows)
        grey = np.asarray(picture.convert("L"))
        shapes = find_shapes(grey)
        phrases, icons = self._reader.read(grey, shapes)
        self._sights.append((pixels, sight := Sight(picture, phrases, icons, shapes.frames, windows)))
        return sight

    def settle(self, before: Image, seconds: float, check: Callable[[], None]) -> bool:
        """Waits up to `seconds` for the screen to differ from `before`, and then for it to rest."""
        deadline = time.monotonic() + seconds
        while not differ(before, self.glance()[0]):
            if time.monotonic() > deadline:
                return False
            check()
            time.sleep(FRAME_SECONDS)
        deadline = time.monotonic() + LONGEST_ANIMATION
        while time.monotonic() < deadline:
            check()
            time.sleep(FRAME_SECONDS)
            newest = self.glance()[0]
            if not any(differ(frame, newest) for frame in self._frames if frame is not newest):
                break
        return True


def differ(one: Image, other: Image) -> bool:
    """Whether more than a caret has changed."""
    changed = ImageChops.difference(one, other).getbbox()
    return changed is not None and changed[2] - changed[0] > CARET_WIDTH
