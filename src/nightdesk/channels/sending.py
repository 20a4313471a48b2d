"""Empties the outbox through the gate, in order within each chat, and backs off where that fails."""

from nightdesk.agenda.channel_health import note_health
from nightdesk.agenda.inbox import Inbox
from nightdesk.channels.mail import Mail, Posted
from nightdesk.channels.protocol import Channel, Outbound, Refused, Unreachable
from nightdesk.channels.second_look import needs_a_second_look
from nightdesk.channels.splitting import split
from nightdesk.privacy.gate.chats import clear_for_chat
from nightdesk.privacy.gate.ledger import Ledger
from nightdesk.privacy.labels import fixed
from nightdesk.store.mind import Mind

_LONGEST_PAUSE_SECONDS = 60
_SECOND_LOOK_SECONDS = 2


def pause_after(failures: int, error: Exception) -> float:
    asked = error.retry_after if isinstance(error, Unreachable) else 0
    return asked or min(2 ** min(failures, 10), _LONGEST_PAUSE_SECONDS)


def send_due(mind: Mind, name: str, channel: Channel) -> None:
    mail, held_up, outcomes = Mail(mind), set(), []
    for posted in mail.outbox(name):
        chat, now = posted.chat or channel.owners_chat(), mind.clock.now().timestamp()
        if not chat or chat in held_up or now < posted.retry_at:
            held_up.add(chat)
            continue
        if needs_a_second_look(mind, posted):
            held_up.add(chat)
            mail.update(posted.key, retry_at=now + _SECOND_LOOK_SECONDS)  # any change to the mail calls the worker
            continue
        try:
            if chat == channel.owners_chat() or chat in mind.settings.channels.sections[name].groups:
                _send(mind, channel, posted, chat)
                outcomes.append("")
            mail.remove(posted)
        except Refused as why:
            mail.remove(posted)  # a reply is in the log, and a notice stays unread in the inbox
            outcomes.append(
                f"A message to {chat} was refused. {why} Unblock the bot, or take that group out of the settings."
            )
        except Unreachable as why:
            held_up.add(chat)
            retry_at = mind.clock.now().timestamp() + pause_after(posted.failures, why)
            mail.update(posted.key, failures=posted.failures + 1, retry_at=retry_at)
            outcomes.append(str(why))
    if outcomes:
        note_health(mind, name, sending=max(outcomes, key=bool))


def _send(mind: Mind, channel: Channel, posted: Posted, chat: str) -> None:
    mail, letter, done = Mail(mind), posted.letter, list(posted.done)
    secure = letter.text.private and channel.may_carry_private(chat)
    if whole := secure or not letter.text.private:
        text, message = letter.text, Outbound(posted.key, chat, letter.text.text, letter.styles, letter.buttons)
    else:
        buttons = () if letter.buttons_need_text else letter.buttons
        harmless = letter.harmless if letter.harmless and not letter.harmless.private else None
        text, name = (harmless, "harmless") if harmless else (fixed(letter.instead), "instead")
        message = Outbound(f"{posted.key}-{name}", chat, text.text, (), buttons)
    if message.id not in done:
        purpose = "a message to you" if chat == channel.owners_chat() else "a message to a group"
        clear_for_chat(Ledger(mind), posted.channel, purpose, text, secure)
        mail.update(posted.key, done=(done := [*done, message.id]))
    for part in split(message, channel.limit):
        if part.id not in done:
            channel.send(part)
            mail.update(posted.key, done=(done := [*done, part.id]), failures=0)
    if whole and letter.notice and (notice := Inbox(mind).get(letter.notice)):
        Inbox(mind).mark_read([notice])
