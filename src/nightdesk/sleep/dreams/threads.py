"""Finds a matter that the owner has come back to on several days of the week."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from nightdesk.inner.likeness import Compare
from nightdesk.language.languages import ENGLISH
from nightdesk.language.subjects import subject_stems
from nightdesk.language.words import has_any
from nightdesk.sleep.dreams.dream_journal import THREADS
from nightdesk.sleep.dreams.findings import Finding
from nightdesk.sleep.dreams.remarks import Remark

WEEK = timedelta(days=7)
_FEWEST_DAYS = 3
_MOST_QUOTED = 4
_MOST_THREADS = 2
_MOST_WITH_A_WORD = 24
_HOLDS_TOGETHER = 0.4  # a remark's mean likeness to the others
_REPEATS = 0.8
_ROUTINE_DAYS = 5  # of the three weeks before
_FEWEST_STEMS = 2
_EVERYDAY = subject_stems(" ".join(ENGLISH.words("everyday_matters")))


@dataclass(frozen=True)
class Thread:
    remarks: tuple[Remark, ...]  # one for each day, in order

    def finding(self, name: str = "") -> Finding:
        shown = (self.remarks[0], *self.remarks[1:][1 - _MOST_QUOTED :])
        lead = f"{name} came up" if name else "You came back to one matter"
        story = " ".join(f"{each.day:%A}: {each.quoted}." for each in shown)
        return Finding(THREADS, f"{lead} on {len(self.remarks)} days. {story}", tuple(each.entry for each in shown))


def threads(
    compare: Compare, is_errand: Callable[[Remark], bool], said: Sequence[Remark], told: set[str], today: date
) -> list[Thread]:
    """The longest first. `told` has the ids that earlier threads cited: a matter is told once while those are recent."""
    week = [each for each in said if (each.day or today) >= today - WEEK and len(each.stems) >= _FEWEST_STEMS]
    before = [each for each in said if (each.day or today) < today - WEEK]
    candidates = []
    for stem in sorted({stem for each in week for stem in each.stems} - _EVERYDAY):
        group = [each for each in week if stem in each.stems][-_MOST_WITH_A_WORD:]
        if _days(group) >= _FEWEST_DAYS and _days([each for each in before if stem in each.stems]) < _ROUTINE_DAYS:
            group = _coherent(compare, group)
            if _days(group) >= _FEWEST_DAYS and _is_lived(group, is_errand):
                candidates.append(group)
    found, used = [], set(told)
    for group in sorted(candidates, key=_days, reverse=True):
        refs = {each.entry.ref for each in group}
        if used.isdisjoint(refs):
            fullest = {each.day: each for each in sorted(group, key=lambda each: len(each.stems))}
            found.append(Thread(tuple(each for each in group if each in fullest.values())))
        used |= refs
    return found[:_MOST_THREADS]


def _days(group: Sequence[Remark]) -> int:
    return len({each.day for each in group})


def _is_lived(group: Sequence[Remark], is_errand: Callable[[Remark], bool]) -> bool:
    """It is about the owner's life, and is not mostly errands."""
    return any(has_any(each.text, "about_oneself") for each in group) and 2 * sum(map(is_errand, group)) < len(group)


def _coherent(compare: Compare, group: Sequence[Remark]) -> list[Remark]:
    """Without what only says the same again, and without what shares the word but not the matter."""
    alike = [compare(each.text, [other.text for other in group]) for each in group]

    def repeats(at: int, earlier: int) -> bool:
        return alike[at][earlier] >= _REPEATS and len(group[at].stems - group[earlier].stems) < _FEWEST_STEMS

    kept = [at for at in range(len(group)) if not any(repeats(at, earlier) for earlier in range(at))]
    while len(kept) > 1:
        fit, worst = min((sum(alike[at][to] for to in kept if to != at) / (len(kept) - 1), at) for at in kept)
        if fit >= _HOLDS_TOGETHER:
            break
        kept.remove(worst)
    return [group[at] for at in kept]
