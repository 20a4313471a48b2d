"""Learned rules in memory/self/dispositions.md: when this happens, I do that."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from nightdesk.inner.likeness import Compare
from nightdesk.language.comparing import contrary
from nightdesk.language.reactions import gist, mends_an_answer
from nightdesk.language.subjects import subject_stems
from nightdesk.language.text import clip
from nightdesk.memory.entries import add_entry, remove_entry, replace_entry, set_meta
from nightdesk.memory.entry_meta import number, oldest_first, stamp
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

PATH = "memory/self/dispositions.md"
_FITS = 0.22
_FITS_ALL = 0.3  # a rule for every message yields to one that is close to this message
_SAME_SITUATION = 0.28
_SAME_QUESTION = 0.7
_SHARED_WORD = 0.08  # two requests to "summarise" are alike, whatever their subjects
_MOST_SHOWN = 3
_MOST_KEPT = 60
_SAME_ACTION = 0.65
_ALWAYS, _WHERE_IT_APPLIES = "Whatever I am asked", "Where it applies"
_CORRECTED = re.compile(
    rf'(?:When asked something like "(.*?)"|({_ALWAYS})|{_WHERE_IT_APPLIES}), I follow this correction: "(.*)"', re.S
)
_RULE = re.compile(rf"(?:(?:When(?:ever)?|If) (.*?)|({_ALWAYS})),\s+(.*)", re.S | re.I)


@dataclass(frozen=True)
class Lesson:
    """A rule just learned, with the strongest feeling of its conversation."""

    rule: Labelled
    intensity: float
    hurt: bool

    @property
    def weight(self) -> float:
        return self.intensity * (2 if self.hurt else 1)


@dataclass(frozen=True)
class Disposition:
    entry: Entry
    situation: str
    action: str
    weight: float

    @property
    def history(self) -> list[tuple[str, str]]:
        """Its latest weights, each with its day."""
        return re.findall(r"(\d{4}-\d\d-\d\d)=([\d.]+)", self.entry.meta.get("history", ""))

    @property
    def is_one_answer(self) -> bool:
        """It gives the right answer to one question, and says nothing of how to answer others."""
        found = _CORRECTED.fullmatch(self.entry.text)
        return bool(found and found[1] and mends_an_answer(found[3], found[1]))

    def prompt_line(self, capable: bool) -> str:
        """It ends on what to do, since a small model follows the last thing that it read."""
        if not (found := _CORRECTED.fullmatch(self.entry.text)):
            return f"Your rule: {clip(self.entry.text, 300)}"
        if self.is_one_answer:
            return f'When you last answered "{clip(found[1], 120)}", the owner corrected you: {gist(self.action)}'
        if not capable:
            return f"Follow the owner's rule, without mentioning it: {gist(self.action)}"
        occasion = f', for requests like "{clip(found[1], 60)}"' if found[1] else ""
        return f"The owner's rule{occasion}: {gist(self.action)}"


def from_correction(correction: str, request: str | None = None, general: bool = False) -> str:
    occasion = _ALWAYS if general else f'When asked something like "{request}"' if request else _WHERE_IT_APPLIES
    return f'{occasion}, I follow this correction: "{correction}"'


def dispositions(entries: Iterable[Entry]) -> list[Disposition]:
    """The weightiest first. One written by hand weighs 1."""
    found = [Disposition(entry, *_parts(entry.text), number(entry, "weight", 1, 0, 100)) for entry in entries]
    return sorted(found, key=lambda disposition: -disposition.weight)


def fitting(mind: Mind, compare: Compare, message: str) -> list[Disposition]:
    """Up to three that fit. Of two that contradict each other, the later word stands."""
    known = [
        d
        for d in dispositions(mind.document(PATH).entries)
        if not d.is_one_answer or _asks_again(compare, message, d.situation)
    ]
    fits = zip(_closeness(compare, message, known), known, strict=True)
    ranked = [d for fit, d in sorted(fits, key=lambda pair: -pair[0] * pair[1].weight ** 0.3) if fit >= _FITS]
    return [d for d in ranked if not any(_overrules(other, d) for other in ranked)][:_MOST_SHOWN]


def _asks_again(compare: Compare, message: str, question: str) -> bool:
    """The capital of Chile is close in meaning to that of Peru, so every subject and number must come back too."""

    def named(text: str) -> set[str]:
        return subject_stems(text) | set(re.findall(r"\d+", text))

    return named(question) <= named(message[:1000]) and compare(message, [question])[0] >= _SAME_QUESTION


def _closeness(compare: Compare, message: str, known: Sequence[Disposition]) -> list[float]:
    """To the situation, the action and both together: the situation alone takes "suggest a song" for "suggest a book"."""
    views = [(d.situation, gist(d.action), f"{d.situation} {d.action}") for d in known]
    scores, asked = compare(message, [text for view in views for text in view]), subject_stems(message[:1000])
    return [
        _FITS_ALL
        if d.situation == _ALWAYS
        else fmean(scores[3 * n : 3 * n + 3]) + _SHARED_WORD * bool(asked & subject_stems(views[n][2]))
        for n, d in enumerate(known)
    ]


def learn(change: Change, classifier: Classifier, compare: Compare, lesson: Lesson) -> None:
    situation, action = _parts(lesson.rule.text)
    known = dispositions(change.document(PATH).entries)
    situations = compare(situation, [d.situation for d in known])
    actions = compare(action, [d.action for d in known])
    same = None
    for old, near, alike in zip(known, situations, actions, strict=True):
        if (near < _SAME_SITUATION and _ALWAYS not in (situation, old.situation)) or "at" not in old.entry.meta:
            continue
        if (old.is_one_answer or mends_an_answer(action, situation)) and not _asks_again(
            compare, situation, old.situation
        ):
            continue
        if contrary(old.action, action):
            _weaken(change, old, lesson.weight)
        elif same is None and (alike >= _SAME_ACTION or subject_stems(old.action) == subject_stems(action)):
            same = old
    if same:
        _reinforce(change, classifier, same, lesson)
        return
    meta = _weighed(change, [], lesson.weight) | {"at": stamp(change.clock.now()), "peak": f"{lesson.weight:.2f}"}
    add_entry(change, PATH, lesson.rule, ("Dispositions",), meta)
    change.note("Learned a disposition.")
    for weakest in dispositions(oldest_first(change.document(PATH).entries)[-2::-1])[_MOST_KEPT - 1 :]:
        remove_entry(change, weakest.entry)


def _reinforce(change: Change, classifier: Classifier, old: Disposition, lesson: Lesson) -> None:
    peak = number(old.entry, "peak", old.weight, 0, 100)
    meta = _weighed(change, old.history, old.weight + lesson.weight)
    meta |= {"at": stamp(change.clock.now()), "peak": f"{max(peak, lesson.weight):.2f}"}
    # Between a rule for every message and one for some, the wider keeps the text.
    wider = (_parts(lesson.rule.text)[0] == _ALWAYS, lesson.weight) > (old.situation == _ALWAYS, peak)
    text = lesson.rule.text if wider else old.entry.text
    replace_entry(change, old.entry, derive(text, classifier.label_entry(old.entry), lesson.rule), meta=meta)
    change.note("Strengthened a disposition.")


def _weaken(change: Change, old: Disposition, by: float) -> None:
    if old.weight - by < 0.05:
        remove_entry(change, old.entry)
        change.note("Dropped a disposition after a contrary lesson.")
    else:
        set_meta(change, old.entry, **_weighed(change, old.history, old.weight - by))
        change.note("Weakened a disposition after a contrary lesson.")


def _weighed(change: Change, history: list[tuple[str, str]], weight: float) -> dict[str, str]:
    steps = [*history, (f"{change.clock.now():%Y-%m-%d}", f"{weight:.2f}")][-5:]
    return {"weight": f"{weight:.2f}", "history": ",".join(map("=".join, steps))}


def _overrules(later: Disposition, earlier: Disposition) -> bool:
    def order(disposition: Disposition) -> tuple[str, int]:
        return disposition.entry.meta.get("at", "always"), disposition.entry.line  # "always" sorts after any date

    both_answers = later.is_one_answer and earlier.is_one_answer
    return order(later) > order(earlier) and (both_answers or contrary(later.action, earlier.action))


def _parts(rule: str) -> tuple[str, str]:
    """The situation and the action. A rule that names no situation is its own."""
    if not (found := _CORRECTED.fullmatch(rule) or _RULE.fullmatch(rule)):
        return rule, rule
    return _ALWAYS if found[2] else found[1] or found[3], found[3]
