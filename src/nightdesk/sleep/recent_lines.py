"""Ranks the owner's recent log lines into the episodic buffer and the working set. Nothing is stored."""

from dataclasses import dataclass
from datetime import timedelta

from nightdesk.memory.logs import OWNER, SWITCH
from nightdesk.memory.strength import LET_GO_AT, PROMOTE_AT, Strength
from nightdesk.memory.unread import log_files
from nightdesk.privacy.labels import Origin, origin_of
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind

WORKING_SET = 64
BUFFER = 256
# An unused log line falls below LET_GO_AT in 24 days, so an older day matters only if one of its lines was used.
_FRESH_DAYS = 25
_USED_WITHIN_DAYS = 48


@dataclass(frozen=True)
class RecentLines:
    buffer: list[Entry]  # the owner's lines that were last said or used, latest first
    working_set: list[Entry]  # the most useful of those
    promotable: list[Entry]


def is_evidence(line: Entry) -> bool:
    """Only the owner's own words can become facts: no reply, receipt, pasted outside text or other speaker."""
    return line.speaker == OWNER and origin_of(line) is Origin.OWNER and SWITCH not in line.meta


def recent_lines(mind: Mind, strength: Strength) -> RecentLines:
    used_days = {ref.partition("#")[0] for ref in strength.used_within(_USED_WITHIN_DAYS)}
    oldest = str(mind.clock.now().date() - timedelta(_FRESH_DAYS))
    lines: list[Entry] = []
    for path, day in reversed(log_files(mind).items()):
        if day in used_days or (day >= oldest and len(lines) < BUFFER):
            lines += filter(is_evidence, reversed(mind.document(path).entries))
    worth = {line.ref: strength.usefulness(line) for line in lines}
    buffer = sorted((line for line in lines if worth[line.ref] > LET_GO_AT), key=strength.idle_days)[:BUFFER]
    working_set = sorted(buffer, key=lambda line: -worth[line.ref])[:WORKING_SET]
    return RecentLines(buffer, working_set, [line for line in working_set if worth[line.ref] >= PROMOTE_AT])
