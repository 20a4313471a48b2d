"""Text together with its label, its origin and the entries that it came from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from nightdesk.store.records import ASSISTANT, OWNER, PROGRAM, Entry

# The field of an entry's comment that says what a guess rests on: the refs of other entries, or one of three words.
GUESS = "guess"
OWN_WORDS = "words"
NOT_KEPT = "unkept"  # text that is no entry, such as a tool's result
SECOND_JUDGE = "judge"  # the local model's opinion of its own words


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
    # Private only as calendar text is, and judged harmless for the owner's phone. It is never saved.
    fit_for_phone: bool = False

    @property
    def mark(self) -> bool | None:
        """What is written beside it. A guess is never written as #private."""
        return (self.private and not self.guessed) or None

    @property
    def guess(self) -> str | None:
        """What is written in its comment instead."""
        if not (self.private and self.guessed):
            return None
        return ",".join(ref for ref in self.rests_on or (NOT_KEPT,) if ref != OWN_WORDS) or OWN_WORDS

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
    others = (replace(part, rests_on=()) if part.rests_on == (OWN_WORDS,) else part for part in inputs)
    return with_labels(Labelled(text, False, origin, tuple(sources)), *others)


def with_labels(text: Labelled, *others: Labelled) -> Labelled:
    """With the strictest of all their labels, and its own sources only."""
    private = [part for part in (text, *others) if part.private]
    guessed = bool(private) and all(part.guessed for part in private)
    rests_on = dict.fromkeys(ref for part in private for ref in part.rests_on or (NOT_KEPT,)) if guessed else ()
    fit = bool(private) and all(part.fit_for_phone for part in private)
    return replace(text, private=bool(private), guessed=guessed, rests_on=tuple(rests_on), fit_for_phone=fit)


def kept_private(text: Labelled, when: object = True) -> Labelled:
    """Private by the owner's word or by a rule, whatever the classifier thinks."""
    return replace(text, private=True, guessed=False, rests_on=(), fit_for_phone=False) if when else text


def for_the_phone(text: Labelled) -> Labelled:
    """Its label for the owner's own chat on a channel, and for nowhere else."""
    return replace(text, private=False, fit_for_phone=False) if text.fit_for_phone else text


def as_written(entry: Entry) -> Labelled:
    """The label that stands in the file. `judge_entry` has the last word, and must be asked before it leaves."""
    guessed = entry.marked is None and GUESS in entry.meta
    refs = (entry.ref,)
    return Labelled(entry.text, bool(entry.marked) or guessed, origin_of(entry), refs, guessed, refs * guessed)


def guessed_from(entry: Entry) -> tuple[str, ...]:
    return tuple(ref for ref in entry.meta.get(GUESS, "").split(",") if ref not in ("", OWN_WORDS))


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
