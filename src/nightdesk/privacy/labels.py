"""Text together with its label, its origin and the entries that it came from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from nightdesk.store.records import ASSISTANT, OWNER, PROGRAM, Entry

GUESS = "guess"


class Origin(StrEnum):
    OWNER = "owner"
    ASSISTANT = "assistant"
    OUTSIDE = "outside"
    DREAM = "dream"


@dataclass(frozen=True)
class Labelled:
    text: str
    private: bool
    origin: Origin
    sources: tuple[str, ...] = ()  # refs of the entries that it is, or is made from
    guessed: bool = False  # private only by the classifier's guess, and not on the owner's word
    rests_on: tuple[str, ...] = ()  # refs of the entries that the guess is about

    def to_json(self) -> dict[str, Any]:
        saved = {"text": self.text, "private": self.private, "origin": self.origin.value, "sources": list(self.sources)}
        return saved | ({GUESS: list(self.rests_on)} if self.guessed else {})

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Labelled":
        origin = Origin(saved.get("origin", Origin.OUTSIDE))
        guess = GUESS in saved, tuple(saved.get(GUESS, ()))
        return cls(saved.get("text", ""), saved.get("private", True), origin, tuple(saved.get("sources", ())), *guess)


def derive(text: str, *inputs: Labelled, origin: Origin = Origin.ASSISTANT) -> Labelled:
    """What is made from private text is private, and is forgotten with its sources."""
    sources = dict.fromkeys(ref for part in inputs for ref in part.sources)
    return Labelled(text, any(part.private for part in inputs), origin, tuple(sources))


def fixed(text: str) -> Labelled:
    """Our own wording, which holds nothing of the mind."""
    return Labelled(text, False, Origin.ASSISTANT)


# The last three places, the two headings and the score are how OpenClaw stores its dreams.
_DREAM_PLACES = ("dreams/", "DREAMS.md", "memory/.dreams/", "memory/dreaming/")
_DREAM_HEADINGS = {"light sleep", "rem sleep"}
_DREAM_SCORE = re.compile(r"\[score=[^\]]*source=[^\]]*\]$")
_OWNERS = {OWNER, "me", "user", "human", "owner"}
_ASSISTANTS = {ASSISTANT, PROGRAM, "assistant", "chatgpt", "claude"}


def origin_of(entry: Entry) -> Origin:
    if (given := entry.meta.get("origin")) in tuple(Origin):
        return Origin(given)
    dreamt = entry.path.startswith(_DREAM_PLACES) or any(title.lower() in _DREAM_HEADINGS for title in entry.headings)
    if dreamt or (entry.text.endswith("]") and _DREAM_SCORE.search(entry.text[-400:])):
        return Origin.DREAM
    speaker = (entry.speaker or OWNER).lower()
    if speaker in _ASSISTANTS or entry.path.startswith(("memory/self/", "memory/specialists/")):
        return Origin.ASSISTANT
    return Origin.OWNER if speaker in _OWNERS else Origin.OUTSIDE
