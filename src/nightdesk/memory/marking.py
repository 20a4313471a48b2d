"""The owner's switch: marks or releases entries, and what was made from them. No tool calls it, so no model can."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from nightdesk.errors import UsageError
from nightdesk.language.words import content_words
from nightdesk.memory.entries import mark_entry, unmark_entry
from nightdesk.memory.facts import ARCHIVE, CORE_IMPORTANCE
from nightdesk.memory.logs import SWITCH
from nightdesk.memory.naming import stored
from nightdesk.memory.switched import Switched, mark_state
from nightdesk.privacy.labels import Origin, guessed_from, origin_of
from nightdesk.privacy.secrets import find_secrets
from nightdesk.store import earlier_marks
from nightdesk.store.history import VERDICT
from nightdesk.store.layout import BORROWED_FILES, MEMORY, OFFERS, SOUL
from nightdesk.store.mind import Mind
from nightdesk.store.records import PROGRAM, Entry
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.embedding import LoadEncoder
    from nightdesk.privacy.classifier import Classifier


class Switch:
    def __init__(self, mind: Mind, classifier: Classifier, load_encoder: LoadEncoder) -> None:
        self._mind, self._classifier, self._load_encoder = mind, classifier, load_encoder
        self.entries = stored(mind)
        self._by_ref: dict[str, list[Entry]] = defaultdict(list)
        self._made_from: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            self._by_ref[entry.ref].append(entry)
            for ref in _links(entry):
                self._made_from[ref].append(entry)

    def turn(self, change: Change, chosen: Sequence[Entry], private: bool) -> Switched:
        """If it raises, nothing has been staged."""
        for entry in chosen:
            if refusal := self.refusal(entry, private):
                raise UsageError(refusal)
        change.by_owner = True
        change.note(VERDICT)
        return self._mark(change, chosen) if private else self._release(change, chosen)

    def refusal(self, entry: Entry, private: bool) -> str | None:
        """Why this entry cannot be switched, if it cannot."""
        draft = Change(self._mind.root, self._mind.clock, "")
        if not private and find_secrets(entry.text):
            return f"{entry.place} holds a password or a key, so it stays private. Take that out first."
        if not mark_entry(draft, entry, private):
            return f"{entry.place} has changed meanwhile, so it was left alone. Try again."
        if not private and not any(
            e.marked is False and e.ref == entry.ref for e in draft.document(entry.path).entries
        ):
            return f"{entry.place} stays private, by a mark that #public cannot outweigh. Take it out of {entry.path}."
        return None

    def _mark(self, change: Change, chosen: Sequence[Entry]) -> Switched:
        """A fact takes its log lines along, or recall would still send its words."""
        lines = self._lines_behind(chosen)
        switched = Switched(True, chosen, lines, self._descendants([*chosen, *lines]))
        for entry in (*chosen, *lines, *switched.made):
            if not entry.marked:
                mark_entry(change, entry, True)
        change.after(lambda: mark_state(self._mind, switched.refs))
        change.after(lambda: earlier_marks.confirm(self._mind.state, switched.refs))
        return switched

    def _release(self, change: Change, chosen: Sequence[Entry]) -> Switched:
        words = set[str]().union(*(content_words(f"remember {entry.text}") for entry in chosen))
        behind = [line for line in self._lines_behind(chosen) if self._classifier.judge_entry(line).private]
        lines = [line for line in behind if content_words(line.text) <= words and not find_secrets(line.text)]
        roots = [*chosen, *lines]
        private = [entry for entry in self._descendants(roots) if self._classifier.judge_entry(entry).private]
        held = self._held_back(roots, private)
        made = [entry for entry in private if entry.ref not in held]
        for entry in roots:
            mark_entry(change, entry, False)
        for entry in made:
            # With no mark of its own, it goes on following its sources.
            unmark_entry(change, entry)
            now = [e for e in change.document(entry.path).entries if e.ref == entry.ref]
            if any(e.marked for e in now):  # by its section or its note
                held.add(entry.ref)
            elif any(self._classifier.judge_alone(e).private for e in now):
                mark_entry(change, entry, False)
        kept = [entry for entry in private if entry.ref in held and not self._is_receipt(entry)]
        made = [entry for entry in made if entry.ref not in held]
        return Switched(False, chosen, lines, made, kept, [line for line in behind if line not in lines])

    def _is_receipt(self, entry: Entry) -> bool:
        """Of an earlier use of the switch. That it stays private is no news to the owner."""
        asked = (line for ref in entry.sources for line in self._by_ref.get(ref, ()))
        return entry.speaker == PROGRAM and any(SWITCH in line.meta for line in asked)

    def _held_back(self, roots: Sequence[Entry], private: Sequence[Entry]) -> set[str]:
        """The refs of those in `private` that would be so even without `roots`."""
        freed = {entry.ref for entry in (*roots, *private)}
        # Only a source that was the owner's secret can have put #private on what was made from it.
        marking = {entry.ref for entry in (*roots, *private) if self._is_owners_secret(entry)}
        prompt_is_private = any(entry.marked for entry in private) and self._has_private_standing_text(freed)

        def is_held(entry: Entry) -> bool:
            if find_secrets(entry.text) or self._is_owners_secret(replace(entry, marked=None), alone=True):
                return True
            if entry.marked and (marking.isdisjoint(_links(entry)) or (prompt_is_private and _by_local_model(entry))):
                return True
            return any(self._may_be_private(ref) for ref in _links(entry) - freed)

        held = [entry for entry in private if is_held(entry)]
        return {entry.ref for entry in (*held, *self._descendants(held, short_of=roots))}

    def _is_owners_secret(self, entry: Entry, alone: bool = False) -> bool:
        verdict = self._classifier.judge_alone(entry) if alone else self._classifier.judge_entry(entry)
        return verdict.private and not verdict.guessed

    def _may_be_private(self, ref: str) -> bool:
        """A source that cannot be found may have been."""
        found = self._by_ref.get(ref, ())
        return not found or any(self._classifier.judge_entry(entry).private for entry in found)

    def _has_private_standing_text(self, freed: Collection[str]) -> bool:
        """Every local reply has read the start of the prompt, though it does not name that among its sources."""
        from nightdesk.memory.profile import profile_facts

        facts = [entry for entry in self.entries if entry.path == MEMORY]
        standing = [entry for entry in self.entries if entry.path in (SOUL, *BORROWED_FILES)]
        standing += [fact for fact in facts if fact.importance >= CORE_IMPORTANCE]
        standing += profile_facts(self._mind, self._load_encoder(), facts)
        return any(entry.ref not in freed and self._classifier.judge_entry(entry).private for entry in standing)

    def _lines_behind(self, chosen: Sequence[Entry]) -> list[Entry]:
        refs = (ref for entry in chosen if entry.path.startswith((MEMORY, ARCHIVE, OFFERS)) for ref in entry.sources)
        return [e for ref in dict.fromkeys(refs) for e in self._by_ref.get(ref, ()) if e.speaker and e not in chosen]

    def _descendants(self, roots: Sequence[Entry], short_of: Iterable[Entry] = ()) -> list[Entry]:
        found, seen = list(roots), {*roots, *short_of}
        for entry in found:
            found += (new := [made for made in self._made_from.get(entry.ref, ()) if made not in seen])
            seen.update(new)
        return found[len(roots) :]


def switch(
    mind: Mind, classifier: Classifier, load_encoder: LoadEncoder, chosen: Sequence[Entry], private: bool
) -> tuple[Switched, str | None]:
    """As a commit of its own, which it gives too."""
    with mind.change(f"{'Mark' if private else 'Release'} {' '.join(entry.ref for entry in chosen[:3])}") as change:
        switched = Switch(mind, classifier, load_encoder).turn(change, chosen, private)
    return switched, change.commit


def _links(entry: Entry) -> set[str]:
    return {*entry.sources, *guessed_from(entry)} - {entry.ref}


def _by_local_model(entry: Entry) -> bool:
    by_model = origin_of(entry) in (Origin.ASSISTANT, Origin.DREAM) and entry.speaker != PROGRAM
    return by_model and entry.meta.get("route") != "cloud"
