"""What greets the owner on their return: the morning brief, and where we left off."""

import re
from datetime import datetime, time, timedelta

from nightdesk.agenda.presence import Contact, last_contact, note
from nightdesk.desk import Desk
from nightdesk.language.text import clip
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.prompting.brief import morning_brief, personal
from nightdesk.store.records import OWNER

MORNING = time(6)
LONG_GAP = timedelta(hours=4)
_LOST = re.compile(
    r"\bwhere (?:was i|were we|did (?:i|we) (?:leave off|stop|get to))\W*(?:again|yesterday|last time)?\W*$"
    r"|\bwhat (?:was i|were we) (?:doing|working on)(?: again| last time| before)?\W*$",
    re.I,
)
_RESUMING = re.compile(
    r"\b(?:let'?s (?:continue|carry on|resume)|(?:get|getting|back) (?:back )?to (?:it|work)|pick (?:it|this) up|left off)\b",
    re.I,
)


def greetings(desk: Desk, message: Labelled) -> list[Labelled]:
    """Shown to the owner, and stored nowhere. Call it before the turn is committed."""
    mind = desk.mind
    note(mind, "owner")
    contact, settings, shown = last_contact(mind), mind.settings.rhythm, []
    if settings.brief in ("suggest", "report") and _is_first_today(desk, contact) and (brief := morning_brief(desk)):
        shown.append(brief if settings.brief == "report" else fixed("Your morning brief is ready: /brief shows it."))
    asks = bool(_LOST.search(message.text))
    if asks or (settings.resume in ("suggest", "report") and _is_back(desk, contact)):
        if contact and (asks or settings.resume == "report" or _RESUMING.search(message.text)):
            shown += left_off(desk, contact)
        elif contact and not shown:
            shown.append(fixed(f"We last spoke on {contact.at:%A at %H:%M}. /where shows where we left off."))
        if asks or (_RESUMING.search(message.text) and not _recalls(desk, message)):
            from nightdesk.prompting.archaeology import dig

            shown.append(personal(str(dig(mind))))
    return shown + _waiting(desk, contact)


def _waiting(desk: Desk, contact: Contact | None) -> list[Labelled]:
    """An open chat has shown them already. `ask` only points to them, since a script may be what reads its output."""
    unread = desk.inbox.unread()
    if not any(not contact or message.delivered >= contact.at for message in unread):
        return []
    return [fixed(f"Unread messages: {len(unread)}. `inbox` shows them.")]


def cues(desk: Desk, message: Labelled) -> list[Labelled]:
    """For the prompt. A timeline is never among them, because a conversation's prompts are kept."""
    mind, found = desk.mind, []
    contact, settings = last_contact(mind), mind.settings.rhythm
    if settings.brief == "silent" and _is_first_today(desk, contact) and (brief := morning_brief(desk)):
        found.append(brief)
    wanted = _RESUMING.search(message.text) or settings.resume == "silent"
    if contact and (_LOST.search(message.text) or (wanted and settings.resume != "asked" and _is_back(desk, contact))):
        found += left_off(desk, contact)
    return found


def left_off(desk: Desk, contact: Contact) -> list[Labelled]:
    """The owner's last words that said something, if there are any."""
    entries = desk.mind.document(contact.path).entries
    said = [entry for entry in entries if entry.speaker == OWNER and not _LOST.search(entry.text)]
    last = [entry for entry in said if len(entry.text.split()) > 3][-2:]
    quoted = " and then ".join(f"“{clip(entry.text, 120)}”" for entry in last)
    text = f"Where we left off, on {contact.at:%A} {contact.at.day} {contact.at:%B at %H:%M}: you said {quoted}"
    return [derive(text, *map(desk.classifier.label_entry, last))] if last else []


def _is_first_today(desk: Desk, contact: Contact | None) -> bool:
    now = desk.mind.clock.now()
    dawn = datetime.combine(now.date(), MORNING, now.tzinfo)
    return now >= dawn and (not contact or contact.at < dawn)


def _is_back(desk: Desk, contact: Contact | None) -> bool:
    return bool(contact and desk.mind.clock.now() - contact.at > LONG_GAP)


def _recalls(desk: Desk, message: Labelled) -> bool:
    from nightdesk.recall.search import NEEDED

    return any(hit.relevance >= NEEDED for hit in desk.recall.search(message.text[:500], 3))
