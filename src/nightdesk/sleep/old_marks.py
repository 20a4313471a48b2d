"""Marks that an earlier release may have written as a guess, on facts that now read as harmless."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from nightdesk.memory.unread import log_files
from nightdesk.privacy.classifier import Classifier
from nightdesk.sleep.decisions import Decisions
from nightdesk.store import earlier_marks
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

KIND = "marked"


def doubtful(mind: Mind, classifier: Classifier, for_days: int | None) -> dict[Entry, list[Entry]]:
    """Each fact, with those of its marked log lines that read as harmless too. After `for_days` there are none."""
    mind.note_earlier_marks()
    refs, day = earlier_marks.noted(mind.state)
    if not refs or (for_days and day < str(mind.clock.now().date() - timedelta(for_days))):
        return {}
    decisions, memory = Decisions(mind), mind.document(MEMORY)
    # Only the owner marks a section or a whole note.
    sections = {section.headings for section in memory.sections if section.marked}
    facts = [
        fact
        for fact in memory.entries
        if fact.ref in refs and fact.marked and not (memory.private or fact.headings in sections)
        if not decisions.has("seen", fact.ref, KIND) and not classifier.judge_alone(replace(fact, marked=None)).private
    ]
    days = {ref.partition("#")[0] for fact in facts for ref in fact.sources}
    logs = (path for path, logged in log_files(mind).items() if logged in days)
    said = {line.ref: line for path in logs for line in mind.document(path).entries if line.marked}
    found = {}
    for fact in facts:
        lines = {
            said[ref]: classifier.judge_alone(replace(said[ref], marked=None)) for ref in fact.sources if ref in said
        }
        if not any(verdict.private and not verdict.guessed for verdict in lines.values()):
            found[fact] = [line for line, verdict in lines.items() if not verdict.private]
    return found


def to_release(mind: Mind, entries: Sequence[Entry]) -> list[Entry]:
    """Of accepted facts and their log lines, all but a line that another marked fact came from too."""
    refs = {entry.ref for entry in entries}
    others = (fact for fact in mind.document(MEMORY).entries if fact.marked and fact.ref not in refs)
    shared = {ref for fact in others for ref in fact.sources}
    return [entry for entry in dict.fromkeys(entries) if not (entry.speaker and entry.ref in shared)]
