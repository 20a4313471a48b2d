"""Puts reminders, the brief and all else that the inbox holds for a channel into the outbox."""

import re
from dataclasses import replace
from datetime import time

from nightdesk.agenda.inbox import Delivery, Inbox
from nightdesk.channels.letters import REVIEW, approval_buttons, checked, reminder_buttons
from nightdesk.channels.mail import Letter, Mail
from nightdesk.channels.second_look import look_again, needs_a_second_look
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.privacy.labels import kept_private
from nightdesk.scheduler.delivery import is_private, is_stale, waiting_for
from nightdesk.store.mind import Mind

_BRIEFED = "channel-brief"
_BRIEF_HOURS = (time(6), time(12))
# The name of any other job is the owner's own, and may say too much.
_KINDS = {
    "approval": "A request for your approval",
    "upcoming": "A warning of an event",
    "health": "An alert about Nightdesk",
    "digest": "The week's digest",
}


def has_notices(mind: Mind, channel: str) -> bool:
    if waiting_for(mind, Inbox(mind), channel) or _is_time_for_the_brief(mind, channel):
        return True
    return any(needs_a_second_look(mind, posted) for posted in Mail(mind).outbox(channel))


def post_notices(desk: Desk, channel: str) -> None:
    from nightdesk.channels.briefing import brief_letter

    mind, mail = desk.mind, Mail(desk.mind)
    look_again(desk, channel)
    for message in waiting_for(mind, desk.inbox, channel):
        group = mind.settings.channels.group_of(message.conversation)
        has_a_place = group or not message.conversation
        if has_a_place and (message.reminder or not is_stale(mind, message)):
            mail.post(channel, group[1] if group else "", message.key, _letter(desk, message))
        desk.inbox.mark_sent([message], channel)
    if _is_time_for_the_brief(mind, channel):
        today = str(mind.clock.now().date())
        try:
            if letter := brief_letter(desk, only_a_hint=mind.settings.rhythm.brief == "suggest"):
                mail.post(channel, "", f"brief@{today}", letter)
        finally:  # a brief that keeps failing must not hold up the reminders
            with mind.state.edit(_BRIEFED, {}) as briefed:
                briefed[channel] = today


def _is_time_for_the_brief(mind: Mind, channel: str) -> bool:
    now, settings = mind.clock.now(), mind.settings.rhythm
    is_wanted = settings.brief in ("suggest", "report") and not settings.is_quiet(now)
    is_morning = _BRIEF_HOURS[0] <= now.time() < _BRIEF_HOURS[1]
    return is_wanted and is_morning and mind.state.read(_BRIEFED, {}).get(channel) != str(now.date())


def _letter(desk: Desk, message: Delivery) -> Letter:
    from nightdesk.channels.briefing import harmless_warning

    text, harmless = replace(message.text, text=str(message)), None
    try:
        text = checked(desk, kept_private(text, is_private(desk.classifier, message)))
        if text.private and message.job == "upcoming" and not message.reminder:
            harmless = harmless_warning(desk, message)
    except NightdeskError:  # it cannot be judged, and the owner must still hear of it
        text = kept_private(text)
    what = f"{'A reminder' if message.reminder else _KINDS.get(message.job, 'A message')} ({message.due:%H:%M})"
    if message.conversation:
        return Letter(text, f"{what} is private, so I cannot give it here.", notice=message.key)
    instead = f"{what} is private, so it stays on your computer. `nightdesk inbox` shows it there."
    if message.reminder:  # it stays unread until it is done or snoozed
        return Letter(text, instead, buttons=reminder_buttons(message), buttons_need_text=False)
    letter = Letter(
        text, instead, buttons=(REVIEW,) * (message.job == "gardener"), notice=message.key, harmless=harmless
    )
    if message.job == "approval" and (
        asked := re.search(r"`approvals (\w+) once`(, `always`)?[^\n]*\Z", message.text.text)
    ):
        return replace(letter, buttons=approval_buttons(asked[1], bool(asked[2])))
    return letter
