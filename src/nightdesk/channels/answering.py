"""Answers the next stored message, exactly once."""

from dataclasses import replace
from pathlib import Path

from nightdesk.channels import commands
from nightdesk.channels.admission import allows_its_group, is_let_in
from nightdesk.channels.letters import checked, plain
from nightdesk.channels.line import cause_of
from nightdesk.channels.mail import Letter, Mail, Received
from nightdesk.channels.receiving import wants_its_files
from nightdesk.channels.turns import logged_reply, take
from nightdesk.desk import Desk
from nightdesk.errors import PrivacyRefusal, UsageError
from nightdesk.notices import warn
from nightdesk.privacy.labels import Origin

_MOST_TRIES = 5


def answer_next(desk: Desk) -> bool:
    """False if none is ready. The owner's come first, so that no crowd can hold them up."""
    mind, mail = desk.mind, Mail(desk.mind)
    with mind.lock("channel-answers"):  # a killed daemon's worker may still be at one
        first_in_chat = {(each.message.channel, each.message.chat): each for each in reversed(mail.received())}
        ready = [each for each in mail.received() if each.fetched and each in first_in_chat.values()]
        if not ready:
            return False
        received = min(ready, key=lambda each: not each.message.direct)
        mail.update(received.key, tries=received.tries + 1)
        try:
            letters = _answer(desk, received)
        except Exception as error:  # the next message may well succeed
            letters = [_failure(desk, received, error)]
        mail.answered(received, letters)
    return True


def _answer(desk: Desk, received: Received) -> list[Letter]:
    message = received.message
    settings = desk.mind.settings.channels.sections[message.channel]
    if not is_let_in(settings, message):
        return []
    if received.tries and (earlier := logged_reply(desk, received)):
        return [earlier]
    if received.tries >= _MOST_TRIES:
        return [plain("I was cut short each time that I worked on that message, so I have set it aside.")]
    if allows_its_group(settings, message):
        return [commands.allow_group(desk.mind, message)]
    if received.trouble:
        return [plain(f"I could not fetch that file. {received.trouble}")]
    if message.attachments and not wants_its_files(message):
        return [plain("I take no files in a group.")]
    if not (message.text or message.attachments):
        return [plain("I can read text, voice notes, pictures and documents.")]
    if message.direct and not (message.forwarded or message.attachments) and (letters := commands.obey(desk, received)):
        return letters
    return _converse(desk, received)


def _converse(desk: Desk, received: Received) -> list[Letter]:
    message, mail = received.message, Mail(desk.mind)
    text, files = message.text, mail.files_of(received)
    if message.forwarded:  # as an attachment it is outside text, and neither a fact nor an order
        if text:
            files.append(mail.folder_of(received) / "forwarded message.txt")
            files[-1].parent.mkdir(parents=True, exist_ok=True)
            files[-1].write_text(text, encoding="utf-8", errors="replace")
        return [take(desk, received, "I am forwarding this. What does it say?", files)]
    spoken = [file for file, attachment in zip(files, message.attachments, strict=True) if attachment.is_voice]
    heard = _transcribed(desk, spoken) if spoken else ""
    if spoken and not heard:
        return [plain("I heard no speech in that.")]
    text = f"{text} {heard}".strip() or "What is in this?"
    return [take(desk, received, text, [file for file in files if file not in spoken], heard)]


def _transcribed(desk: Desk, files: list[Path]) -> str:
    from nightdesk.body import extras

    extras.require("ears")
    from nightdesk.body.ears.hearing import Ears
    from nightdesk.body.ears.sources import from_file

    sounds = [from_file(file) for file in files]
    ears = Ears(desk.mind.settings.desktop)
    return " ".join(heard.text for sound in sounds for heard in ears.hear(sound))


def _failure(desk: Desk, received: Received, error: Exception) -> Letter:
    """A cause may name the owner's files and models, so a group is not told it."""
    cause = cause_of(error)
    for file in Mail(desk.mind).files_of(received):
        cause = cause.replace(str(file), file.name)
    if not isinstance(error, UsageError | PrivacyRefusal):
        warn(f"{received.message.channel}: a message could not be answered ({type(error).__name__}).")
    if not received.message.direct:
        return plain("I could not answer that.")
    letter = plain("That failed, and the cause may be private. Ask again at your computer to see it.")
    try:
        return replace(
            letter, text=checked(desk, desk.classifier.label(cause, Origin.ASSISTANT)), instead=letter.text.text
        )
    except Exception:  # judging may be the very thing that fails
        return letter
