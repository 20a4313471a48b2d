"""The commands that a model can give. A command names things on screen; it never holds a pixel."""

import json
import re
from dataclasses import dataclass
from typing import Any

from nightdesk.body.hands.keys import chord
from nightdesk.body.step_errors import StepFailed

CLICKS = ("click", "double_click", "right_click")
POINTING = (*CLICKS, "hover", "drag")
ACTS = (*POINTING, "write", "key", "scroll", "open")
THOUGHTS = ("where_was_i", "consequences", "recall", "update_goal")
VERBS = (*ACTS, "wait", *THOUGHTS, "done", "give_up")
_TEXT_FIRST = ("write", "key", "scroll", "open", "recall", "update_goal", "give_up")
_TWO_PARTS = ("write", "scroll", "drag")
LONGEST_TEXT = 2000

QUOTED = r'"(?:[^"\\]|\\.)*"'
_WRITTEN = re.compile(rf"(\w+)(?: ({QUOTED}))?(?: (?:in|to) ({QUOTED}))?")


@dataclass(frozen=True)
class Command:
    verb: str
    target: str = ""  # a thing on screen
    text: str = ""  # what to type, press, open or think about; for a drag, where to

    def __str__(self) -> str:
        first, second = (self.text, self.target) if self.verb in _TEXT_FIRST else (self.target, self.text)
        joint = "to" if self.verb == "drag" else "in"
        return self.verb + (f" {quoted(first)}" if first else "") + (f" {joint} {quoted(second)}" if second else "")

    @property
    def types_blindly(self) -> bool:
        """Its keys go to whichever window has the focus."""
        return self.verb == "key" or (self.verb == "write" and not self.target)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def from_reply(reply: str) -> Command:
    try:
        fields = json.loads(reply)
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise StepFailed("the reply was not one JSON command")
    return _checked(fields.get("command"), fields.get("target") or "", fields.get("text") or "")


def from_written(line: str) -> Command:
    """The reverse of `str(command)`."""
    try:
        if not (found := _WRITTEN.fullmatch(line)):
            raise ValueError(line)
        first, second = (json.loads(part) if part else "" for part in found.groups()[1:])
    except ValueError:
        raise StepFailed(f"{line} is not a command") from None
    return _checked(found[1], *((second, first) if found[1] in _TEXT_FIRST else (first, second)))


def _checked(verb: Any, target: Any, text: Any) -> Command:
    if verb not in VERBS or not isinstance(target, str) or not isinstance(text, str):
        raise StepFailed("that is not one of the commands")
    if len(target) + len(text) > LONGEST_TEXT:
        raise StepFailed(f"a command holds {LONGEST_TEXT} characters at most")
    target, text = " ".join(target.split()), text.replace("\r\n", "\n") if verb == "write" else text.strip()
    # A control character would be a key press in disguise.
    if re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", target + text):
        raise StepFailed("control characters cannot be written; use the key command")
    if verb not in _TWO_PARTS:  # Small models put a lone argument in either field.
        target, text = ("", text or target) if verb in _TEXT_FIRST else (target or text, "")
    if verb == "scroll" and not text:
        target, text = ("", target) if re.match(r"(?i)up|down", target) else (target, "down")
    if verb in (*POINTING, "consequences") and not target:
        raise StepFailed(f"{verb} needs a target")
    if verb in ("write", "key", "open", "drag", "recall", "update_goal") and not text:
        raise StepFailed(f"{verb} needs a text")
    if verb == "scroll" and not re.fullmatch(r"(?i)(up|down)( \d\d?)?", text):
        raise StepFailed('scroll goes "up" or "down"')
    if verb == "open":
        text = text if re.match(r"[A-Za-z][\w+.-]*:(?!\d)", text) else f"https://{text}"
        if not re.fullmatch(r"(?i)https?://[^\s\"]+", text):
            raise StepFailed("only http and https pages can be opened")
    return Command(verb, target, "+".join(chord(text)) if verb == "key" else text)
