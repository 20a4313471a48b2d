"""Eyes and hands on one display, for the length of one task."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from nightdesk.body.display import Display
from nightdesk.body.eyes.eyes import Eyes
from nightdesk.body.eyes.ocr import TextReader
from nightdesk.body.hands.hands import Hands
from nightdesk.body.windows import Windows
from nightdesk.store.settings.desktop import DesktopSettings


@dataclass(frozen=True)
class Body:
    eyes: Eyes
    hands: Hands
    windows: Windows


@contextmanager
def open_body(settings: DesktopSettings) -> Iterator[Body]:
    reader = TextReader(settings.ocr_language)
    with ExitStack() as stack:
        display = stack.enter_context(closing(Display(settings.monitor)))
        windows = stack.enter_context(closing(Windows(display.placement)))
        hands = stack.enter_context(closing(Hands(display, windows.connection)))
        yield Body(Eyes(display, windows, reader), hands, windows)
