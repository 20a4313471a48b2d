"""Chooses the log lines, themes and older memories for a dream. It needs no language model."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING

from nightdesk.inner.likeness import likeness
from nightdesk.inner.tone.signs import signs
from nightdesk.language.courtesy import is_small_talk
from nightdesk.language.reactions import corrects
from nightdesk.language.subjects import subject_stems, subject_words, subjects
from nightdesk.language.text import own_words
from nightdesk.privacy.labels import Origin, origin_of
from nightdesk.sleep.dreams.dream_journal import WHAT_IF, ideas, journals, unmarked
from nightdesk.store.documents import Entry
from nightdesk.store.layout import MEMORY

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_MOST_LINES = 5
_MOST_THEMES = 3
_MATTERS = 0.6  # of the weightiest line's weight
_DISTANT = timedelta(days=7)
_LINKED = 0.25
_TOUCHES = 0.4
_RECENT_JOURNALS = 7


@dataclass(frozen=True)
class DreamMaterial:
    lines: list[Entry]  # the owner's weightiest, in the order said
    themes: dict[str, list[Entry]]
    links: list[tuple[Entry, Entry]]  # one of `lines`, and a distant memory
    stray: list[Entry]  # a memory picked by chance
    recent: list[Entry]  # ideas from the last journal
    revisited: list[tuple[Entry, Entry]]  # an earlier hypothesis, and one of `lines` that touches on it


def gather(desk: "Desk", said: Sequence[Entry], today: date) -> DreamMaterial:
    telling = (line for line in said if subject_stems(line.text[:2000]) and not is_small_talk(line.text))
    distinct = list({line.text: line for line in telling}.values()) or list(said[-1:])
    weightiest = sorted(distinct, key=_weight, reverse=True)[:_MOST_LINES]
    weightiest = [line for line in weightiest if _weight(line) >= _MATTERS * _weight(weightiest[0])]
    lines = [line for line in distinct if line in weightiest]
    links = _links(desk, weightiest[:3], said)
    earlier = [path for path in journals(desk.mind) if path < f"dreams/{today}"][-_RECENT_JOURNALS:]
    past = [ideas(desk.mind, path) for path in earlier]
    hypotheses = [idea for night in past for idea in night if idea.headings[-1:] == (WHAT_IF,)]
    facts = [
        e for e in desk.mind.document(MEMORY).entries if _is_distant(e, said) and all(e != far for _, far in links)
    ]
    stray = random.Random(str(today)).sample(facts, min(1, len(facts)))
    return DreamMaterial(
        lines, _themes(distinct), links, stray, past[-1][:2] if past else [], _touched(desk, hypotheses, lines)
    )


def _weight(line: Entry) -> float:
    """What the owner tells of their life, and with feeling, counts for more than an errand or a correction."""
    text = own_words(line.text)
    frustration, playfulness, urgency, _, fatigue = signs(text)
    about_owner = bool({"i", "my", "we", "our", "i'm", "i've"} & set(text.lower().split()))
    feeling = min(3, max(frustration, playfulness / 2, urgency, fatigue, 0))
    return (min(8, len(subject_stems(text))) + feeling + 3 * about_owner) / (2 if corrects(text) else 1)


def _themes(lines: Sequence[Entry]) -> dict[str, list[Entry]]:
    """The things named in the weightiest lines, each with the lines that speak of it."""
    texts = {line: own_words(line.text) for line in sorted(lines, key=_weight, reverse=True)}
    named = [thing for text in texts.values() for _, thing in subjects(text)]
    # A line may name nothing after a "the" or a "my", and one in another language never does.
    named += [
        max(subject_words(text), key=len) for text in texts.values() if subject_words(text) and not subjects(text)
    ]
    roots = {line: subject_stems(text) for line, text in texts.items()}
    themes: dict[str, list[Entry]] = {}
    for thing in named:
        uses = [line for line in lines if roots[line] & subject_stems(thing)]
        if uses and not any(set(uses) <= set(covered) for covered in themes.values()):
            themes[thing] = uses
        if len(themes) == _MOST_THEMES:
            break
    return themes


def _is_distant(entry: Entry, said: Sequence[Entry]) -> bool:
    old = entry.date is None or entry.date <= (said[-1].date or date.max) - _DISTANT
    own = {line.ref for line in said}
    return old and origin_of(entry) is Origin.OWNER and own.isdisjoint((entry.ref, *entry.sources))


def _links(desk: "Desk", lines: Sequence[Entry], said: Sequence[Entry]) -> list[tuple[Entry, Entry]]:
    links: dict[Entry, Entry] = {}
    for line in lines:
        hits = [hit.entry for hit in desk.recall.search(line.text[:500], 20)]
        far = [e for e in hits if e.path.startswith(("memory/", MEMORY)) and _is_distant(e, said) and e not in links][
            :5
        ]
        scores = likeness(desk.mind, desk.encoder, line.text, [entry.text for entry in far])
        related = [(score, e) for score, e in zip(scores, far, strict=True) if _LINKED <= score < 0.9]
        if related:
            links[max(related, key=lambda pair: pair[0])[1]] = line
    return [(line, far) for far, line in links.items()][:2]


def _touched(desk: "Desk", hypotheses: Sequence[Entry], lines: Sequence[Entry]) -> list[tuple[Entry, Entry]]:
    pairs = []
    for hypothesis in hypotheses:
        scores = likeness(desk.mind, desk.encoder, unmarked(hypothesis), [line.text for line in lines])
        if max(scores) >= _TOUCHES:
            pairs.append((max(scores), hypothesis, lines[scores.index(max(scores))]))
    return [(hypothesis, line) for _, hypothesis, line in sorted(pairs, key=lambda pair: -pair[0])[:2]]
