"""Moves unused and expired facts to the archive. Nothing is deleted."""

from nightdesk.desk import Desk
from nightdesk.memory.facts import archive_path, retire_fact
from nightdesk.sleep.archive import summarise
from nightdesk.sleep.decisions import LOCK
from nightdesk.sleep.fact_editor import FactEditor, is_ours
from nightdesk.sleep.report import SleepReport
from nightdesk.sleep.specialist_lifecycle import retire
from nightdesk.store.records import day_in

_UNIMPORTANT = 2


def archive_unused(desk: Desk) -> SleepReport:
    report, days = SleepReport(), desk.mind.settings.sleep.archive_after_days
    with desk.mind.lock(LOCK), desk.mind.change("Archive what has gone unused") as change:
        editor = FactEditor(desk, change, report)
        desk.strength.refresh()
        expire(editor)
        retire(editor)
        for fact in editor.facts:
            faded = (
                fact.importance <= _UNIMPORTANT and "until" not in fact.meta and desk.strength.idle_days(fact) > days
            )
            if faded and is_ours(fact) and not editor.was_brought_back(fact) and retire_fact(change, fact, "unused"):
                report.record(change, "archived", fact.ref)
        for path in sorted({archive_path(editor.today), *(entry.path for entry in editor.archive)}):
            summarise(change, path)
    report.commit = change.commit
    return report


def expire(editor: FactEditor) -> None:
    """Retires the temporary facts whose last day has passed."""
    for fact in editor.facts:
        last_day = day_in(fact.meta.get("until", ""))
        over = last_day and last_day < editor.today and is_ours(fact) and not editor.was_brought_back(fact)
        if over and retire_fact(editor.change, fact, "expired", until=last_day):
            editor.report.record(editor.change, "expired", fact.ref)
