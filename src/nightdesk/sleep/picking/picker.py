"""From one message to the statements in it that may last, each in the owner's own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from nightdesk.language.dates import MONTH, WEEKDAY
from nightdesk.language.statements import names, terms
from nightdesk.memory.vocabulary import GRIPE
from nightdesk.sleep.change.compare import statement
from nightdesk.sleep.change.cues import ended_things, says_changed
from nightdesk.sleep.head.prediction import Head
from nightdesk.sleep.picking.asides import asides
from nightdesk.sleep.picking.clauses import Clause, clauses, is_hearsay
from nightdesk.sleep.picking.dates import absolute, last_day
from nightdesk.sleep.picking.pronouns import standing_alone
from nightdesk.sleep.picking.prose import own_sentences

KEEP_FROM = 0.75
DOUBT_FROM = 0.35
ASK_FROM = 0.15
_MAX_WORDS = 45
_MAX_CLAUSES = 40
_SPELLINGS = {
    "i": "I",
    "im": "I'm",
    "ive": "I've",
    "dont": "don't",
    "cant": "can't",
    "doesnt": "doesn't",
    "shes": "she's",
    "hes": "he's",
}
_VAGUE = re.compile(r"^(?:i|we)(?:'\w+)?(?: \w+){1,3} (?:it|that|this|them|those|one)$", re.I)

# Too important to leave to the head, which has seen the same words in jokes.
_PLAINLY_MEANT = re.compile(
    rf"my name(?: is|'s) (?-i:[A-Z])|(?:i'?m|i am|my .{{2,20}} is)(?: \w+ly| also)? allergic to (?!{GRIPE}|\w+ing\b(?<!sting))"
    r"(?:\w+ ?){1,2}(?:$|and|,)",
    re.I,
)
_REMARK = re.compile(
    r"(?:still|so|finally|best|wish|feels?|such|what|fun|can'?t wait|about time|(?:she|he|it)'?s (?:great|lovely|nice|good)"
    r"|not going back|final answer|the .* (?:seems?|is|was))\b"
)


@dataclass(frozen=True)
class Pick:
    text: str
    score: float
    expires: date | None = None


@dataclass
class _Run:
    """Clauses that will make one entry."""

    text: str
    score: float
    joint: str
    follows: bool  # directly after the run before it


def picks(message: str, day: date, head: Head) -> list[Pick]:
    """All that score from DOUBT_FROM. Only those from KEEP_FROM are kept without further evidence."""
    sentences = own_sentences(message)
    runs: list[_Run] = []
    earlier: list[str] = []
    follows = False
    for clause in list(_all_clauses(sentences))[:_MAX_CLAUSES]:
        if clause.states and clause.leans_back and follows and _belongs_with(runs[-1], clause):
            whole = _joined(runs[-1].text, clause.joint, clause.text)
            runs[-1].text, runs[-1].score = whole, max(runs[-1].score, _score(whole, head))
        elif text := clause.states and standing_alone(clause.text, earlier):
            runs.append(_Run(text, 1.0 if clause.told and terms(text) else _score(text, head), clause.joint, follows))
            follows = True
        else:
            follows = False
        earlier.append(clause.text)
    found = [(run.text, run.score) for run in _with_changes_whole(runs, head) if run.score >= DOUBT_FROM]
    for aside in asides(" ".join(sentence for sentence in sentences if not is_hearsay(sentence))):
        if not any(_adds_nothing(aside, text) for text, worth in found if worth >= KEEP_FROM):
            found.append((aside, _score(aside, head)))
    dated = (
        (_written_out(absolute(_without_chatter(text, head), day)), worth)
        for text, worth in found
        if worth >= DOUBT_FROM
    )
    return [Pick(text, worth, last_day(text, day)) for text, worth in dated]


def worth_asking(message: str, head: Head) -> list[str]:
    """The owner's own sentences that may hold a fact, by a generous threshold, for a small model to judge."""

    def best(sentence: str) -> float:
        parts = [clause.text for clause in clauses(sentence) if clause.states] + asides(sentence)
        return max((_score(part, head) for part in parts), default=0)

    return [sentence for sentence in own_sentences(message)[:_MAX_CLAUSES] if best(sentence) >= ASK_FROM]


def _score(text: str, head: Head) -> float:
    if len(text.split()) < 2 or not terms(text) or len(text.split()) > _MAX_WORDS or _VAGUE.match(text):
        return 0.0
    if _PLAINLY_MEANT.match(text):
        return 1.0
    personal = re.search(r"\b(?:i|im|ive|me|my|we|our)\b", text, re.I) or names(text) or ended_things(text)
    personal = personal or statement(text, head).attribute
    if len(terms(text)) < 3 and not personal:
        return min(
            head.predict(text).lasting, DOUBT_FROM
        )  # a scrap such as "new flat" can only complete another clause
    # Chatter after a comma must not sink the fact before it.
    opening = text.partition(", ")[0]
    return max(head.predict(text).lasting, head.predict(opening).lasting if len(opening.split()) >= 3 else 0)


def _without_chatter(text: str, head: Head) -> str:
    """Drops a remark at the end, as in "I moved to Ghent, still no sofa". A list, a name or a figure stays."""
    fact, _, remark = text.rpartition(", ")
    idle = _REMARK.match(remark) and not re.search(r"[A-Z\d]", remark) and not says_changed(remark)
    return (
        fact
        if fact and idle and head.predict(remark).lasting < DOUBT_FROM and _score(fact, head) >= KEEP_FROM
        else text
    )


def _all_clauses(sentences: list[str]) -> Iterator[Clause]:
    for sentence in sentences:
        for place, clause in enumerate(clauses(sentence)):
            yield clause if place else Clause(clause.text, ". ", clause.states, clause.told)


def _belongs_with(run: _Run, clause: Clause) -> bool:
    """After a fact, "it's a Kia" says more about it; "it's raining" does not."""
    if re.match(r"(?:it|its|that's|this is)\b", clause.text, re.I):
        return (
            bool(re.search(r"(?<=\s)[A-Z\d]|\b(?:called|named|now|home|an?|on|at|in)\b", clause.text))
            and len(clause.text.split()) <= 10
        )
    return len(run.text.split()) + len(clause.text.split()) <= _MAX_WORDS


def _with_changes_whole(runs: list[_Run], head: Head) -> list[_Run]:
    """Keeps "I sold the Golf" with "I drive a Kia now", and a fact with the fragment that completes it."""
    merged: list[_Run] = []
    for run in runs:
        before = merged[-1] if merged and run.follows else None
        whole = _joined(before.text, run.joint, run.text) if before else ""
        if before and max(before.score, run.score) >= KEEP_FROM and _is_one_story(before, run, head):
            before.text, before.score = whole, max(before.score, run.score)
        elif before and _only_the_whole_tells(head, whole, before.text, run.text):
            before.text, before.score = whole, max(before.score, run.score, _score(whole, head))
        else:
            merged.append(run)
    return merged


def _is_one_story(first: _Run, second: _Run, head: Head) -> bool:
    if len(first.text.split()) + len(second.text.split()) > _MAX_WORDS:
        return False
    one, other = statement(first.text, head).slots, statement(second.text, head).slots
    if one and other and not one & other:
        return False
    weaker = min(first.score, second.score)
    if ended_things(first.text) or ended_things(second.text):
        return weaker >= DOUBT_FROM / 2
    fragment = not re.match(r"(?:i|im|ive|my|we|our)\b", second.text, re.I)
    return weaker >= DOUBT_FROM and (
        bool(one & other) or fragment or (not second.joint.startswith(".") and not one | other and weaker < KEEP_FROM)
    )


def _only_the_whole_tells(head: Head, whole: str, *parts: str) -> bool:
    """In "Two weeks in Graz. Love the new flat" one part has the name, and the other says what it is the name of."""

    def tells(text: str) -> bool:
        return bool(statement(text, head).slots and names(text) and says_changed(text))

    return (
        len(whole.split()) <= _MAX_WORDS
        and tells(whole)
        and not any(map(tells, parts))
        and (
            len(frozenset[str]().union(*(statement(part, head).slots for part in parts)) | statement(whole, head).slots)
            == 1
        )
    )


def _adds_nothing(aside: str, kept: str) -> bool:
    return terms(aside) <= terms(kept)


def _joined(first: str, joint: str, second: str) -> str:
    if joint.startswith("."):
        return f"{first}. {second[0].upper()}{second[1:]}"
    link = re.search(r"\b(?:because|since|so|but|and)\b", joint, re.I)
    word = f"{link[0]} " if link else ""
    return f"{first}{',' * (',' in joint or not word)} {word}{second}"


def _written_out(text: str) -> str:
    text = re.sub(r"(?<![\w.'/-])[a-z]+\b(?![./-]\w)", lambda word: _SPELLINGS.get(word[0], word[0]), text)
    text = re.sub(
        rf"\b(?!may|march)(?:{WEEKDAY}|{MONTH})(?=s?\b)",
        lambda word: word[0].title(),
        re.sub(r" (?:btw|fyi|lol)\b", "", text),
    )
    text = text.capitalize() if text.isupper() and " " in text else text
    first = text.split()[0]
    return f"{text[0].upper() if first[1:] == first[1:].lower() else text[0]}{text[1:]}."
