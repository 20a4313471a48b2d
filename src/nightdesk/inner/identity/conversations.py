"""Log lines seen as conversations, and the owner's reactions to replies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import TYPE_CHECKING

from nightdesk.inner.affect.corrections import corrects
from nightdesk.inner.affect.pauses import CONVERSATION_GAP
from nightdesk.inner.affect.reactions import says_solved
from nightdesk.inner.affect.wording import stems
from nightdesk.memory.logs import ASSISTANT, OWNER, log_path
from nightdesk.memory.words import clip
from nightdesk.privacy.labels import Labelled, Origin, derive, origin_of
from nightdesk.recall.words import is_small_talk
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_LOOK_BACK = 12


@dataclass(frozen=True)
class Exchange:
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


def moment(mind: Mind, line: Entry) -> datetime:
    return datetime.combine(line.date or date(1970, 1, 2), time.fromisoformat(line.time or "00:00"), mind.clock.zone)


def by_owner(line: Entry) -> bool:
    return line.speaker == OWNER and origin_of(line) is Origin.OWNER


def conversations(mind: Mind, lines: Sequence[Entry]) -> list[list[Entry]]:
    """Runs of the two speakers' lines with no long pause, in which the owner spoke."""
    runs: list[list[Entry]] = []
    for line in lines:
        if by_owner(line) or line.speaker == ASSISTANT:
            if not runs or _apart(mind, runs[-1][-1], line):
                runs.append([])
            runs[-1].append(line)
    return [run for run in runs if any(map(by_owner, run))]


def exchanges(mind: Mind, lines: Sequence[Entry]) -> Iterator[Exchange]:
    """One for each of the owner's lines that follows a reply. What came before is read from the log."""
    logs: dict[str, list[Entry]] = {}
    for line in filter(by_owner, lines):
        if line.path not in logs:
            eve = mind.document(log_path(line.date - timedelta(days=1))).entries if line.date else ()
            logs[line.path] = [e for e in (*eve[-_LOOK_BACK:], *mind.document(line.path).entries) if e.speaker]
        if line not in (log := logs[line.path]):
            continue
        at = log.index(line)
        *before, _ = conversations(mind, log[max(0, at - _LOOK_BACK) : at + 1])[-1]
        asked = [earlier for earlier in before if by_owner(earlier)]
        if asked and before[-1].speaker == ASSISTANT:
            requests = [e for e in asked if _stands_alone(e.text) and not corrects(e.text) and not says_solved(e.text)]
            answer = next((e for e in log[at + 1 : at + 2] if e.speaker == ASSISTANT), None)
            yield Exchange((requests or asked)[-1], before[-1], line, answer)


def _stands_alone(text: str) -> bool:
    """ "Shorter" goes on with the request before it. "Where does Ben work" is a new one, though as brief in substance."""
    return len(stems(text)) > 1 or (bool(stems(text)) and (len(text.split()) > 3 or text.endswith("?")))


def transcript(desk: "Desk", lines: Sequence[Entry]) -> list[Labelled]:
    """The start and end of a conversation, short enough for a small model to read."""
    shown = [*lines[:2], *lines[2:][-8:]]
    return [
        derive(
            f"Owner: {clip(e.text, 240)}" if by_owner(e) else f"Assistant: {clip(e.text, 120)}",
            desk.classifier.label_entry(e),
        )
        for e in shown
    ]


def _apart(mind: Mind, earlier: Entry, later: Entry) -> bool:
    return (moment(mind, later) - moment(mind, earlier)).total_seconds() > CONVERSATION_GAP
