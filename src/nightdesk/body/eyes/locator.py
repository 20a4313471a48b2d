"""Turns the name of a thing into places on screen, by the text that is there."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher

from nightdesk.body.eyes.ocr import ScreenPhrase
from nightdesk.body.eyes.sight import Sight
from nightdesk.body.geometry import Box, around

ALIKE = 0.84
_ROLE = re.compile(r"^(?:the|a)\s+|\s+(?:button|link|field|box|checkbox|tab|menu|icon|item|option|label)$", re.I)
_BESIDE = re.compile(r"\s+(?:near|next to|beside)\s+", re.I)
_LOOKALIKES = str.maketrans("0il|", "o111")


@dataclass(frozen=True)
class ScreenTarget:
    box: Box
    label: str  # all that is written there, which may be more than was asked for; empty for an icon


def locate(sight: Sight, name: str) -> list[ScreenTarget]:
    """The best matches, in reading order. `Edit near Bob` picks the Edit that is closest to Bob."""
    for wording in (name, _ROLE.sub("", name)):
        if found := _matches(sight, wording):
            return found
    if len(parts := _BESIDE.split(name, maxsplit=1)) < 2:
        return []
    things, landmarks = locate(sight, parts[0]), locate(sight, parts[1])
    nearest = {min(things, key=lambda thing: _remoteness(thing.box, mark.box)) for mark in landmarks if things}
    return [thing for thing in things if thing in nearest]


def field_for(sight: Sight, label: ScreenTarget) -> Box | None:
    """The outlined field that a label or a placeholder belongs to."""
    box, reach = label.box, max(label.box.height, 14)
    window = sight.window_at(box.centre)
    fields = [f for f in sight.frames if f.width > 1.5 * f.height and sight.window_at(f.centre) == window]
    fields = [f for f in fields if f.holds(box.centre) or not _is_button(sight, f)]
    inside = [f for f in fields if f.holds(box.centre) and f.height < 4 * reach]
    beside = [f for f in fields if f.left >= box.right - 2 and f.top <= box.centre[1] <= f.bottom]
    under = [f for f in fields if 0 <= f.top - box.bottom + 2 <= 2 * reach and f.left - reach <= box.left < f.right]
    # A field with other words in front of it is theirs.
    beside = [f for f in beside if not any(_between(box, phrase.box, f) for phrase in sight.phrases)]
    for group in (inside, [f for f in beside if f.gap(box) < 4 * reach], under, beside):
        if group:
            return min(group, key=lambda frame: (frame.gap(box), frame.width))
    return None


def whereabouts(sight: Sight, target: ScreenTarget) -> str:
    """Words by which the owner or a model can tell it from its twins."""
    x, y = target.box.centre
    row = ("top", "middle", "bottom")[3 * y // sight.whole.height]
    column = ("left", "centre", "right")[3 * x // sight.whole.width]
    neighbour = neighbour_of(sight, target.box, target.label)
    return f'"{target.label}"' + (f' near "{neighbour}"' if neighbour else "") + f" ({row} {column})"


def neighbour_of(sight: Sight, box: Box, label: str) -> str:
    """The first words of the nearest text that is not a twin."""
    others = [phrase for phrase in sight.phrases if phrase.text != label and not phrase.is_doubtful]
    nearest = min(others, key=lambda phrase: _remoteness(phrase.box, box), default=None)
    return " ".join(word.text for word in nearest.words[:4]) if nearest else ""


def plain(text: str) -> str:
    """Letters and digits only, without case or accents: what survives being read from a screen."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())
    return letters or text.strip()


def _matches(sight: Sight, name: str) -> list[ScreenTarget]:
    if not (wanted := plain(name)):
        return []
    scored = [
        (
            score - 0.2 * sight.is_title(phrase),
            ScreenTarget(box, phrase.text),
        )  # A dialog called Save has a Save button.
        for phrase in sight.phrases
        for score, box in _spans(phrase, wanted)
    ]
    best = max((score for score, _ in scored), default=0)
    found: list[ScreenTarget] = []
    for score, target in scored:
        # Two readings of one word can differ by a letter, and they are still twins.
        if score >= best - 0.05 and not any(other.box.holds(target.box.centre) for other in found):
            found.append(target)
    return found


def _spans(phrase: ScreenPhrase, wanted: str) -> list[tuple[float, Box]]:
    """Each stretch of words that reads like `wanted`. A whole label beats a part of a sentence."""
    words = [(plain(word.text), word.box) for word in phrase.words]
    words = [word for word in words if word[0].isalnum() or word[0] == wanted]
    spans = []
    for start in range(len(words)):
        seen = ""
        for end in range(start, len(words)):
            seen += words[end][0]
            if len(seen) > len(wanted) * 1.3:
                break
            if (likeness := _likeness(seen, wanted)) >= ALIKE:
                whole = start == 0 and end == len(words) - 1
                spans.append((likeness - (0 if whole else 0.07), around([box for _, box in words[start : end + 1]])))
    return sorted(spans, reverse=True)


def _likeness(seen: str, wanted: str) -> float:
    if seen == wanted:
        return 1.0
    if seen.translate(_LOOKALIKES) == wanted.translate(_LOOKALIKES):
        return 0.98
    if len(seen) < 0.75 * len(wanted) or len(wanted) < 5 or re.findall(r"\d", seen) != re.findall(r"\d", wanted):
        return 0.0  # Invoice 12 is not nearly invoice 13.
    matcher = SequenceMatcher(None, seen, wanted)
    if matcher.quick_ratio() < ALIKE:
        return 0.0
    # Misreadings are single letters. A longer difference, such as "un", is another meaning.
    edits = [max(i2 - i1, j2 - j1) for tag, i1, i2, j1, j2 in matcher.get_opcodes() if tag != "equal"]
    return matcher.ratio() if max(edits) == 1 else 0.0


def _remoteness(one: Box, other: Box) -> float:
    """Things in one row belong together, however wide the row is."""
    return one.gap(other) / 1000 if one.level_with(other) else 1 + one.gap(other)


def _is_button(sight: Sight, frame: Box) -> bool:
    """A button's words are centred; a field's start at its edge."""
    inside = [phrase.box for phrase in sight.phrases if frame.holds(phrase.box.centre)]
    return len(inside) == 1 and abs(inside[0].centre[0] - frame.centre[0]) <= 4


def _between(label: Box, other: Box, field: Box) -> bool:
    return other.level_with(label) and label.right + label.height < other.left and other.right <= field.left
