"""One screenshot with the text read from it, and its descriptions for a model."""

import hashlib
import io
from dataclasses import dataclass

from PIL.Image import Image

from nightdesk.body.eyes.ocr import ScreenPhrase, Word
from nightdesk.body.geometry import Box, Point
from nightdesk.body.windows import Window

FOCUS_SIZE = 512, 320
PERIPHERY_WIDTH = 640
SHARP_PHRASES = 25
COARSE_WORDS = 4
DESCRIPTION_LENGTH = 1400


@dataclass(frozen=True)
class Sight:
    picture: Image
    phrases: list[ScreenPhrase]
    icons: list[Box]
    frames: list[Box]
    windows: list[Window]

    @property
    def whole(self) -> Box:
        return Box(0, 0, *self.picture.size)

    @property
    def focused(self) -> Window | None:
        return next((window for window in self.windows if window.focused), None)

    @property
    def possible_icons(self) -> list[Box]:
        """An icon is often misread as a letter or two."""
        boxes = [*self.icons, *(phrase.box for phrase in self.phrases if len(phrase.text) <= 2 or phrase.is_doubtful)]
        return [box for box in boxes if min(box.width, box.height) >= 8 and box.width <= 3 * box.height]

    def fingerprint(self, box: Box) -> str:
        return hashlib.sha256(self.picture.crop(box).tobytes()).hexdigest()[:8]

    def window_at(self, point: Point) -> Window | None:
        return next((window for window in reversed(self.windows) if window.box.holds(point)), None)

    def is_title(self, phrase: ScreenPhrase) -> bool:
        window = self.window_at(phrase.box.centre)
        return window is not None and phrase.box.centre[1] < window.content_top

    def text_in(self, window: Window) -> list[str]:
        return [p.text for p in self.phrases if self.window_at(p.box.centre) == window and not self.is_title(p)]

    def new_since(self, earlier: "Sight") -> list[ScreenPhrase]:
        known = {phrase.text for phrase in earlier.phrases}
        return [phrase for phrase in self.phrases if phrase.text not in known and not phrase.is_doubtful]

    def describe(self, focus: Point) -> str:
        """Window by window, the front one first: in full near the focus, and only the first words further away."""
        spot = Box(*focus, *focus)
        legible = [p for p in (*self.phrases, *self._empty_fields()) if not p.is_doubtful and not self.is_title(p)]
        homes = {phrase: self.window_at(phrase.box.centre) for phrase in legible}
        shown: dict[ScreenPhrase, str] = {}
        room = DESCRIPTION_LENGTH
        for rank, phrase in enumerate(sorted(legible, key=lambda p: (homes[p] != self.focused, p.box.gap(spot)))):
            text = phrase.text
            if rank >= SHARP_PHRASES and len(phrase.words) > COARSE_WORDS:
                text = " ".join(word.text for word in phrase.words[:COARSE_WORDS]) + " …"
            if len(text) <= room:
                shown[phrase], room = text, room - len(text) - 3
        lines = []
        for window in (*reversed(self.windows), None):
            if rows := _rows({phrase: text for phrase, text in shown.items() if homes[phrase] == window}):
                lines += [f"[{'Dialog' if window.dialog else 'Window'}: {window.title[:60]}]"] if window else []
                lines += rows
        if hidden := len(legible) - len(shown):
            lines.append(f"({hidden} more lines further from the pointer)")
        return "\n".join(lines) or "(no text)"

    def _empty_fields(self) -> list[ScreenPhrase]:
        """A model without eyes could not otherwise tell that there is something to fill in."""
        contents = [*self.icons, *(phrase.box for phrase in self.phrases)]
        fields = [frame for frame in self.frames if frame.width > 3 * frame.height]
        empty = [field for field in fields if not any(field.holds(box.centre) and box.width > 8 for box in contents)]
        return [ScreenPhrase((Word("(empty field)", field),), field, 100) for field in empty]

    def sharp(self, focus: Point) -> bytes:
        """Every pixel around the focus, as a PNG."""
        (width, height), whole = FOCUS_SIZE, self.whole
        left = max(0, min(focus[0] - width // 2, whole.width - width))
        top = max(0, min(focus[1] - height // 2, whole.height - height))
        return png(self.picture.crop(Box(left, top, left + width, top + height).within(whole)))

    def coarse(self) -> bytes:
        """The whole screen, small, as a PNG."""
        return png(self.picture.reduce(max(1, round(self.picture.width / PERIPHERY_WIDTH))))


def _rows(texts: dict[ScreenPhrase, str]) -> list[str]:
    rows: list[list[ScreenPhrase]] = []
    for phrase in sorted(texts, key=lambda phrase: phrase.box.centre[1]):
        if not rows or not rows[-1][0].box.level_with(phrase.box):
            rows.append([])
        rows[-1].append(phrase)
    return [" | ".join(texts[phrase] for phrase in sorted(row, key=lambda phrase: phrase.box.left)) for row in rows]


def png(picture: Image) -> bytes:
    encoded = io.BytesIO()
    picture.save(encoded, "PNG", compress_level=1)
    return encoded.getvalue()
