"""Reads a query: its words, the people and the time that it names, and what kind of answer it wants."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

from nightdesk.language.courtesy import is_small_talk, pleasantries
from nightdesk.language.follow_ups import is_follow_up
from nightdesk.language.listed import other_stop_words
from nightdesk.language.search import fold, index_words, search_words
from nightdesk.language.words import has_any
from nightdesk.recall.periods import Period, find_period
from nightdesk.recall.rows import code

_LONGEST = 2000
_MOST_WORDS = 48
_CONTEXT_SHARE = 0.5
_REQUEST = re.compile(
    r"recommend|suggest|should i\b|\b(?:tips|ideas|advi[cs]e)\b|\bhelp me (?:plan|choose|pick|find an?|find some)\b"
    r"|\b(?:what|which|where)(?:['’]s| are| is| would be) (?:some|a good|(?:the|my) best)|\bhow (?:can|could) i\b"
)
_RECALLS = re.compile(r"\b(?:did (?:i|we)|(?<!should )have (?:i|we)|(?:i|we) (?:said|told|mentioned|asked))\b")
_WANTS_REPLY = re.compile(
    r"\b(?:did|had) you\b|\byou(?:['’]ve| have| had)? (?:\w{2,}[^e\W]ed|said|told|gave|given|wrote|made)\b"
    r"|\b(?:was|were) your\b|\byour (?:earlier |previous |last )(?:advice|answer|suggestion|recommendation)"
)
# Only here do these words say nothing: a blood type, a sort code and the month of May are searched for.
_FRAMING = re.compile(
    r"\b(?:(?:kind|type|sort)s? of|may (?:i|we|be|have)|(?:i|we|you) (?:say|said|tell|told|mention(?:ed)?))\b",
    re.I,
)
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w+|\b\w*[^\WA-Za-z]\w*")
_WANTS_TIME = re.compile(r"\W*(?:and )?(?:when|how long|(?:in |on )?(?:what|which) (?:year|month|day|date))\b")
_WANTS_NAME = re.compile(
    r"^\W*(?:where|who)\b|\b(?:names?|called)\b"
    r"|\b(?:which|what) (?:\w+ )?(?:cit[yi]|town|countr|place|state|location|book|film|movie|game|band|artist|team|compan|brand)"
)
# Asking what happened names no subject.
_HAPPENING = pleasantries() | frozenset(
    "happen happened say tell talk talked discuss discussed mention mentioned note write anything remember".split()
)
_LIGHT = frozenset("make take get go give put like want need know think tell say mention mentioned".split())
_PRESENT = ("to", "this ")


@dataclass(frozen=True)
class Query:
    text: str  # as it is embedded
    terms: dict[str, float]
    names: frozenset[str]  # the terms that are written as names or codes, or in letters that English lacks
    context: str
    speakers: dict[int, str]  # participants' codes and names, in the order named
    period: Period | None
    period_share: float
    only_period: bool
    request: bool
    wants_reply: bool  # it asks what the assistant said
    personal: bool
    wants_time: bool
    wants_name: bool
    small_talk: bool


def _context(text: str, earlier: Sequence[str]) -> str:
    """What a follow-up refers to: the last message, and the one before if that was a follow-up too."""
    if not _needs_context(text):
        return ""
    told = [message[:300] for message in earlier if not is_small_talk(message)]
    return " ".join(told[-2:] if told and _needs_context(told[-1]) else told[-1:])


def _needs_context(text: str) -> bool:
    """A follow-up with many words of its own is better searched for alone."""
    count = len(search_words(text))
    return count == 0 or (count <= 4 and is_follow_up(text))


def read_query(
    text: str, earlier: Sequence[str], today: date, participants: Collection[int], languages: tuple[str, ...] = ()
) -> Query:
    text = text.strip()[:_LONGEST]
    lower, context = text.lower(), _context(text, earlier)
    period = find_period(text, today)
    skipped = other_stop_words(text, languages)
    subject = [word for word in search_words(_FRAMING.sub(" ", text)) if word not in skipped]
    if period:
        subject = [word for word in subject if word not in index_words(period.phrase)]
    speakers = {code(word): word for word in subject if code(word) in participants}
    topic = [word for word in subject if word not in speakers.values()]
    only_period = period is not None and _HAPPENING.issuperset(topic)
    if only_period:
        topic = []
    elif not topic:
        topic = subject or ([] if context else index_words(text))
    terms = dict.fromkeys(search_words(context), _CONTEXT_SHARE) | {
        word: 0.5 if word in _LIGHT else 1.0 for word in topic
    }

    def first_person(word: re.Match[str]) -> str:
        """People say "I" of themselves, so the query should too."""
        return word[0] if fold(word[1]) not in speakers.values() else "my" if word[2] else "I"

    # "I am tired today" is no question about today.
    in_passing = period is not None and period.phrase.startswith(_PRESENT) and not only_period
    # With its date, "the dentist in May" would resemble every birthday.
    undated = re.sub(re.escape(period.phrase), "", text, flags=re.I) if period and not only_period else text
    wants_reply = bool(_WANTS_REPLY.search(lower))
    return Query(
        text=re.sub(r"(\w+)(['’]s\b)?", first_person, undated) if speakers else undated,
        terms=dict(list(terms.items())[-_MOST_WORDS:]),
        names=frozenset(index_words(" ".join(_NAME.findall(text)))),
        context=context,
        speakers=speakers,
        period=period,
        period_share=0.3 if in_passing else 1.0,
        only_period=only_period,
        request=bool(_REQUEST.search(lower)) and not (wants_reply or _RECALLS.search(lower)),
        wants_reply=wants_reply,
        personal=has_any(lower, "about_oneself"),
        wants_time=bool(_WANTS_TIME.match(lower)),
        wants_name=bool(_WANTS_NAME.search(lower)),
        small_talk=is_small_talk(text) and not (context and "?" in text and not re.search(r"\byou\b", lower)),
    )
