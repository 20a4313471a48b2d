"""Ways that solved a problem or got around a failing tool, in memory/self/how-tos.md."""

import json
import re
from collections.abc import Sequence

from nightdesk.errors import NightdeskError
from nightdesk.inner.dialogue import Feedback
from nightdesk.inner.likeness import Compare
from nightdesk.language.subjects import subject_words
from nightdesk.language.text import clip
from nightdesk.memory.entries import add_entry, remove_entry
from nightdesk.memory.entry_meta import number, oldest_first, stamp
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

PATH = "memory/self/how-tos.md"
_FITS = 0.5
_SAME_PROBLEM = 0.75
_MOST_KEPT = 60
_OWN_WAY = re.compile(r"\b(?:by \w+ing|instead|had to|turn(?:s|ed) out|the (?:fix|trick|problem) was)\b", re.I)


def problem(entry: Entry) -> str:
    return entry.text.partition("\n")[0].removeprefix("Problem: ")


def times_worked(entry: Entry) -> int:
    return int(number(entry, "worked", 1, 1, 1000))


def keep(change: Change, classifier: Classifier, compare: Compare, feedback: Feedback) -> None:
    """The way is the last reply, unless the owner tells of one they found. It replaces an older way."""
    way = feedback.reaction if _OWN_WAY.search(feedback.reaction.text) else feedback.reply
    # After a mere greeting, only the owner's own account can say what the problem was.
    if len(subject_words(way.text)) >= 2 and (feedback.has_request or way is feedback.reaction):
        asked = feedback.request if feedback.has_request else way
        request, *rest = map(classifier.label_entry, (asked, way, feedback.reaction))
        _add(change, compare, request, derive(way.text, *rest))


def keep_detour(change: Change, compare: Compare, request: Labelled, tried: Sequence[tuple[str, bool]]) -> None:
    """`tried` holds a turn's tool calls, each with whether it worked. Only names are kept: results may be outside text."""
    worked = {name for name, ok in tried if ok}
    failed = [name for name, _ in tried if name not in worked]
    if failed and tried[-1][1]:
        _add(change, compare, request, fixed(f"The tool {tried[-1][0]}, after {failed[0]} had failed."))


def _add(change: Change, compare: Compare, request: Labelled, way: Labelled) -> None:
    asked, known = clip(request.text, 160), oldest_first(change.document(PATH).entries)
    scores = compare(asked, [problem(entry) for entry in known])
    same = [entry for entry, score in zip(known, scores, strict=True) if score >= _SAME_PROBLEM]
    for entry in same or known[: 1 - _MOST_KEPT]:
        remove_entry(change, entry)
    text = derive(f"Problem: {asked}\nWhat worked: {clip(way.text, 500)}", request, way)
    meta = {"at": stamp(change.clock.now()), "worked": 1 + sum(map(times_worked, same))}
    add_entry(change, PATH, text, ("How-tos",), meta)
    change.note("Kept a how-to.")


def fitting(mind: Mind, compare: Compare, message: str) -> Entry | None:
    known = mind.document(PATH).entries
    scored = zip(compare(message, [problem(entry) for entry in known]), known, strict=True)
    score, best = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    return best if score >= _FITS else None


def make_skill(mind: Mind, classifier: Classifier, entry: Entry, name: str) -> str:
    """Writes the how-to as skills/NAME/SKILL.md. Its words go in the body only, where `forget` can follow them."""
    path = f"skills/{name}/SKILL.md"
    if (mind.root / path).exists():
        raise NightdeskError(f"{path} exists already. Choose another name, or edit that file.")
    with mind.change("Make a skill of a how-to") as change:
        description = f"How to handle: {name.replace('-', ' ')}"
        change.write(path, f"---\nname: {json.dumps(name)}\ndescription: {json.dumps(description)}\n---\n")
        add_entry(change, path, derive(entry.text, classifier.label_entry(entry)))
    return path
