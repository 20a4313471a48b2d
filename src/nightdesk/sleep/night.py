"""Sleep: a quick pass that is nearly free, and a full one for when the owner is away."""

from collections.abc import Callable
from contextlib import suppress

from nightdesk.agenda.inbox import Inbox
from nightdesk.desk import Desk
from nightdesk.memory.logs import log_path
from nightdesk.memory.shrinkage import take_shrink_warning
from nightdesk.memory.strength import STATE as STRENGTH_STATE
from nightdesk.privacy.labels import fixed
from nightdesk.sleep.decisions import LOCK, Decisions
from nightdesk.sleep.recent_lines import recent_lines
from nightdesk.sleep.report import SleepReport
from nightdesk.store.files import stamp
from nightdesk.store.layout import MEMORY
from nightdesk.store.lock import Busy
from nightdesk.store.mind import Mind

_QUICK_STATE = "quick-pass"
_FULL_STATE = "slept"


def quick_pass(desk: Desk) -> SleepReport:
    """Decays the buffer, promotes what has earned it and watches MEMORY.md's size. It calls no language model."""
    mind, report = desk.mind, SleepReport()
    if _what_can_change(mind) == mind.state.read(_QUICK_STATE, ""):
        return report
    with suppress(Busy), mind.lock(LOCK, wait=False):
        seen = _what_can_change(mind)
        _warn_if_memory_shrank(mind, desk.inbox, report)
        recent, decisions = recent_lines(mind, desk.strength), Decisions(mind)
        if any(not decisions.has("promoted", line.ref) for line in recent.promotable):
            from nightdesk.sleep.consolidation import promote
            from nightdesk.sleep.fact_editor import FactEditor

            with mind.change("Promote log lines that keep proving useful") as change:
                promote(FactEditor(desk, change, report), recent)
            report.commit = change.commit
        mind.state.write(_QUICK_STATE, seen)
    return report


def sleep(desk: Desk, should_yield: Callable[[], bool] = lambda: False) -> SleepReport:
    """One commit, or none. When `should_yield` turns true, the steps that are done are kept and the rest wait."""
    from nightdesk.inner.feelings.feelings import drop_faded
    from nightdesk.inner.reflection import reflect
    from nightdesk.sleep import consolidation, links, specialist_lifecycle
    from nightdesk.sleep.archiving import expire
    from nightdesk.sleep.fact_editor import FactEditor
    from nightdesk.sleep.pair_verdicts import judge_pairs

    mind, report, finished = desk.mind, SleepReport(), True
    with mind.lock(LOCK):
        mind.commit_hand_edits()
        _warn_if_memory_shrank(mind, desk.inbox, report)
        recent = recent_lines(mind, desk.strength)
        if not should_yield():
            reflect(desk)
        news = _what_sleep_reads(mind) != mind.state.read(_FULL_STATE, "") or bool(mind.state.read(STRENGTH_STATE, {}))
        with mind.change("Consolidate memory in sleep") as change:
            editor = FactEditor(desk, change, report)
            always: list[Callable[[], object]] = [
                lambda: expire(editor),
                lambda: specialist_lifecycle.retire(editor),
                lambda: drop_faded(desk.mind, change),
            ]
            if_changed: list[Callable[[], object]] = [
                lambda: consolidation.merge(editor),
                lambda: consolidation.rescore(editor),
                lambda: consolidation.promote(editor, recent),
                lambda: consolidation.find_contradictions(editor),
                lambda: judge_pairs(editor),
                lambda: links.relate(editor),
                lambda: links.mend(editor),
                lambda: specialist_lifecycle.mend(editor),
                lambda: specialist_lifecycle.grow(editor, recent),
                lambda: desk.strength.save(change),
            ]
            for step in always + if_changed * news:
                if should_yield():
                    report.remarks.append("Woke early; the rest waits for the next sleep.")
                    finished = False
                    break
                step()
        report.commit = change.commit
        if finished and (news or change.commit):
            editor.update_index()
            mind.state.write(_FULL_STATE, _what_sleep_reads(mind))
    return report


def _warn_if_memory_shrank(mind: Mind, inbox: Inbox, report: SleepReport) -> None:
    if warning := take_shrink_warning(mind):
        inbox.deliver("sleep", fixed(warning))
        report.remarks.append(warning)


def _what_can_change(mind: Mind) -> str:
    watched = (
        mind.root / MEMORY,
        mind.root / log_path(mind.clock.now().date()),
        mind.state_dir / f"{STRENGTH_STATE}.json",
    )
    return repr([stamp(path) for path in watched])


def _what_sleep_reads(mind: Mind) -> str:
    """Git's ids for MEMORY.md and memory/, and the settings."""
    return mind.git.call("ls-tree", "HEAD", "--", MEMORY, "memory").stdout.decode() + repr(mind.settings.sleep)
