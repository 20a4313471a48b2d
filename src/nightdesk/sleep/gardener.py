"""The gardener reads what is new in the logs and keeps what lasts in MEMORY.md."""

from collections.abc import Callable

from nightdesk.desk import Desk
from nightdesk.memory.unread import Unread
from nightdesk.notices import progress
from nightdesk.privacy.secrets import MASK, mask
from nightdesk.sleep.archiving import expire
from nightdesk.sleep.decisions import LOCK
from nightdesk.sleep.fact_editor import FactEditor
from nightdesk.sleep.filing import FactCandidate, file_candidate
from nightdesk.sleep.picking.picker import picks
from nightdesk.sleep.recent_lines import is_evidence
from nightdesk.sleep.report import SleepReport
from nightdesk.sleep.second_opinion import second_opinion
from nightdesk.store.documents import Entry

MAX_LINES = 2000
_RETRY_DAYS = 7


def garden(desk: Desk) -> SleepReport:
    """One commit, or none. With more than MAX_LINES of the owner's unread, the newest go first."""
    mind, report = desk.mind, SleepReport()
    with mind.lock(LOCK):
        unread = Unread(mind, "gardener")
        lines = unread.entries()
        evidence = [line for line in lines if is_evidence(line)]
        waiting, evidence = evidence[:-MAX_LINES], evidence[-MAX_LINES:]
        with mind.change("Garden the new log lines") as change:
            editor = FactEditor(desk, change, report)
            unfinished = _file_all(editor, evidence) | {line.ref for line in waiting}
            expire(editor)
            if evidence or not change.is_empty:
                unread.mark(change, (line for line in lines if line.ref not in unfinished))
        report.counts["read"], report.left, report.commit = len(evidence), len(waiting), change.commit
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
    """The best verified facts that the owner's lines hold, by the model if there is one. Nothing is written."""
    found = [candidate for line in lines if is_evidence(line) for candidate in candidates(editor, line)]
    return found if should_yield() else second_opinion(editor, found)[0]


def _file_all(editor: FactEditor, lines: list[Entry]) -> set[str]:
    """Gives the refs of lines to read again, because the model failed on them. The rules have filed them meanwhile."""
    dictated = {ref for fact in editor.facts if "told" in fact.meta for ref in fact.sources}
    found: list[FactCandidate] = []
    with progress("Reading the logs", len(lines)) as advance:
        for line in lines:
            found += [] if line.ref in dictated else candidates(editor, line)
            advance(1)
    found, failed = second_opinion(editor, found)
    with progress("Filing", len(found)) as advance:
        for candidate in found:
            file_candidate(editor, candidate)
            advance(1)
    if failed:
        editor.report.remarks.append("The model gave no usable answer, so the rules decided alone.")
    return {
        line.ref for line in lines if line.ref in failed and line.date and (editor.today - line.date).days < _RETRY_DAYS
    }
