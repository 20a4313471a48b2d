"""The two narrow things that any model is asked about a thread that code has found: its name, and one question."""

from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from nightdesk.inner.schemas import sentence
from nightdesk.language.comparing import grounded, parrots
from nightdesk.language.languages import ENGLISH
from nightdesk.language.text import clip, plain
from nightdesk.language.words import bare_words
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import shape
from nightdesk.privacy.labels import derive
from nightdesk.sleep.dreams.dream_journal import QUESTION
from nightdesk.sleep.dreams.findings import Finding
from nightdesk.sleep.dreams.remarks import matter_stems
from nightdesk.sleep.dreams.showing import usable
from nightdesk.sleep.dreams.threads import Thread

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_MOST_NAME_WORDS = 5
_MOST_NEW_WORDS = 2


def named(desk: "Desk", thread: Thread) -> Finding:
    """The name must be made of the owner's words, and fit more than one of the days."""
    plain_finding = thread.finding()
    days = [matter_stems(entry.text) for entry in plain_finding.cites]
    words = _ask(desk, "name", plain_finding, 50).strip(".\"'“” ").split()
    # A word of the model's own ends the name: "Rent increase" may be right, but "Knee arthritis" is a guess.
    own = list(takewhile(lambda word: matter_stems(word) <= set[str]().union(*days), words))
    while own and not matter_stems(own[-1]):
        own.pop()
    name = " ".join(own)
    fits = sum(bool(matter_stems(name) & day) for day in days) > 1
    if fits and len(name.split()) <= _MOST_NAME_WORDS and not _speaks_as_the_owner(name):
        return thread.finding(name[0].upper() + name[1:])
    return plain_finding


def question(desk: "Desk", thread: Finding) -> list[Finding]:
    text, basis = _ask(desk, "question", thread, 140), "\n".join(entry.text for entry in thread.cites)
    brought = matter_stems(text) - matter_stems(basis)
    sound = grounded(text, basis) and not parrots(text, basis) and len(brought) <= _MOST_NEW_WORDS
    if sound and text.endswith("?") and not _speaks_as_the_owner(text):
        return [replace(thread, heading=QUESTION, text=text)]
    return []


def _speaks_as_the_owner(text: str) -> bool:
    return not ENGLISH.words("about_oneself").isdisjoint(bare_words(text))


def _ask(desk: "Desk", field: str, thread: Finding, longest: int) -> str:
    """Empty if there is no answer, or if some of the lines may not go to the model that there is."""
    lines = [derive(clip(entry.text, 160), desk.classifier.label_entry(entry)) for entry in thread.cites]
    if usable(desk, lines) != lines:
        return ""
    answer = desk.models.ask("dream", prompt(__file__, field), lines, shape(**{field: sentence(longest)}), 60)
    return plain(answer.data[field]) if answer else ""
