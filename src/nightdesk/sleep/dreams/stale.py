"""Finds the owner's promises and to-do items of which nothing has been heard for a while."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta

from nightdesk.agenda.periods import find_period
from nightdesk.inner.likeness import Compare
from nightdesk.language.languages import ENGLISH
from nightdesk.language.text import sentences
from nightdesk.language.words import is_negated
from nightdesk.memory.list_names import TO_DO, kind_of
from nightdesk.memory.lists import Item, kept_lists, read_items
from nightdesk.sleep.dreams.dream_journal import STALE
from nightdesk.sleep.dreams.findings import Finding
from nightdesk.sleep.dreams.remarks import REACH, Remark, on_the_matter, spoken, taken_up
from nightdesk.store.mind import Mind

_PROMISE_WAITS = timedelta(days=6)
_ITEM_WAITS = timedelta(days=14)


def _any(name: str) -> str:
    return f"(?:{'|'.join(map(re.escape, ENGLISH.lists[name]))})"


# The owner is the subject, said or understood: not "Tom promised", nor "I never promised".
_PROMISE = re.compile(
    rf"(?:^|\b{_any('oneself')}(?:'ve)? )(?:{_any('auxiliaries')} )*"
    rf"(?:{_any('promising')}|{_any('reporting')}(?: \S+){{0,3}} {_any('intending')})\b",
    re.I,
)


def promises(
    compare: Compare, facts: Sequence[Remark], said: Sequence[Remark], in_hand: Sequence[str], now: datetime
) -> Iterator[Finding]:
    """`in_hand` has the texts of reminders, events and list items: a promise among those is not forgotten."""
    # The log has the owner's own words and day, so a fact counts only where no such line is behind it.
    logged = {each.entry.ref for each in said}
    for remark in (*said, *(fact for fact in facts if logged.isdisjoint(fact.entry.sources))):
        promise = next((Remark(remark.entry, s) for s in sentences(remark.text) if _PROMISE.search(s)), None)
        if not promise or _is_to_refrain(promise.text) or not remark.day or remark.day < now.date() - REACH:
            continue
        period = find_period(promise.text, datetime.combine(remark.day, time(), now.tzinfo), "ahead")
        deadline = period.last_day if period and period.last_day > remark.day else None
        if now.date() < (deadline + timedelta(1) if deadline else remark.day + _PROMISE_WAITS):
            continue
        if not taken_up(compare, promise, said) and not any(on_the_matter(compare, promise.text, in_hand)):
            gone = (
                f"{spoken(deadline)} has passed" if deadline else f"That was {(now.date() - remark.day).days} days ago"
            )
            yield Finding(STALE, f"{promise.told}. {gone}, and I have heard no more of it.", (remark.entry,))


def _is_to_refrain(promise: str) -> bool:
    """Silence keeps a promise not to do something."""
    return is_negated(" ".join(_PROMISE.split(promise, 1)[-1].split()[:3]))


def to_dos(mind: Mind) -> list[Item]:
    """Only these go stale. A list of films may wait for years."""
    files = [file for file in kept_lists(mind) if kind_of(file.name) == TO_DO]
    return [item for file in files for item in read_items(file.path, mind.read(file.path))]


def waiting_items(
    mind: Mind, compare: Compare, items: Sequence[Item], said: Sequence[Remark], today: date
) -> Iterator[Finding]:
    """The oldest first. One with a due date is left to the brief."""
    waiting = [item for item in items if not item.done and not item.due]
    written = {path: _days_written(mind, path) for path in {item.entry.path for item in waiting}}
    dated = [(written[item.entry.path].get(item.start, today), item) for item in waiting]
    lately = [each.text for each in said if (each.day or today) > today - _ITEM_WAITS]
    for day, item in sorted(dated, key=lambda pair: pair[0]):
        if today - day >= _ITEM_WAITS and not any(on_the_matter(compare, item.text, lately)):
            quoted = Remark(item.entry, item.text).quoted
            text = f"{quoted} has been on your to-do list since {spoken(day)}. Is it still wanted?"
            yield Finding(STALE, text, (item.entry,))


def _days_written(mind: Mind, path: str) -> dict[int, date]:
    """When each line, counted from 0, was last changed. Empty for a file that git does not know."""
    blame = mind.git.call("blame", "--no-ignore-revs-file", "--line-porcelain", "--", path).stdout
    stamps = re.findall(rb"^author-time (\d+)$", blame, re.M)
    return {at: datetime.fromtimestamp(int(stamp), mind.clock.zone).date() for at, stamp in enumerate(stamps)}
