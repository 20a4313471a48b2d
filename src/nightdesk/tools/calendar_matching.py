"""Finds the events that the owner's loose words name."""

import re
from datetime import datetime, timedelta

from nightdesk.agenda.calendars.diary import Diary
from nightdesk.agenda.calendars.events import Event
from nightdesk.embedding import LoadEncoder
from nightdesk.language.words import content_words
from nightdesk.memory.matching import best_matches, best_matches_lazily

AHEAD = timedelta(731)
_MOST_BY_MEANING = 300
# Words of the request itself, which say nothing of which event is meant.
_ASKING = content_words(
    "calendar diary agenda schedule scheduled event events appointment appointments appt plan plans planned booked "
    "anything something everything thing things stuff happening going coming upcoming next last time date day "
    "show list check tell look find see know please got free busy available whats due start starts end ends finish "
    "move moved reschedule push shift change make put bring postpone cancel cancelled delete remove drop scrap "
    "off instead actually sorry now again all every whole series need want one ok okay none null"
)
_GENERAL = content_words("meeting meetings call session class lesson visit")


def naming_words(text: str) -> str:
    """The words that could be part of an event's name."""
    words = re.findall(r"[^\W_]+", re.sub(r"['’](?:s|m|ve|ll|d|re)\b|n['’]t\b", "", text))
    return " ".join(word for word in words if content_words(word) - _ASKING)


def is_general(words: str) -> bool:
    return content_words(words) <= _GENERAL


def named(words: str, events: list[Event]) -> list[Event]:
    """Those that fit best, with any whose longer name has the same words: "Dentist check-up" beside "Dentist"."""
    names = list(dict.fromkeys(event.name for event in events))
    best = {names[at] for at in best_matches(_telling(words), names)}
    shared = [common for name in best if (common := content_words(name) & content_words(words))]
    best |= {name for name in names if any(common <= content_words(name) for common in shared)}
    return [event for event in events if event.name in best]


def search(
    diary: Diary, load_encoder: LoadEncoder, words: str, with_reminders: bool
) -> tuple[list[Event], list[Event]]:
    """The occurrences that have ended, and those that have not. Of the two, only a side that fits best is filled."""
    now, names, wanted = diary.now, sorted(diary.names()), content_words(_telling(words))
    related = {name for name in names if wanted & content_words(name)}
    if_few = load_encoder if len(names) <= _MOST_BY_MEANING else lambda: None
    related = related or {names[at] for at in best_matches_lazily(_telling(words), names, if_few)}
    reminders = diary.reminders(now, now + AHEAD) if with_reminders else []

    def fitting(start: datetime, end: datetime, more: list[Event]) -> list[Event]:
        events = diary.events(start, end, related)
        return sorted(named(words, events + more) or events, key=lambda event: event.start)

    def fit(events: list[Event]) -> int:
        return max((len(wanted & content_words(event.name)) for event in events), default=-1)

    coming = fitting(now, now + AHEAD, reminders)
    past = fitting(now - timedelta(400), now, []) or ([] if coming else fitting(now - 10 * AHEAD, now, []))
    past = [event for event in past if event.end <= now]
    return past if fit(past) >= fit(coming) else [], coming if fit(coming) >= fit(past) else []


def of_topic(diary: Diary, uid: str) -> list[Event]:
    """The occurrences from today of the event that was last spoken of."""
    today = diary.now.replace(hour=0, minute=0, second=0, microsecond=0)
    found = (each.between(today, today + AHEAD, lambda block: block.uid == uid) for each in diary.calendars if uid)
    return sorted((event for events in found for event in events), key=lambda event: event.start)


def is_doubtful(words: str, event: Event) -> bool:
    """Whether each has a word that the other lacks, in a way that suggests another event: "lunch with Bo" and "Lunch with Ana"."""
    wanted, own = content_words(words), content_words(event.name)
    unmatched = [word for word in words.split() if not best_matches(word, [event.name])]
    unsaid = [word for word in own - _GENERAL - _ASKING if not best_matches(word, [words])]
    if len(unmatched) == len(words.split()):
        return True  # it fits by meaning alone
    return bool(unsaid) and bool(content_words(" ".join(unmatched)) - _GENERAL) and len(wanted) <= 3


def _telling(words: str) -> str:
    """Without "meeting" and the like, if anything else is said."""
    return " ".join(word for word in words.split() if not is_general(word)) or words
