"""The owner's typed commands. Every button stands for one."""

import re
from collections.abc import Callable

from nightdesk.agenda import reminders
from nightdesk.agenda.inbox import Delivery
from nightdesk.agenda.schedules import spell
from nightdesk.channels import reviewing
from nightdesk.channels.briefing import brief_letter
from nightdesk.channels.letters import plain, short_id
from nightdesk.channels.mail import Letter, Received
from nightdesk.channels.protocol import Inbound
from nightdesk.channels.turns import take
from nightdesk.conversations import conversation
from nightdesk.desk import Desk
from nightdesk.store.layout import SETTINGS
from nightdesk.store.mind import Mind
from nightdesk.store.settings.editing import with_setting

HELP = """\
Write or speak to me as you would at your computer, or send a picture or a document.
/done and /snooze 20 minutes answer the last reminder.
/brief shows today, and /review what the night changed.
/new, with a message after it, begins a fresh conversation.
/allow, said in a group, lets me answer there."""
# A notice asks for `approvals ID once`, without the slash.
_COMMAND = re.compile(r"(?:/|(?=approvals \w{6} \w+$))(?P<verb>[a-z]+)(?:\s+(?P<words>.*))?", re.I | re.S)
_FOR_THE_TURN = ("private", "cloud")
_ID = re.compile(r"[0-9a-f]{6}\b")


def obey(desk: Desk, received: Received) -> list[Letter]:
    """Empty if the message is no command."""
    if not (typed := _COMMAND.fullmatch(received.message.text)) or typed["verb"].lower() in _FOR_THE_TURN:
        return []
    verb, words = typed["verb"].lower(), typed["words"] or ""
    if verb in reviewing.VERBS:
        return reviewing.review(desk, verb, words, received.secure)
    return [_HANDLERS[verb](desk, received, words) if verb in _HANDLERS else plain(HELP)]


def allow_group(mind: Mind, message: Inbound) -> Letter:
    groups = list(dict.fromkeys([*mind.settings.channels.sections[message.channel].groups, message.chat]))
    with mind.change(f"Allow a group on {message.channel}") as change:
        change.edit(SETTINGS, lambda text: with_setting(text, f"channels.{message.channel}.groups", groups))
    return plain("I will answer here when you mention me or reply to me. My owner's own memory stays out of it.")


def _reminder(desk: Desk, words: str) -> tuple[Delivery | None, str]:
    """The one that the words begin by naming, or else the last; and the rest of the words."""
    named = _ID.match(words)
    owners = (each for each in reversed(desk.inbox.all()) if each.reminder and not each.conversation)
    found = next((each for each in owners if not named or short_id(each.key) == named[0]), None)
    return found, words[named.end() if named else 0 :].strip()


def _done(desk: Desk, received: Received, words: str) -> Letter:
    if not (reminder := _reminder(desk, words)[0]):
        return plain("I have no such reminder.")
    desk.inbox.mark_read([reminder])
    return plain("Done.")


def _snooze(desk: Desk, received: Received, words: str) -> Letter:
    mind, (reminder, how_long) = desk.mind, _reminder(desk, words)
    if not reminder:
        return plain("I have no such reminder.")
    if received.tries and mind.git.run("log", "-1", "--format=%h", f"--grep={received.key}").strip():
        return plain("Snoozed.")  # before a kill
    with mind.change("Snooze a reminder") as change:
        planned = reminders.plan_snooze(mind, change, how_long, which=reminder)
        reminders.save(mind, change, planned)
        change.note(f"Set {planned.job.name} ({received.key})")
    return plain(f"Snoozed until {spell(planned.next[0])}.")


def _approvals(desk: Desk, received: Received, words: str) -> Letter:
    request, _, answer = words.lower().partition(" ")
    if answer not in ("once", "always", "no"):
        return plain("Answer a request with its id: /approvals ID once, always or no.")
    if all(each["id"] != request for each in desk.approvals.listed()):
        return plain("That request waits no longer.")
    waiting = conversation.latest(desk.mind).waiting
    if waiting and waiting.approval == request and answer != "always":
        return take(desk, received, "yes" if answer == "once" else "no")
    desk.approvals.answer(request, "no" if answer == "no" else "once" if answer == "once" else "always")
    return plain("Refused." if answer == "no" else "Allowed. It is done when its job next runs, or when you ask again.")


def _new(desk: Desk, received: Received, words: str) -> Letter:
    return take(desk, received, words, new=True) if words else plain("Put your message after /new.")


def _brief(desk: Desk, received: Received, words: str) -> Letter:
    return brief_letter(desk) or plain("Nothing is planned for the rest of today, and nothing changed overnight.")


_HANDLERS: dict[str, Callable[[Desk, Received, str], Letter]] = {
    "done": _done,
    "snooze": _snooze,
    "approvals": _approvals,
    "new": _new,
    "brief": _brief,
}
