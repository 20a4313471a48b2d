"""Reads conversations back from the daily logs, where each line names its conversation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time

from nightdesk.agenda.presence import log_paths
from nightdesk.conversations.audience import with_speaker
from nightdesk.conversations.focus import Exchange
from nightdesk.language.text import clip
from nightdesk.memory.entries import new_id as new_entry_id
from nightdesk.privacy.labels import Labelled, as_written
from nightdesk.store.clock import CONVERSATION_GAP
from nightdesk.store.mind import Mind
from nightdesk.store.records import ASSISTANT, PROGRAM, Entry

_TITLE_CHARACTERS = 70


@dataclass(frozen=True)
class Summary:
    id: str
    began: datetime
    ended: datetime
    title: str
    turns: int
    private: bool


@dataclass(frozen=True)
class PastTurn:
    speaker: str
    said: str
    at: datetime
    reply: str
    notes: tuple[str, ...]
    route: str  # empty if the message got no reply
    reason: str
    sources: tuple[str, ...]  # refs of the entries that the reply drew on
    private: bool
    in_a_group: bool
    exchange: Exchange | None  # as it returns to view


def new_id(mind: Mind) -> str:
    return next(
        name for name in iter(new_entry_id, None) if not (mind.state_dir / f"conversation-{name}.json").exists()
    )


def listed(mind: Mind, most: int = 30) -> list[Summary]:
    """The last spoken in comes first."""
    ids: dict[str, None] = {}
    for path in log_paths(mind):
        if len(ids) >= most:
            break
        ids |= {conversation_id: None for conversation_id, _ in reversed(list(_lines_of(mind, path)))}
    summaries = []
    for conversation_id, lines in _gather(mind, list(ids)[:most]).items():
        if turns := _turns(mind, lines):
            title = clip(turns[0].said, _TITLE_CHARACTERS)
            private = any(turn.private for turn in turns)
            summaries.append(Summary(conversation_id, turns[0].at, turns[-1].at, title, len(turns), private))
    return summaries


def transcript(mind: Mind, conversation_id: str) -> list[PastTurn]:
    return _turns(mind, _gather(mind, [conversation_id])[conversation_id])


def _gather(mind: Mind, ids: Sequence[str]) -> dict[str, list[Entry]]:
    lines: dict[str, list[Entry]] = {conversation_id: [] for conversation_id in ids}
    for path in reversed(log_paths(mind)):
        text = mind.read(path)
        if any(f"chat:{name}" in text or f"memory/{name[:10]}.md" == path for name in ids):
            for conversation_id, line in _lines_of(mind, path):
                lines.get(conversation_id, []).append(line)
    return lines


def _lines_of(mind: Mind, path: str) -> Iterator[tuple[str, Entry]]:
    """Lines that name no conversation are grouped by their pauses, under the time at which the group began."""
    unnamed, last = "", None
    for line in mind.document(path).entries:
        if not (line.speaker and line.time and line.date) or line.speaker == "event":
            continue
        if "chat" in line.meta:
            yield line.meta["chat"], line
        elif line.speaker != ASSISTANT or (last and _moment(mind, line) - last < CONVERSATION_GAP):
            if not last or _moment(mind, line) - last >= CONVERSATION_GAP:
                unnamed = f"{_moment(mind, line):%Y-%m-%d-%H%M}"
            last = _moment(mind, line)
            yield unnamed, line


def _moment(mind: Mind, line: Entry) -> datetime:
    assert line.date and line.time
    return datetime.combine(line.date, time.fromisoformat(line.time), mind.clock.zone)


def _turns(mind: Mind, lines: Sequence[Entry]) -> list[PastTurn]:
    groups: list[list[Entry]] = []
    for line in lines:
        if line.speaker not in (ASSISTANT, PROGRAM):
            groups.append([line])
        elif groups:
            groups[-1].append(line)
    own = {line.ref for line in lines}
    return [_turn(mind, said, answers, own) for said, *answers in groups]


def _turn(mind: Mind, said: Entry, answers: Sequence[Entry], own_refs: set[str]) -> PastTurn:
    reply, notes = next(iter(answers), None), answers[1:]
    about = reply.meta if reply else {}
    exchange = None
    if reply:
        by_code = [_labelled(line) for line in answers if line.speaker == PROGRAM]
        spoken = _labelled(reply) if reply.speaker == ASSISTANT else replace(_labelled(said), text="")
        asked = with_speaker(said.speaker or "", _labelled(said)) if "audience" in said.meta else _labelled(said)
        exchange = Exchange(asked, (), spoken, "outside" in about, tuple(by_code))
    return PastTurn(
        said.speaker or "",
        said.text,
        _moment(mind, said),
        reply.text if reply else "",
        tuple(note.text for note in notes if note),
        about.get("route", "local" if reply else ""),
        about.get("why", "").replace("_", " "),
        tuple(ref for ref in (reply.sources if reply else ()) if ref not in own_refs),
        any(as_written(line).private for line in (said, *answers)),
        "audience" in said.meta,
        exchange,
    )


def _labelled(line: Entry) -> Labelled:
    return replace(as_written(line), sources=(line.ref, *line.sources))
