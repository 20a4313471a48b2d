"""The morning brief: today's events, reminders and tasks, open promises, a dream's best item, and what the night changed. It needs no model."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time, timedelta

from nightdesk.agenda import calendars
from nightdesk.agenda.presence import last_contact
from nightdesk.desk import Desk
from nightdesk.language.text import clip
from nightdesk.memory.dreamt import BEST, journals, unmarked
from nightdesk.memory.lists import due_items
from nightdesk.memory.promises import open_promises
from nightdesk.privacy.labels import Labelled, Origin, derive, kept_private, origin_of
from nightdesk.store.documents import parse
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.git import PROGRAM
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

Label = Callable[[Entry], Labelled]
_MOST_LINES = 8
_MOST_COMMITS = 8
_AT_THE_OWNERS_WORD = ("Chat", "Remember", "Start the mind", "Forget", "Undo", "Import")
_PROMISE_STAYS_OPEN = timedelta(days=14)
_DREAM_KEEPS = timedelta(days=3)
_OFFERED = "dream-offered"
_NIGHT_PATHS = (MEMORY, "memory/archive", "memory/specialists")


def personal(text: str, *parts: Labelled) -> Labelled:
    """A summary of the owner's days is private, whatever each line of it is."""
    return kept_private(_quoting(text, *parts))


def _quoting(text: str, *parts: Labelled) -> Labelled:
    """An invitation's title or a guest's item is still outside text when it is quoted."""
    outside = any(part.origin is Origin.OUTSIDE for part in parts)
    return derive(text, *parts, origin=Origin.OUTSIDE if outside else Origin.ASSISTANT)


def _unjudged(entry: Entry) -> Labelled:
    return Labelled(entry.text, True, origin_of(entry), (entry.ref,))


def quoted(entry: Entry, prefix: str = "", label: Label = _unjudged) -> Labelled:
    return _quoting(f"{prefix}{clip(entry.text, 140)}", label(entry))


def in_sections(sections: Mapping[str, Sequence[Labelled]]) -> Labelled | None:
    """None if they are all empty."""
    lines = []
    for title, parts in sections.items():
        if parts:
            more = [f"- and {len(parts) - _MOST_LINES} more"] * (len(parts) > _MOST_LINES)
            lines += [f"{title}:", *(f"- {part.text}" for part in parts[:_MOST_LINES]), *more]
    return personal("\n".join(lines), *(part for parts in sections.values() for part in parts)) if lines else None


def morning_brief(desk: Desk) -> Labelled | None:
    """Feeds are taken as they were last fetched, so that the owner never waits for the network."""
    mind, now = desk.mind, desk.mind.clock.now()
    calendars.refresh(mind, None)
    today = calendars.between(mind, now, datetime.combine(now.date() + timedelta(1), time(), now.tzinfo))
    lines = [_quoting(f"{each.clock} {clip(each.title.text, 140)}", each.title) for each in today]
    return in_sections({"Today": lines, **from_the_notes(mind)})


def from_the_notes(mind: Mind, label: Label = _unjudged) -> dict[str, list[Labelled]]:
    """All its sections but the calendar's. Without a `label` for its entry, each line counts as private."""
    now = mind.clock.now()
    return {
        "Due": _due(mind, now.date(), label),
        "Open promises": promises(mind, label),
        "From a dream (`dream show` has it all)": _dreamt(mind, now.date(), label),
        "Overnight (`review` has the details)": _overnight(mind, now, label),
    }


def _due(mind: Mind, today: date, label: Label) -> list[Labelled]:
    """Today's first, so that a pile of overdue items cannot hide them."""
    items = reversed(due_items(mind, today))
    return [_quoting(clip(item.text, 140) + item.due_note(today), label(item.entry)) for item in items]


def _dreamt(mind: Mind, today: date, label: Label) -> list[Labelled]:
    """The last dream's best item. It is in the brief of one day only, however often that is read."""
    best = [entry for path in journals(mind)[-1:] for entry in mind.document(path).entries if BEST in entry.meta][:1]
    if not best or not today - _DREAM_KEEPS <= (best[0].date or date.min) <= today:
        return []
    ref = best[0].ref
    if ref not in (offered := mind.state.read(_OFFERED, dict[str, str]())):
        with mind.state.edit(_OFFERED, dict[str, str]()) as offered:
            offered.clear()
            offered[ref] = str(today)
    return [derive(clip(unmarked(best[0]), 800), label(best[0]))] if offered[ref] == str(today) else []


def promises(mind: Mind, label: Label = _unjudged) -> list[Labelled]:
    """The assistant's own, and those that the owner has lately made."""
    earliest = str((mind.clock.now() - _PROMISE_STAYS_OPEN).date())
    owners = [
        entry
        for entry in mind.document(MEMORY).entries
        if any("promise" in heading.lower() for heading in entry.headings) and entry.meta.get("since", "") >= earliest
    ]
    own = [quoted(entry, "I said: ", label) for entry in open_promises(mind)]
    return [quoted(entry, "", label) for entry in owners] + own


def _overnight(mind: Mind, now: datetime, label: Label) -> list[Labelled]:
    """What jobs have done to memory since ten last night, or since the owner's last words if those came earlier."""
    contact, evening = last_contact(mind), now.replace(hour=22, minute=0) - timedelta(days=1)
    since = min(contact.at + timedelta(minutes=1), evening) if contact else evening
    window = (f"--since={since.isoformat()}", f"--until={now.isoformat()}", f"--max-count={_MOST_COMMITS}")
    log = mind.git.call("log", *window, f"--author={PROGRAM[1]}", "--format=%H %s", "--reverse", "--", *_NIGHT_PATHS)
    learned: list[Labelled] = []
    other_work: dict[str, Labelled] = {}
    for commit, _, subject in (line.partition(" ") for line in log.stdout.decode(errors="replace").splitlines()):
        if subject.startswith(_AT_THE_OWNERS_WORD):
            continue
        before, after = _facts_at(mind, f"{commit}^"), _facts_at(mind, commit)
        added = after - before
        # Quoted from today's file, so that what has been forgotten since stays forgotten.
        if facts := [entry for entry in mind.document(MEMORY).entries if entry.ref in added]:
            learned += [quoted(fact, "Learned: ", label) for fact in facts]
        elif before != after:  # new links and counts are no news
            other_work[subject] = personal(subject)
    return [*learned, *other_work.values()]


def _facts_at(mind: Mind, commit: str) -> set[str]:
    try:
        return {entry.ref for entry in parse(MEMORY, decode(mind.git.show(commit, MEMORY) or b"")).entries}
    except NotText:
        return set()
