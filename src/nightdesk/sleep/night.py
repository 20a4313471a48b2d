"""Sleep: a quick pass that is nearly free, and a full one for when the owner is away."""

from collections.abc import Callable
from contextlib import suppress

from nightdesk.desk import Desk
from nightdesk.memory.logs import log_path
from nightdesk.memory.shrinkage import shrink_warning
from nightdesk.memory.strength import STATE as STRENGTH_STATE
from nightdesk.privacy.labels import fixed
from nightdesk.sleep.ledger import LOCK, Ledger
from nightdesk.sleep.report import Report
from nightdesk.sleep.views import Views, views
from nightdesk.store.files import stamp
from nightdesk.store.layout import MEMORY
from nightdesk.store.lock import Busy
from nightdesk.store.mind import Mind

_QUICK_STATE = "quick-pass"
_FULL_STATE = "slept"


def quick_pass(desk: Desk) -> Report:
    """Decays the buffer, promotes what has earned it and watches MEMORY.md's size. It calls no language model."""
    mind, report = desk.mind, Report()
    if _what_can_change(mind) == mind.state.read(_QUICK_STATE, ""):
        return report
    with suppress(Busy), mind.lock(LOCK, wait=False):
        seen = _what_can_change(mind)
        recent, ledger = _look(desk, report), Ledger(mind)
        if any(not ledger.has("promoted", line.ref) for line in recent.promotable):
            from nightdesk.sleep.bed import Bed
            from nightdesk.sleep.consolidation import promote

            with mind.change("Promote log lines that keep proving useful") as change:
                promote(Bed(desk, change, report), recent)
            report.commit = change.commit
        mind.state.write(_QUICK_STATE, seen)
    return report


def sleep(desk: Desk, should_yield: Callable[[], bool] = lambda: False) -> Report:
    """One commit, or none. When `should_yield` turns true, the steps that are done are kept and the rest wait."""
    from nightdesk.inner.affect.feelings import let_go
    from nightdesk.inner.identity.reflection import reflect
    from nightdesk.sleep import consolidation, links, neurogenesis
    from nightdesk.sleep.bed import Bed
    from nightdesk.sleep.forgetting import expire
    from nightdesk.sleep.weighing import weigh

    mind, report, finished = desk.mind, Report(), True
    with mind.lock(LOCK):
        mind.commit_hand_edits()
        recent = _look(desk, report)
        if not should_yield():
            reflect(desk)
        news = _what_sleep_reads(mind) != mind.state.read(_FULL_STATE, "") or bool(mind.state.read(STRENGTH_STATE, {}))
        with mind.change("Consolidate memory in sleep") as change:
            bed = Bed(desk, change, report)
            with_time: list[Callable[[], object]] = [
                lambda: expire(bed),
                lambda: neurogenesis.retire(bed),
                lambda: let_go(desk, change),
            ]
            with_news: list[Callable[[], object]] = [
                lambda: consolidation.merge(bed),
                lambda: consolidation.rescore(bed),
                lambda: consolidation.promote(bed, recent),
                lambda: consolidation.find_contradictions(bed),
                lambda: weigh(bed),
                lambda: links.relate(bed),
                lambda: links.mend(bed),
                lambda: neurogenesis.mend(bed),
                lambda: neurogenesis.grow(bed, recent),
                lambda: desk.strength.save(change),
            ]
            for step in with_time + with_news * news:
                if should_yield():
                    report.remarks.append("Woke early; the rest waits for the next sleep.")
                    finished = False
                    break
                step()
        report.commit = change.commit
        if finished and (news or change.commit):
            bed.promote_vectors()
            mind.state.write(_FULL_STATE, _what_sleep_reads(mind))
    return report


def _look(desk: Desk, report: Report) -> Views:
    if warning := shrink_warning(desk.mind):
        desk.inbox.deliver("sleep", fixed(warning))
        report.remarks.append(warning)
    return views(desk.mind, desk.strength)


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
