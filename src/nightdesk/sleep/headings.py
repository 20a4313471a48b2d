"""Where in MEMORY.md a new fact goes. The owner's own headings come before ours."""

from collections import Counter
from collections.abc import Sequence

from nightdesk.memory.categories import FALLBACK, HEADINGS, category_for
from nightdesk.sleep.change.slots import Subject
from nightdesk.sleep.change.statement import statement
from nightdesk.sleep.head.prediction import Head
from nightdesk.store.documents import Entry

_SLOTS_UNDER = {
    "Work": ("employer", "occupation", "role manager"),
    "Health": ("role doctor", "role dentist"),
    "Getting around": ("car", "bike", "commute"),
    "Money": ("bank",),
    "Food and drink": ("diet", "drink"),
    "Routines and hobbies": ("gym", "waking"),
    "Tools": ("phone", "computer", "system", "editor", "browser", "notes", "tasks", "music", "network"),
    "Home": ("home", "internet", "energy"),
}
# These say what kind of statement it is, or whom it is about, whatever slot it touches.
_KINDS = {"How to help me", "Lessons", "Decisions", "Plans and promises", "People", "Pets"}


def topic_of(text: str, head: Head) -> str:
    said, (worded,) = statement(text, head), category_for(text)
    by_slot = [topic for topic, slots in _SLOTS_UNDER.items() if said.slots.intersection(slots)]
    if said.subject.name and not said.subject.relation and (by_slot or worded == FALLBACK):
        return "People"
    if by_slot and said.subject == Subject() and worded not in {*_KINDS, *by_slot}:
        return by_slot[0]
    return (head.topic(text) or FALLBACK) if worded == FALLBACK and not said.slots & {"name", "age"} else worded


def headings_for(text: str, facts: Sequence[Entry], head: Head) -> tuple[str, ...]:
    """A section that is mostly on this topic serves, whatever the owner has called it."""
    topic = topic_of(text, head)
    if topic == FALLBACK or any(fact.headings[-1:] == (topic,) for fact in facts):
        return (topic,)
    sizes = Counter(fact.headings for fact in facts)
    alike = Counter(fact.headings for fact in facts if fact.headings and category_for(fact.text) == (topic,))
    # A subsection is about something narrower, such as one person.
    fitting = (path for path, count in alike.most_common() if len(path) == 1 and 2 * count > sizes[path])
    return next((path for path in fitting if path[0] not in HEADINGS), (topic,))
