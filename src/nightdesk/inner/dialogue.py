"""Groups log lines into conversations, and finds the owner's feedback on replies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from nightdesk.inner.satisfaction import says_solved
from nightdesk.language.courtesy import is_small_talk
from nightdesk.language.reactions import corrects
from nightdesk.language.subjects import subject_stems
from nightdesk.language.text import clip
from nightdesk.memory.logs import ASSISTANT, OWNER, log_path
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, Origin, derive, origin_of
from nightdesk.store.clock import CONVERSATION_GAP, Clock
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind

_LOOK_BACK = 12


@dataclass(frozen=True)
class Feedback:
    """The owner's `reaction` to a `reply`, the `request` that began the matter, and the `answer` that followed."""

    request: Entry
    reply: Entry
    reaction: Entry
    answer: Entry | None

    @property
    def is_correction(self) -> bool:
        return corrects(self.reaction.text, self.reply.text)

    @property
    def has_request(self) -> bool:
        """False if the owner had only greeted it."""
        return not is_small_talk(self.request.text)


def said_at(clock: Clock, line: Entry) -> datetime:
    return datetime.combine(line.date or date(1970, 1, 2), time.fromisoformat(line.time or "00:00"), clock.zone)


def by_owner(line: Entry) -> bool:
    return line.speaker == OWNER and origin_of(line) is Origin.OWNER


def to_owner(line: Entry) -> bool:
    """A reply in a group is outside text, since it may repeat a guest."""
    return line.speaker == ASSISTANT and origin_of(line) is not Origin.OUTSIDE


def conversations(clock: Clock, lines: Sequence[Entry]) -> list[list[Entry]]:
    """The owner's and the assistant's lines, for each conversation in which the owner spoke, in order of ending.

    Lines belong together by their `chat` id, and those that have none by the gap between them.
    """
    groups: dict[str | int, list[Entry]] = {}
    unnamed = 0
    for line in lines:
        if not (by_owner(line) or to_owner(line)):
            continue
        chat = line.meta.get("chat")
        if not chat and unnamed in groups and _apart(clock, groups[unnamed][-1], line):
            unnamed += 1
        group = groups.pop(chat or unnamed, [])
        group.append(line)
        groups[chat or unnamed] = group
    return [group for group in groups.values() if any(map(by_owner, group))]


def feedback_in(mind: Mind, lines: Sequence[Entry]) -> Iterator[Feedback]:
    """One for each of the owner's lines that follows a reply in its conversation, which is read from the log."""
    places: dict[Entry, tuple[list[Entry], int]] = {}
    read: set[str] = set()
    for line in filter(by_owner, lines):
        if line.path not in read:
            read.add(line.path)
            eve = mind.document(log_path(line.date - timedelta(days=1))).entries if line.date else ()
            for talk in conversations(mind.clock, [*eve, *mind.document(line.path).entries]):
                places |= {said: (talk, at) for at, said in enumerate(talk) if said.path == line.path}
        if line not in places:
            continue
        talk, at = places[line]
        before = talk[max(0, at - _LOOK_BACK) : at]
        asked = [earlier for earlier in before if by_owner(earlier)]
        if asked and before[-1].speaker == ASSISTANT:
            requests = [e for e in asked if _stands_alone(e.text) and not corrects(e.text) and not says_solved(e.text)]
            answer = next((e for e in talk[at + 1 : at + 2] if e.speaker == ASSISTANT), None)
            yield Feedback((requests or asked)[-1], before[-1], line, answer)


def _stands_alone(text: str) -> bool:
    """ "Shorter" goes on with the request before it. "Where does Ben work" is a new one, though as brief in substance."""
    return len(subject_stems(text)) > 1 or (bool(subject_stems(text)) and (len(text.split()) > 3 or text.endswith("?")))


def excerpt(classifier: Classifier, lines: Sequence[Entry]) -> list[Labelled]:
    """The start and end of a conversation, short enough for a small model to read."""
    shown = [*lines[:2], *lines[2:][-8:]]
    return [
        derive(
            f"Owner: {clip(e.text, 240)}" if by_owner(e) else f"Assistant: {clip(e.text, 120)}",
            classifier.label_entry(e),
        )
        for e in shown
    ]


def _apart(clock: Clock, earlier: Entry, later: Entry) -> bool:
    return said_at(clock, later) - said_at(clock, earlier) > CONVERSATION_GAP
