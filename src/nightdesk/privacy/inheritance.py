"""A label follows `from:` and `guess:` to all that was made from a text. It is worked out at each use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from nightdesk.language.text import sentences
from nightdesk.language.words import content_words
from nightdesk.privacy.labels import SECOND_JUDGE, Origin, guessed_from, origin_of
from nightdesk.store.records import Entry

if TYPE_CHECKING:
    from nightdesk.privacy.classifier import Verdict

    Judged = tuple[Entry, Verdict]  # with the verdict on the entry alone
    FindSources = Callable[[Sequence[str]], list[Judged]]
    Judge = Callable[[str], Verdict]

_MADE_FROM = "made from private text"
_NOT_KEPT = "made from text that read as private, and is not kept"
_BY_THE_JUDGE = "the local model, as a second judge, took it for personal"


def inherit(judged: Sequence[Judged], find: FindSources, judge: Judge) -> list[Verdict]:
    """Each entry's verdict, once its sources and theirs are counted. A mark outranks a guess."""
    entries, verdicts = [entry for entry, _ in judged], [verdict for _, verdict in judged]
    made_from: dict[str, list[int]] = defaultdict(list)
    read = 0
    while read < len(entries):
        asked = set(made_from)
        for at in range(read, len(entries)):
            for ref in _links(entries[at], verdicts[at]):
                made_from[ref].append(at)
        read = len(entries)
        for entry, verdict in find(wanted) if (wanted := sorted(made_from.keys() - asked)) else ():
            entries.append(entry)
            verdicts.append(verdict)

    found = {entry.ref for entry in entries[len(judged) :]}
    for at, entry in enumerate(entries):
        # A guess about a text that is gone cannot be judged again, so it stands.
        gone = set(guessed_from(entry)) - found - {entry.ref}
        if gone and not verdicts[at].private and entry.marked is None:
            reason = _BY_THE_JUDGE if SECOND_JUDGE in gone else _NOT_KEPT
            verdicts[at] = replace(verdicts[at], private=True, reasons=(reason,), by_owner=False)

    spreading = [at for at in range(len(judged), len(entries)) if verdicts[at].private]
    while spreading:
        source = spreading.pop()
        verdict = verdicts[source]
        for at in made_from.get(entries[source].ref, ()):
            if _strength(verdicts[at]) >= _strength(verdict):
                continue
            if not (verdict.guessed and _is_spared(entries[at], entries[source], judge)):
                verdicts[at] = _passed_on(verdict)
                spreading += [at] * (at >= len(judged))
    return verdicts[: len(judged)]


def stands_apart(fact: str, message: str, judge: Judge) -> bool:
    """Whether the fact comes from the harmless sentences of a message, and takes no word from the private ones.

    So does a clearly harmless fact from a message that reads as private only narrowly.
    """
    whole, own = judge(message), judge(fact)
    if whole.private and whole.unsure and not (own.private or own.unsure):
        return True
    if len(parts := sentences(message)) < 2:
        return False
    harmless: set[str] = set()
    private: set[str] = set()
    for sentence in parts:
        (private if judge(sentence).private else harmless).update(content_words(sentence))
    words = content_words(fact)
    # With no private sentence, the whole is what tells, and any part may give it away.
    return bool(private) and words.isdisjoint(private - harmless) and 2 * len(words & harmless) > len(words)


def _links(entry: Entry, verdict: Verdict) -> set[str]:
    is_settled = entry.marked is not None or (verdict.private and verdict.by_owner)
    return set() if is_settled else {*entry.sources, *guessed_from(entry)} - {entry.ref}


def _strength(verdict: Verdict) -> int:
    return verdict.private + (verdict.private and verdict.by_owner)


def _is_spared(entry: Entry, source: Entry, judge: Judge) -> bool:
    """Only the owner's own words can be traced. A model's may reword anything that it has read."""
    in_owners_words = not entry.speaker and origin_of(entry) is origin_of(source) is Origin.OWNER
    return in_owners_words and stands_apart(entry.text, source.text, judge)


def _passed_on(verdict: Verdict) -> Verdict:
    why = "; ".join(verdict.reasons)
    return verdict if why.startswith("made from") else replace(verdict, reasons=(f"{_MADE_FROM} ({why})",))
