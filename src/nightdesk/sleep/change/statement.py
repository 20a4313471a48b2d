"""What can be read from one statement: whom it is about, its slots, its values and its figures."""

import re
from dataclasses import dataclass
from functools import cached_property

from nightdesk.language.dates import WEEKDAY
from nightdesk.language.languages import ENGLISH
from nightdesk.language.statements import names, term_of, terms
from nightdesk.language.text import plain
from nightdesk.memory.vocabulary import DIET
from nightdesk.sleep.change import cues
from nightdesk.sleep.change.figures import Figure, figures_in, without_figures
from nightdesk.sleep.change.slots import Subject, attribute_of, slots_of, subject_of
from nightdesk.sleep.head.prediction import Head, Prediction

_DATED = re.compile(rf"(?: on)? ?(?:(?:{WEEKDAY}) )?\b\d{{1,2}} [A-Z][a-z]+ \d{{4}}", re.I)
_DISLIKE = re.compile(
    r"\b(?:hates?|dislikes?|loathes?|detests?|can'?t (?:stand|bear)|(?:don'?t|do not|doesn'?t) (?:like|enjoy)|not a fan|gone off)\b",
    re.I,
)
_LIKE = re.compile(r"\b(?:loves?|likes?|enjoys?|adores?|big fan)\b", re.I)
_KIND = re.compile(r"\ban? [A-Z][\w-]+ ([a-z]+)")
_NO_MATTER = terms(" ".join(ENGLISH.words("changing", "routine")))
COMMON_TERMS = terms(
    "live work drive use new moved switched changed started joined bought job car phone laptop flat house home place gym "
    "doctor dentist manager week year month last finally officially eat"
)


@dataclass(frozen=True)
class Statement:
    text: str
    head: Head

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms(self.text)

    @cached_property
    def is_english(self) -> bool:
        return not self.head.other_language(self.text)

    @cached_property
    def subject(self) -> Subject:
        return subject_of(self.text)

    @cached_property
    def prediction(self) -> Prediction:
        return self.head.predict(_DATED.sub("", self.text).rstrip("."))

    @cached_property
    def slots(self) -> frozenset[str]:
        """By its wording or, where that shows none or misleads, by the head."""
        if self.attribute & terms("favourite"):
            return frozenset()  # a favourite tea is a matter of its own, whatever one drinks each day
        return slots_of(self.text) - self.prediction.ruled_out or frozenset(filter(None, [self.prediction.slot]))

    @cached_property
    def slot_is_a_guess(self) -> bool:
        """By their brands the head takes a Canon printer or a Samsung tablet for a phone."""
        if not self.slots or self.slots & slots_of(self.text) or terms(" ".join(self.slots)) & self.terms:
            return False
        return not self.prediction.ruled_out or any(terms(kind) - _NO_MATTER for kind in _KIND.findall(self.text))

    @cached_property
    def hints(self) -> frozenset[str]:
        return self.slots or frozenset(filter(None, [self.prediction.hint]))

    @cached_property
    def frame(self) -> str:
        """What is left without its names: "I get my audiobooks through"."""
        return re.sub(r" (?!I\b)[A-Z][\w&'-]*", "", _DATED.sub("", self.text))

    @cached_property
    def attribute(self) -> frozenset[str]:
        return attribute_of(self.text)

    @cached_property
    def ended(self) -> list[frozenset[str]]:
        return cues.ended_things(self.text)

    @cached_property
    def held(self) -> frozenset[str]:
        """Its terms, less those of what it says is over."""
        return self.terms.difference(*self.ended)

    @cached_property
    def values(self) -> frozenset[str]:
        """What tells it from another statement of its kind."""
        undated = _DATED.sub("", self.text)
        diets = frozenset(term_of(diet) for diet in re.findall(DIET, undated, re.I))
        specific = (
            (diets or names(undated)) - terms(self.subject.name) - (frozenset() if self.slots else self.attribute)
        )
        return (specific or terms(undated) - COMMON_TERMS - self.attribute - {self.subject.relation}) & self.held

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_in(self.text)

    @cached_property
    def matter(self) -> frozenset[str]:
        """What it is about, without its figures and its word of a change."""
        return terms(without_figures(self.text)) - _NO_MATTER

    @cached_property
    def gist(self) -> frozenset[str]:
        """Its matter without a remark after the figures, as in "on Fridays now, as the hall is booked"."""
        end = self.text.find(", ", self.figures[-1].end) if self.figures else -1
        return self.matter & terms(self.text[:end]) or self.matter if end > 0 else self.matter

    @cached_property
    def liking(self) -> int:
        return -1 if _DISLIKE.search(self.text) else 1 if _LIKE.search(self.text) else 0

    def similarity(self, other: "Statement") -> float:
        return float(self.head.vector(self.text) @ self.head.vector(other.text))


def statement(text: str, head: Head) -> Statement:
    return Statement(plain(text), head)
