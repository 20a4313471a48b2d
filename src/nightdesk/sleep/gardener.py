"""The gardener reads what is new in the logs and keeps what lasts in MEMORY.md."""

from collections.abc import Callable, Iterator

from nightdesk.desk import Desk
from nightdesk.memory.unread import Unread
from nightdesk.notices import progress
from nightdesk.privacy.secrets import MASK, mask
from nightdesk.sleep.archiving import expire
from nightdesk.sleep.decisions import LOCK
from nightdesk.sleep.fact_editor import FactEditor
from nightdesk.sleep.filing import FactCandidate
from nightdesk.sleep.picking.picker import picks
from nightdesk.sleep.proposals.applying import apply
from nightdesk.sleep.proposals.reading import Reading
from nightdesk.sleep.proposals.weighing import Finding, weigh
from nightdesk.sleep.recent_lines import is_evidence
from nightdesk.sleep.report import SleepReport
from nightdesk.store.documents import Entry

MAX_LINES = 2000


def garden(desk: Desk, should_yield: Callable[[], bool] = lambda: False) -> SleepReport:
    """One commit, or none. With more than MAX_LINES of the owner's unread, the newest go first.

    When `should_yield` turns true, what is done is kept, and the other lines stay unread.
    """
    mind, report = desk.mind, SleepReport()
    with mind.lock(LOCK):
        unread = Unread(mind, "gardener")
        lines = unread.entries()
        evidence = [line for line in lines if is_evidence(line)]
        waiting, evidence = evidence[:-MAX_LINES], evidence[-MAX_LINES:]
        with mind.change("Garden the new log lines") as change:
            editor = FactEditor(desk, change, report)
            unreached = _file_all(editor, evidence, should_yield)
            unfinished = unreached | {line.ref for line in waiting}
            expire(editor)
            if evidence or not change.is_empty:
                unread.mark(change, (line for line in lines if line.ref not in unfinished))
        report.counts["read"] = len(evidence) - len(unreached)
        report.left, report.commit = len(unfinished), change.commit
        if change.commit:
            editor.update_index()
    return report


def candidates(editor: FactEditor, line: Entry) -> list[FactCandidate]:
    """A statement that holds a password or a key, masked or not, is never copied."""
    found = picks(line.text, line.date or editor.today, editor.head)
    return [FactCandidate(line, pick) for pick in found if mask(pick.text) == pick.text and MASK not in pick.text]


def proposed_facts(
    editor: FactEditor, lines: list[Entry], should_yield: Callable[[], bool] = lambda: False
) -> list[FactCandidate]:
    """The best verified facts that the owner's lines hold, by the model if there is one. Nothing is written.

    Once `should_yield` is true, the lines not yet reached are left out.
    """
    found = _findings(editor, [line for line in lines if is_evidence(line)], should_yield)
    return [finding.candidate for _, findings in found for finding in findings if not finding.is_doubtful]


def _findings(
    editor: FactEditor, lines: list[Entry], should_yield: Callable[[], bool]
) -> Iterator[tuple[Entry, list[Finding]]]:
    for line, proposals in Reading(editor, should_yield).proposals(lines):
        yield line, weigh(editor, candidates(editor, line), proposals)


def _file_all(editor: FactEditor, lines: list[Entry], should_yield: Callable[[], bool]) -> set[str]:
    """Files as it reads, so that a model sees the facts of earlier lines. Gives the refs of the lines not reached."""
    dictated = {ref for fact in editor.facts if "told" in fact.meta for ref in fact.sources}
    lines = [line for line in lines if line.ref not in dictated]
    left = {line.ref for line in lines}
    with progress("Reading the logs", len(lines)) as advance:
        for line, findings in _findings(editor, lines, should_yield):
            for finding in findings:
                apply(editor, finding)
            left.discard(line.ref)
            advance(1)
    if left:
        editor.report.remarks.append("Gave way to you; the rest waits for your next pause.")
    return left
