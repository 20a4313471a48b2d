"""Gathers what code can find for a dream, without what an earlier dream has told. It needs no language model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, partial
from typing import TYPE_CHECKING

from nightdesk.agenda import calendars
from nightdesk.agenda.jobs import BUILT_INS, load_jobs
from nightdesk.inner.likeness import Compare, comparer
from nightdesk.memory.dreamt import HYPOTHESIS, journals, unmarked
from nightdesk.sleep.dreams import plans, remarks, stale
from nightdesk.sleep.dreams.dream_journal import CLASHES, QUESTION, REVISITED, THREADS
from nightdesk.sleep.dreams.findings import Finding
from nightdesk.sleep.dreams.remarks import Remark, on_the_matter, spoken
from nightdesk.sleep.dreams.threads import Thread, threads
from nightdesk.store.layout import MEMORY
from nightdesk.store.records import Entry

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_JOURNALS_READ = 120
_MOST_OF_A_KIND = 2
_HYPOTHESIS_STAYS_OPEN = timedelta(days=21)
_TOLD_AGAIN_AFTER = timedelta(days=300)  # as a birthday comes round


@dataclass(frozen=True)
class Material:
    said: list[Remark]
    facts: list[Remark]
    calendar: list[calendars.Happening]
    told: list[Entry]  # the items of earlier dreams
    hypotheses: list[Entry]  # those of them that no dream has come back to
    threads: list[Thread]
    findings: list[Finding]


def search(desk: "Desk") -> Material:
    mind, now = desk.mind, desk.mind.clock.now()
    today, compare = now.date(), comparer(mind, lambda: desk.encoder)
    said, facts = remarks.remarks(mind, today), remarks.facts(mind)
    calendars.refresh(mind, None)
    calendar = calendars.between(mind, now, now + plans.AHEAD)
    told = [entry for path in journals(mind)[-_JOURNALS_READ:] for entry in mind.document(path).entries]
    told = [entry for entry in told if entry.sources and (entry.date or today) > today - _TOLD_AGAIN_AFTER]
    hypotheses = [
        entry
        for entry in told
        if entry.text.startswith(HYPOTHESIS)
        and ".md:" not in entry.text  # a pair of lines, as dreams once listed them
        and (entry.date or today) > today - _HYPOTHESIS_STAYS_OPEN
        and entry.ref not in cited(told, REVISITED)
    ]
    is_errand = cache(partial(remarks.is_errand, desk.encoder))
    items = stale.to_dos(mind)
    in_hand = [item.text for item in items] + [each.title.text for each in calendar]
    in_hand += [job.text for job in load_jobs(mind)[0] if job.do not in BUILT_INS]
    found = [
        *stale.promises(compare, facts, said, in_hand, now),
        *stale.waiting_items(mind, compare, items, said, today),
        *_revisited(compare, hypotheses, said),
    ]
    for plan in plans.plans(compare, facts, said, now):
        found += [
            *plans.against_the_calendar(compare, plan, calendar, now),
            *plans.unreported(compare, plan, said, now),
        ]
    running = threads(compare, is_errand, said, cited(told, THREADS), today)
    return Material(said, facts, calendar, told, hypotheses, running, _news(compare, found, told))


def cited(told: Sequence[Entry], heading: str) -> set[str]:
    return {ref for entry in told if entry.headings[-1:] == (heading,) for ref in entry.sources}


def _news(compare: Compare, found: Sequence[Finding], told: Sequence[Entry]) -> list[Finding]:
    """One for a matter and a few of a kind; the rest can wait for another night."""
    kept: list[Finding] = []
    for finding in found:
        first = finding.cites[0]
        alike = [each.cites[0].text for each in kept if each.heading == finding.heading]
        # A fact and the line that it was made from are one thing.
        refs = (first.ref, *first.sources) if first.path == MEMORY else (first.ref,)
        is_new = cited(told, finding.heading).isdisjoint(refs)
        if finding.heading == QUESTION:  # one is enough, and none of a plan that may not have gone ahead
            is_new = is_new and not alike and cited(told, CLASHES).isdisjoint(refs)
        if is_new and len(alike) < _MOST_OF_A_KIND and not any(on_the_matter(compare, first.text, alike)):
            kept.append(finding)
    return kept


def _revisited(compare: Compare, hypotheses: Sequence[Entry], said: Sequence[Remark]) -> Iterator[Finding]:
    """Code can set the two side by side. Only a capable model says whether the one bears out the other."""
    for entry in hypotheses:
        idea = Remark(entry, unmarked(entry))
        later = [each for each in remarks.taken_up(compare, idea, said) if len(each.stems & idea.stems) > 1]
        if entry.date and (later := [each for each in later if each.entry.ref not in entry.sources]):
            text = f"On {spoken(entry.date)} I wondered: {idea.quoted} {later[-1].told}."
            yield Finding(REVISITED, text, (entry, later[-1].entry))
