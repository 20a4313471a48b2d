"""Takes a channel's message through a turn, and makes a letter of the outcome."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from nightdesk.agenda.presence import log_paths
from nightdesk.channels.admission import speaker_of
from nightdesk.channels.letters import approval_buttons, checked, plain
from nightdesk.channels.mail import Letter, Received
from nightdesk.channels.protocol import Style
from nightdesk.channels.styling import styled
from nightdesk.conversations.audience import Audience
from nightdesk.desk import Desk
from nightdesk.forget.in_chat import asks_to_forget
from nightdesk.inner.hooks import inner_life
from nightdesk.privacy.labels import Labelled, Origin, derive, for_the_phone
from nightdesk.privacy.secrets import mask
from nightdesk.store.records import ASSISTANT, PROGRAM
from nightdesk.store.settings.channels import group_conversation
from nightdesk.turn.event import Event
from nightdesk.turn.turn import take_turn

_NOT_ERASED = "Nothing was erased. To see what would go and erase it, run `nightdesk forget WORDS` on your computer."


def take(
    desk: Desk, received: Received, text: str, files: Sequence[Path] = (), heard: str = "", new: bool = False
) -> Letter:
    """The owner's direct message continues their latest conversation, wherever that was held."""
    message = received.message
    event = Event(text, new=new, attachments=tuple(files), via=received.key, discreet=not received.secure)
    if not message.direct:
        speaker = speaker_of(desk.mind.settings.channels.sections[message.channel], message)
        conversation = group_conversation(message.channel, message.chat)
        event = replace(event, speaker=speaker, conversation=conversation, audience=Audience.GROUP)
    outcome = take_turn(desk, event, hooks=inner_life(desk))
    notes = [replace(outcome.notes_label or outcome.reply, text=note) for note in outcome.notes]
    if heard:
        notes.append(desk.classifier.label(f"Heard: “{mask(heard)}”", Origin.OWNER))
    letter = _letter(desk, received, outcome.conversation, outcome.reply, not outcome.is_receipt, notes)
    if outcome.changed:  # or it would be asked for again
        letter = replace(letter, instead=f"I made a change. {letter.instead}")
    if message.direct and asks_to_forget(text):
        return replace(letter, instead=_NOT_ERASED)
    if message.direct and outcome.approval:
        return replace(letter, buttons=approval_buttons(outcome.approval, repeatable=False))
    return letter


def logged_reply(desk: Desk, received: Received) -> Letter | None:
    """The reply from the log, if the turn was committed before a kill. To take it again would do things twice."""
    mind = desk.mind
    mind.commit_hand_edits()  # finishes a commit that was cut short
    paths = log_paths(mind)
    if (day := next((at for at, path in enumerate(paths) if received.key in mind.read(path)), None)) is None:
        return None
    lines = [line for path in reversed(paths[max(0, day - 1) : day + 1]) for line in mind.document(path).entries]
    if not (said := next((line for line in lines if line.meta.get("via") == received.key), None)):
        return None
    later = (line for line in lines[lines.index(said) + 1 :] if line.meta.get("chat") == said.meta.get("chat"))
    if not (answers := list(takewhile(lambda line: line.speaker in (ASSISTANT, PROGRAM), later))):
        return plain("I was cut short while I worked on that, and may have done part of it. Please ask again.")
    reply, *notes = map(desk.classifier.label_entry, answers)
    return _letter(desk, received, said.meta["chat"], reply, answers[0].speaker == ASSISTANT, notes)


def _letter(
    desk: Desk, received: Received, conversation: str, reply: Labelled, is_markdown: bool, notes: Sequence[Labelled]
) -> Letter:
    """Only a model's words are markdown. What code wrote quotes the user, and stays as it is."""
    words, styles = styled(reply.text) if is_markdown else (reply.text, tuple[Style, ...]())
    text = "\n\n".join(filter(None, [words, "\n".join(note.text for note in notes)])) or "(no reply)"
    whole, instead = derive(text, reply, *notes), "My answer would be private, so I cannot give it here."
    if received.message.direct:
        whole = for_the_phone(whole)
        instead = f"My answer is private, so it stays on your computer. `nightdesk conversations {conversation}` shows it there."
    return Letter(checked(desk, whole), instead, styles)
