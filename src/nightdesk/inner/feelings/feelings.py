"""Feelings in memory/self/feelings.md. One is an entry: its first line never changes, and episodes follow it."""

from dataclasses import dataclass
from datetime import datetime

from nightdesk.inner.feelings.appraisal import Appraisal
from nightdesk.inner.feelings.fading import felt, rekindled, too_weak
from nightdesk.inner.feelings.guidance import patience
from nightdesk.inner.likeness import Compare
from nightdesk.language.text import clip
from nightdesk.memory.entries import add_entry, remove_entry, replace_entry, set_meta
from nightdesk.memory.entry_meta import days_since, number, stamp
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

PATH = "memory/self/feelings.md"
NOTICEABLE = 0.3  # what is left of even the strongest feeling sinks below this
_RECALLS = 0.45
_SAME_MATTER = 0.7
_MOST_LINES = 11
_SEARCHED = 100
_HAPPENED = "Happened "


@dataclass(frozen=True)
class Feeling:
    entry: Entry
    valence: float
    intensity: float
    strength: float  # as felt now
    age: float | None  # in days; None for one that the owner wrote

    @property
    def name(self) -> str:
        return clip(self.entry.text.partition("\n")[0].partition(":")[0], 40)

    @property
    def episode(self) -> str:
        """The owner's words that first caused it."""
        lines = self.entry.text.split("\n")
        return next((line.partition(": ")[2] for line in lines if line.startswith(_HAPPENED)), lines[0])


def feelings(mind: Mind | Change) -> list[Feeling]:
    """All of them, the most strongly felt first."""
    now = mind.clock.now()
    return sorted((_feeling(entry, now) for entry in mind.document(PATH).entries), key=lambda f: -f.strength)


def strongest(mind: Mind) -> list[Feeling]:
    """Up to three that are felt now."""
    if not mind.settings.inner.feelings:
        return []
    return [feeling for feeling in feelings(mind) if feeling.strength > NOTICEABLE][:3]


def mood(mind: Mind) -> float:
    """From -1, worried, to 1, glad. Faint feelings give a faint mood."""
    present = strongest(mind)
    return sum(f.valence * f.strength for f in present) / max(1.0, sum(f.strength for f in present))


def keep(
    change: Change, classifier: Classifier, compare: Compare, appraisal: Appraisal, happened: Labelled, when: datetime
) -> None:
    """Files an appraisal. Older feelings about a like matter are recalled by it, and regain strength."""
    episode = f'{_HAPPENED}{when:%Y-%m-%d}: "{clip(happened.text, 200)}"\nRetold: {appraisal.retold.text}'
    known = feelings(change)[:_SEARCHED]
    scores = compare(happened.text, [feeling.episode for feeling in known])
    filed = False
    for score, old in sorted(zip(scores, known, strict=True), key=lambda pair: -pair[0])[:3]:
        if score < _RECALLS or old.age is None:
            continue
        level = {"level": f"{rekindled(old.strength, appraisal.intensity, old.intensity):.3f}", "recalled": stamp(when)}
        fits = old.valence * appraisal.valence > 0 and old.intensity >= appraisal.intensity
        if not filed and score >= _SAME_MATTER and fits and old.entry.text.count("\n") < _MOST_LINES:
            longer = derive(
                f"{old.entry.text}\n{episode}", classifier.label_entry(old.entry), happened, appraisal.retold
            )
            replace_entry(change, old.entry, longer, meta=level)
            filed = True
        else:
            set_meta(change, old.entry, **level)
    if not filed:
        first = ": ".join(filter(None, (appraisal.feeling, appraisal.conclusion)))
        text = derive(f"{first}\n{episode}", happened, appraisal.retold)
        meta = {"at": stamp(when), "valence": appraisal.valence, "intensity": appraisal.intensity}
        add_entry(change, PATH, text, ("Feelings",), meta)
    change.note("Appraised a conversation.")


def reappraise(classifier: Classifier, change: Change, feeling: Feeling, view: Labelled) -> None:
    today = f"{change.clock.now():%Y-%m-%d}"
    text = f"{feeling.entry.text}\nReappraised {today}: {view.text}"
    longer = derive(text, classifier.label_entry(feeling.entry), view)
    replace_entry(change, feeling.entry, longer, meta={"reappraised": today})


def drop_faded(mind: Mind, change: Change) -> int:
    """Drops the feelings that are too weak for their age, and says how many. The logs keep what happened."""
    if not mind.settings.inner.feelings:
        return 0
    slowed = patience(mind)
    weak = [f for f in feelings(change) if f.age is not None and too_weak(f.intensity, f.age / slowed)]
    for feeling in weak:
        remove_entry(change, feeling.entry)
    if weak:
        change.note(f"Let go of faded feelings: {len(weak)}.")
    return len(weak)


def _feeling(entry: Entry, now: datetime) -> Feeling:
    valence, intensity = number(entry, "valence", 0, -1, 1), number(entry, "intensity", 0.5, 0, 1)
    age, since_recall = days_since(entry, now), days_since(entry, now, "recalled")
    if since_recall is None:
        strength = felt(intensity, valence, age or 0.0)
    else:
        strength = felt(intensity, valence, since_recall, number(entry, "level", 0, 0, 1))
    return Feeling(entry, valence, intensity, strength, age)
