"""From one message to the statements in it that may last, each in the owner's own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from nightdesk.language.dates import is_calendar_word
from nightdesk.language.languages import ENGLISH, load
from nightdesk.language.statements import names, terms
from nightdesk.language.words import bare_words
from nightdesk.memory.vocabulary import GRIPE
from nightdesk.sleep.change.cues import ended_things, says_changed
from nightdesk.sleep.change.statement import statement
from nightdesk.sleep.head.prediction import Head
from nightdesk.sleep.picking.asides import asides
from nightdesk.sleep.picking.clauses import Clause, asks_to_keep_the_last, clauses, is_hearsay
from nightdesk.sleep.picking.dates import absolute, last_day
from nightdesk.sleep.picking.introductions import introductions
from nightdesk.sleep.picking.other_languages import lasting, whole_sentences
from nightdesk.sleep.picking.pronouns import standing_alone
from nightdesk.sleep.picking.prose import own_sentences
from nightdesk.sleep.picking.wording import without_chatter, written_out

KEEP_FROM = 0.62
DOUBT_FROM = 0.3
ASK_FROM = 0.15
_MAX_WORDS = 45
_MAX_CLAUSES = 40
_VAGUE = re.compile(
    r"^(?:i|we)(?:'\w+)?(?: \w+){1,3} (?:it|that|this|them|those|one|him|her)$|^(?:i|we) \w+ (?:them|him)\b", re.I
)
# Too important to leave to the head, which has seen the same words in jokes.
_ALLERGY = re.compile(
    r"(?:i'?m|i am|my .{2,20} is)(?: \w+ly| also)? allergic to "
    rf"(?!{GRIPE}|\w+ing\b(?<!sting))(?:\w+ ?){{1,2}}(?:$|and|,)",
    re.I,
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
    english, others = _by_language(message, head)
    read = [introductions(sentence, head) for sentence in english]
    sentences = [rest for _, rest in read if rest]
    runs = _with_changes_whole(_runs(sentences, head), head)
    found = [(name, 1.0) for named, _ in read for name in named]
    found += [(run.text, run.score) for run in runs if run.score >= DOUBT_FROM]
    for aside in asides(" ".join(sentence for sentence in sentences if not is_hearsay(sentence))):
        # "My Berlingo" is worth keeping because it is a car; "my Visa" is only what the request is about.
        unknown = re.match(r"I have an? [A-Z]", aside) and not statement(aside, head).hints - {"bank"}
        if not unknown and not any(terms(aside) <= terms(text) for text, worth in found if worth >= KEEP_FROM):
            found.append((aside, _score(aside, head)))
    dated = ((written_out(absolute(text, day)), worth) for text, worth in found if worth >= DOUBT_FROM)
    return [Pick(text, worth, last_day(text, day)) for text, worth in dated] + others


def _by_language(message: str, head: Head) -> tuple[list[str], list[Pick]]:
    """The owner's own English sentences, and the picks among those in their other languages."""
    own = own_sentences(message)[:_MAX_CLAUSES]
    if not any(map(head.other_language, own)):
        return own, []
    english, others = [], []
    for sentence in whole_sentences(own):
        if not (code := head.other_language(sentence)):
            english.append(sentence)
        elif (score := lasting(sentence, load(code), head)) >= DOUBT_FROM:
            others.append(Pick(sentence + "." * (sentence[-1] not in ".!。！"), score))
    return english, others


def worth_asking(message: str, head: Head) -> list[str]:
    """The owner's own sentences that may hold a fact, by a generous threshold, for a small model to judge."""

    def may_hold_a_fact(sentence: str) -> bool:
        parts = [clause.text for clause in clauses(sentence) if clause.states] + asides(sentence)
        return bool(introductions(sentence, head)[0]) or any(_score(part, head) >= ASK_FROM for part in parts)

    return list(filter(may_hold_a_fact, _by_language(message, head)[0]))


def _runs(sentences: list[str], head: Head) -> list[_Run]:
    runs: list[_Run] = []
    earlier: list[str] = []
    follows = False
    for clause in islice(_all_clauses(sentences), _MAX_CLAUSES):
        text = standing_alone(clause.text, earlier, head) if clause.states else None
        if text:
            whole, text = text, without_chatter(text, head)
            if opening := whole.partition(text)[0]:  # what was trimmed may have named the person meant
                text = standing_alone(text, [*earlier, opening], head) or whole
            score = 1.0 if clause.told and terms(text) else max(_score(whole, head), _score(text, head))
            runs.append(_Run(text, score, clause.joint, follows))
        elif clause.states and follows and (text := _completed(runs[-1], clause, head)):
            runs[-1].text, runs[-1].score = text, max(runs[-1].score, _score(text, head))
        elif clause.told and not clause.text and follows:
            runs[-1].score = 1.0
        follows = bool(text)
        earlier.append(text or clause.text)
    return runs


def _score(text: str, head: Head) -> float:
    if len(text.split()) < 2 or not terms(text) or len(text.split()) > _MAX_WORDS or _VAGUE.match(text):
        return 0.0
    if _ALLERGY.match(text):
        return 1.0
    personal = re.search(r"\b(?:i|im|ive|me|my|we|our)\b", text, re.I) or names(text) or ended_things(text)
    if _is_only_a_time(text) or (len(terms(text)) < 3 and not (personal or statement(text, head).attribute)):
        # A scrap such as "new flat" can only complete another clause.
        return min(head.predict(text).lasting, DOUBT_FROM)
    # What follows a comma must not sink the fact before it.
    opening = text.partition(", ")[0]
    return max(head.predict(text).lasting, head.predict(opening).lasting if len(opening.split()) >= 3 else 0)


def _is_only_a_time(text: str) -> bool:
    """As "every weekday at 8" is, before an order."""
    timely = ENGLISH.stop_words | ENGLISH.words("routine", "parts_of_the_day", "stretches_of_time")
    return all(word in timely or word[0].isdigit() or is_calendar_word(word) for word in bare_words(text))


def _all_clauses(sentences: list[str]) -> Iterator[Clause]:
    for sentence in sentences:
        if asks_to_keep_the_last(sentence):
            yield Clause("", ". ", states=False, told=True)
            continue
        for place, clause in enumerate(clauses(sentence)):
            yield clause if place else replace(clause, joint=". ")


def _completed(run: _Run, clause: Clause, head: Head) -> str | None:
    """The run with a clause that cannot stand alone, if that says more of it: "it's a Kia" does, "it's raining" not."""
    text = without_chatter(clause.text, head)
    if not clause.leans_back or len(f"{run.text} {text}".split()) > _MAX_WORDS:
        return None
    if naming := re.match(
        r"(?:(?:her|his|its) name(?: is|'s)|(?:s?he|it)(?:'?s| is) (?:called|named)) (.*)", text, re.I
    ):
        return f"{run.text}{',' * bool(names(run.text))} called {naming[1]}"
    if kind := re.match(r"it(?:'?s| is) (an? .*(?-i:[A-Z\d]).*)", text, re.I):
        return f"{run.text}, {kind[1]}"
    whole = _joined(run.text, clause.joint, text)
    if re.match(r"(?:it|its|that'?s|this is)\b", text, re.I):
        return (
            whole
            if re.search(r"(?<=\s)(?!I\b)[A-Z\d]|\b(?:now|home|on|at|in)\b", text) and not head.is_a_remark(text)
            else None
        )
    return whole if run.score >= DOUBT_FROM and head.predict(text).lasting >= DOUBT_FROM else None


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
    weaker = min(first, second, key=lambda run: run.score)
    if ended_things(first.text) or ended_things(second.text):
        tells = names(weaker.text) or says_changed(weaker.text) or statement(weaker.text, head).slots
        return bool(tells) and (weaker.score >= DOUBT_FROM / 2 or bool(ended_things(weaker.text)))
    # Two that can each stand are two entries, unless both are about one slot and one of them tells of its change.
    if weaker.score >= KEEP_FROM:
        return bool(one & other) and (says_changed(first.text) or says_changed(second.text))
    return weaker.score >= DOUBT_FROM and bool(one & other)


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


def _joined(first: str, joint: str, second: str) -> str:
    if joint.startswith("."):
        return f"{first}. {second[0].upper()}{second[1:]}"
    link = re.search(r"\b(?:because|since|so|but|and)\b", joint, re.I)
    word = f"{link[0]} " if link else ""
    return f"{first}{',' * (',' in joint or not word)} {word}{second}"
