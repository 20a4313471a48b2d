"""Reads the owner's reply to a question about a reminder: one of its options, or more words on the time."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from nightdesk.agenda.when.questions import Unclear
from nightdesk.agenda.when.requests import read_request
from nightdesk.agenda.when.said import DATE_FACTS, REPEATS, Said
from nightdesk.agenda.when.sentence import OPENING, request_parts, split_request, times_in

_RANKS = ("first", "second", "third")
_TASK = re.compile(r"\b(?:to|that|about) .+", re.I)


def picked_option(reply: str, options: Sequence[str]) -> int | None:
    words = re.sub(r"^(?:in |on )?(?:the )?|(?: one)?(?:,? please)?[ .!]*$", "", reply.strip().lower())
    words = {"am": "morning", "pm": "evening", "afternoon": "evening", "night": "evening"}.get(words, words)
    ranked = [n for n in range(len(options)) if words in (str(n + 1), *_RANKS[n : n + 1])]
    named = re.escape(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", words))
    fitting = ranked or [n for n, option in enumerate(options) if re.search(rf"\b{named}\b", option.lower())]
    return fitting[0] if words and len(fitting) == 1 else None


def is_only_a_time(reply: str) -> bool:
    try:
        task, said = split_request(reply)
    except Unclear:
        return False
    return bool(said.main) and not task and not OPENING.search(reply.lower())


def as_a_time(words: str) -> Said | None:
    """What the words say if they are a time and nothing else. A bare "5:30", "5" or "the 5th" counts."""
    words = words.strip(" .!?,")
    for text in (words, f"at {words}", f"on {words}", f"in {words}" if words.startswith("the ") else ""):
        spans = times_in(text)
        if len(spans) == 1 and spans[0][:2] == (0, len(text)) and spans[0][2].main:
            return spans[0][2]
    return None


def time_and_rest(message: str) -> tuple[str, str] | None:
    """The words that give the time, and the rest. Where the time is in doubt both are the whole message."""
    try:
        parts = request_parts(message)
    except Unclear:
        return message, message
    return (parts.time_words, parts.task) if parts.time_words else None


def read_time(words: str) -> Said:
    """The time in words that may be only that, or a whole request. Raises Unclear."""
    if said := as_a_time(words):
        return said
    is_short = len(split_request(words)[0].split()) <= 1 and not OPENING.search(words.lower())
    # In "tomorrow lunchish" the odd word is no task: put before one, it is asked about.
    return split_request(f"remind me {words} to do it" if is_short else words)[1]


def with_time(request: str, time: str, now: datetime) -> str:
    """The new words add to the request where they can. They replace its time only if no part of that is lost."""
    time = time.rstrip(".!")
    with suppress(Unclear):
        read_request(both := f"{request.rstrip('.!?')}, {time}", now)
        return both
    given = _parts(split_request(time)[1])
    try:
        task, earlier = split_request(request)
        task, needed = f"to {task}", _parts(earlier)
    except Unclear:
        task, needed = found[0] if (found := _TASK.search(request)) else "", {"day", "hour"}
    if needed - given:
        raise Unclear("Can you give the whole time again, with the day and the hour?")
    return f"remind me {time} {task}"


def _parts(said: Said) -> set[str]:
    keys = said.main.keys()
    stated = {"hour": said.has_hour, "day": DATE_FACTS & keys, "repeat": REPEATS & keys, "zone": "zone" in keys}
    return {part for part, is_stated in stated.items() if is_stated}
