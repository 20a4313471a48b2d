"""What the owner has lately told of their life, as sentences, and whether two texts are on one matter."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from nightdesk.inner.dialogue import by_owner
from nightdesk.inner.likeness import Compare
from nightdesk.language.courtesy import asks, is_small_talk
from nightdesk.language.dates import is_calendar_word
from nightdesk.language.languages import ENGLISH
from nightdesk.language.statements import names
from nightdesk.language.subjects import subject_stems, subject_words
from nightdesk.language.text import clip, own_words, sentences
from nightdesk.memory.unread import log_files
from nightdesk.privacy.labels import Origin, origin_of
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry, day_in

if TYPE_CHECKING:
    from nightdesk.embedding.encoder import Encoder

REACH = timedelta(days=30)
_MOST_LINES = 1500
_LONGEST_LINE = 600  # a longer one is mostly pasted
_ALIKE_WITH_A_WORD = 0.4
_ALIKE_WITH_A_NAME = 0.25


@dataclass(frozen=True)
class Remark:
    """Some of the words of a log line, or a fact in MEMORY.md."""

    entry: Entry
    text: str

    @property
    def is_fact(self) -> bool:
        return self.entry.path == MEMORY

    @property
    def day(self) -> date | None:
        return day_in(self.entry.meta.get("since", "")) if self.is_fact else self.entry.date

    @cached_property
    def stems(self) -> set[str]:
        return matter_stems(self.text)

    @property
    def quoted(self) -> str:
        return f"“{clip(self.text, 160).rstrip('.')}”"

    @property
    def told(self) -> str:
        """The opening of a sentence that quotes it."""
        if self.is_fact or not self.day:
            return f"Memory has {self.quoted}"
        return f"On {spoken(self.day)} you said {self.quoted}"

    def follows(self, other: "Remark") -> bool:
        mine, theirs = ((each.day or date.min, each.entry.time or "") for each in (self, other))
        return mine > theirs and self.entry.ref not in other.entry.sources


def spoken(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def matter_stems(text: str) -> set[str]:
    """Two texts that share only "Friday" or "evening" are not on one matter."""
    empty = ENGLISH.words("not_things", "epithets", "numbers")
    words = (word for word in subject_words(text) if word not in empty and not is_calendar_word(word))
    return subject_stems(" ".join(word for word in words if not word[0].isdigit()))


def remarks(mind: Mind, today: date) -> list[Remark]:
    """The statements in each of the owner's lines of the last month, oldest first. Questions and orders are left out."""
    paths = [path for path, day in log_files(mind).items() if str(today - REACH) <= day <= str(today)]
    lines = [line for path in paths for line in mind.document(path).entries if by_owner(line)][-_MOST_LINES:]
    found = (Remark(line, _statements(line.text)) for line in lines if len(line.text) <= _LONGEST_LINE)
    return [remark for remark in found if remark.stems and not is_small_talk(remark.text)]


def facts(mind: Mind) -> list[Remark]:
    """Those in the owner's words. An idea kept from a dream is not evidence for the next."""
    entries = (entry for entry in mind.document(MEMORY).entries if "Ideas" not in entry.headings)
    return [Remark(entry, own_words(entry.text)) for entry in entries if origin_of(entry) is Origin.OWNER]


def is_errand(encoder: "Encoder | None", remark: Remark) -> bool:
    from nightdesk.errands.choice import likely_errands

    return likely_errands(encoder, remark.entry.text).get("talk", 1) < 0.3


def on_the_matter(compare: Compare, text: str, others: Sequence[str]) -> list[bool]:
    """A shared word alone may be chance, and so may a likeness in meaning. It takes both."""
    stems, named = matter_stems(text), names(text)
    sharing = [other for other in others if stems & matter_stems(other)]
    scores = dict(zip(sharing, compare(text, sharing), strict=True))

    def floor(other: str) -> float:
        close = named & names(f"and {other}") or len(stems & matter_stems(other)) > 1
        return _ALIKE_WITH_A_NAME if close else _ALIKE_WITH_A_WORD

    return [other in scores and scores[other] >= floor(other) for other in others]


def taken_up(compare: Compare, remark: Remark, said: Sequence[Remark]) -> list[Remark]:
    """What the owner has since said on the same matter."""
    later = [each for each in said if each.follows(remark)]
    same = on_the_matter(compare, remark.text, [each.text for each in later])
    return [each for each, is_same in zip(later, same, strict=True) if is_same]


def _statements(text: str) -> str:
    kept = []
    for sentence in sentences(own_words(text)):
        if not asks(sentence):
            kept.append(sentence)
        elif ":" in sentence:  # what follows is handed over to be worked on
            break
    return " ".join(kept)
