"""The first step of a turn: an event's text is masked, labelled and logged."""

import re
from dataclasses import dataclass, replace

from nightdesk.conversations.audience import check_speaker
from nightdesk.conversations.conversation import Conversation
from nightdesk.desk import Desk
from nightdesk.errors import UsageError
from nightdesk.forget.in_chat import asks_to_forget
from nightdesk.memory import outcomes
from nightdesk.memory.dictation import subject_for
from nightdesk.memory.logs import OWNER, SWITCH, log
from nightdesk.models.protocol import Image
from nightdesk.privacy.labels import OWN_WORDS, SECOND_JUDGE, Labelled, Origin, kept_private, with_labels
from nightdesk.privacy.secrets import asks_to_keep, find_secrets, mask
from nightdesk.store.markup import tidy
from nightdesk.store.writing import Change
from nightdesk.turn.event import MAX_MESSAGE_CHARACTERS, Event
from nightdesk.turn.second_judge import holds_back
from nightdesk.turn.switching import Request, switch_request

_ORIGINS = {"message": Origin.OWNER, "job": Origin.ASSISTANT, "heartbeat": Origin.ASSISTANT, "system": Origin.OUTSIDE}
_PREFIX = re.compile(r"/(private|cloud)\s+", re.I)
# Only at the very start or end: pasted text must not be able to release itself.
_TAG = re.compile(r"^#(private|public)\s+|(?<!\s)\s+#(private|public)\s*$", re.I)


@dataclass(frozen=True)
class Intake:
    message: Labelled  # its first source is its own log line
    typed: str  # before masking
    released: bool  # the owner has said that it may leave
    force_cloud: bool
    by_owner: bool  # and with nobody else listening
    is_logged: bool = True  # false for a request to forget, which names the very thing
    attached: tuple[Labelled, ...] = ()
    images: tuple[Image, ...] = ()
    switch: Request | None = None  # it asks for something to be marked or released


def owners_choice(text: str) -> tuple[str, str | None]:
    """The text without its /private, /cloud, #private or #public, and that word."""
    if found := _PREFIX.match(text) or _TAG.search(text):
        return text[: found.start()] + text[found.end() :], found[found.lastindex or 1].lower()
    return text, None


def take_in(desk: Desk, event: Event, conversation: Conversation, change: Change) -> Intake:
    if len(event.text) > MAX_MESSAGE_CHARACTERS:
        raise UsageError(
            f"That is over {MAX_MESSAGE_CHARACTERS:,} characters, and was not kept. Save it as a file in workspace/ or memory/, and ask about that."
        )
    check_speaker(event.speaker)
    from_owner = event.kind == "message" and event.speaker == OWNER
    by_owner = from_owner and conversation.is_owners
    typed, choice = owners_choice(tidy(event.text)) if from_owner else (tidy(event.text), None)
    if event.attachments and not conversation.is_owners:
        raise UsageError("I take no files in a group.")
    if not typed:
        raise UsageError("The message is empty. Say something.")
    if by_owner and asks_to_forget(event.text):
        return Intake(Labelled(event.text, True, Origin.OWNER), typed, False, False, True, is_logged=False)
    text = typed if by_owner and asks_to_keep(typed) else mask(typed)
    force_cloud = choice == "cloud" or (from_owner and event.private is False)
    kept_here = event.private is True or choice == "private" or bool(re.search(r"(?<!\S)#private\b", text, re.I))
    switch = switch_request(desk.mind, text) if by_owner and not event.attachments else None
    kept_here |= bool(switch and switch.private and switch.words)  # it names the very thing
    released = not kept_here and (force_cloud or choice == "public")
    verdict = desk.classifier.judge(typed)
    origin = _ORIGINS[event.kind] if event.speaker == OWNER else Origin.OUTSIDE
    message = lasting = Labelled(text, kept_here, origin, event.sources, bool(event.rests_on), event.rests_on)
    if released:
        desk.gate.release(text)
    else:
        leant_on = [] if switch else conversation.focus.leant_on(text)
        lasting = with_labels(message, *(exchange.said for exchange in leant_on))
        if not lasting.private and not switch and holds_back(desk, text, verdict):
            # The head alone would release it at its next use, so this guess names nothing to judge again.
            lasting = replace(lasting, private=True, guessed=True, rests_on=(SECOND_JUDGE,))
        own = kept_private(verdict.on(text, origin, rests_on=[OWN_WORDS]), verdict.private and find_secrets(typed))
        message = with_labels(lasting, own)
        lasting = message if verdict.sure else lasting  # nothing is stored for what merely could not be judged

    if event.kind in ("message", "system"):
        where = {"chat": conversation.id, "audience": None if conversation.is_owners else conversation.audience.value}
        where |= {SWITCH: "asked" if switch else None, "via": event.via or None}
        speaker = event.speaker if event.kind == "message" else "event"
        ref = log(change, speaker, lasting, released and verdict.private, where)
        message = replace(message, sources=(ref,), rests_on=(ref,) * message.guessed)
    elif not message.sources:
        message = replace(message, sources=(f"{event.kind}:{event.name}".replace(",", " "),))
    if event.kind == "message":
        change.subject = subject_for("Chat", message)
    if by_owner:
        outcomes.note_message(desk.strength, conversation.last_reply, text)
    intake = Intake(message, typed, released, force_cloud and not kept_here, by_owner, switch=switch)
    return _with_attachments(desk, event, change, intake) if event.attachments else intake


def _with_attachments(desk: Desk, event: Event, change: Change, intake: Intake) -> Intake:
    from nightdesk.body.attachments import attach

    attached = [attach(desk, change, path, intake.message) for path in event.attachments]
    return replace(intake, attached=tuple(a.text for a in attached), images=tuple(a.image for a in attached if a.image))
