"""Keeps what was forgotten, and is still in git's history, out of a view of that history."""

from collections.abc import Sequence
from functools import cached_property

from nightdesk.forget import tombstones
from nightdesk.forget.target import Target
from nightdesk.language.words import content_words
from nightdesk.privacy.corrections import wording
from nightdesk.store import history
from nightdesk.store.documents import parse
from nightdesk.store.markup import split_comments, split_marks
from nightdesk.store.mind import Mind

HIDDEN = "(forgotten)"
_FORGETS = f"--grep=^{tombstones.SUBJECT}"


def _words(line: str) -> str:
    return wording(split_marks(split_comments(line)[0])[0])


class Forgotten:
    """Tombstones hold no text, so the words are read from what each forget's commit took out."""

    def __init__(self, mind: Mind) -> None:
        self._mind, self._refs = mind, tombstones.forgotten(mind.read(tombstones.PATH))
        forgets = history.changed_lines(mind, _FORGETS) if mind.read(tombstones.PATH) else {}
        self._commits = sorted(forgets.keys() - history.undone(mind)) if forgets else []
        self._lines: set[str] = set()
        quotes = set[str]()
        for added, removed in (forgets[commit] for commit in self._commits):
            taken = {words: line for line in removed if (words := _words(line))}
            for words in taken.keys() - set(map(_words, added)):
                self._lines.add(words)
                quotes.update(wording(entry.text) for entry in parse("memory/2000-01-01.md", taken[words]).entries)
        self._target = Target(refs=self._refs, quotes=quotes)

    @property
    def is_in_history(self) -> bool:
        """Until a purge."""
        return bool(self._lines)

    @cached_property
    def _files(self) -> set[str]:
        if not self._commits:
            return set()
        listing = self._mind.git.run("show", "-z", "--format=", "--name-only", "--diff-filter=D", *self._commits)
        return {path for path in listing.split("\0") if path and not (self._mind.root / path).exists()}

    def name(self, path: str) -> str:
        return HIDDEN if path in self._files else path

    def text(self, path: str, text: str) -> str:
        """An old version of a file. A line that the file still has is no secret."""
        if not self.is_in_history or path == tombstones.PATH:
            return text
        if path in self._files:
            return text and HIDDEN
        lines, standing = text.split("\n"), set(map(_words, self._mind.read(path).split("\n")))
        entries = parse(path, text).entries if path.endswith((".md", ".markdown")) else ()
        erased = {at for entry in entries if entry.ref in self._refs for at in range(entry.line - 1, entry.end)}
        return "\n".join(
            HIDDEN
            if (words := _words(line)) and words not in standing and (at in erased or self._is_in(line))
            else line
            for at, line in enumerate(lines)
        )

    def subjects(self, commits: Sequence[tuple[str, str]]) -> list[str]:
        """For each commit's id and subject. One that may quote a forgotten line keeps only its verb."""
        if not (self.is_in_history and commits):
            return [subject for _, subject in commits]
        changed = history.changed_lines(self._mind, "--no-walk", *(id_ for id_, _ in commits))
        shown = []
        for id_, subject in commits:
            lines = {line for full, sides in changed.items() if full.startswith(id_) for s in sides for line in s}
            hidden = {line for line in lines if self._is_in(line) or self._is_erased(line)}
            secret, plain = (" ".join(map(_words, part)) for part in (hidden, lines - hidden))
            verb, _, rest = subject.partition(" ")
            quotes = secret and wording(subject.rpartition(": ")[2]) in secret
            tells = quotes or content_words(rest) & (content_words(secret) - content_words(plain))
            hides = subject != tombstones.SUBJECT and (tells or self._target.is_echoed_in(subject))
            shown.append(f"{verb} {HIDDEN}" if hides else subject)
        return shown

    def _is_erased(self, line: str) -> bool:
        return split_comments(line)[1].get("id") in self._refs

    def _is_in(self, line: str) -> bool:
        return _words(line) in self._lines or self._target.is_echoed_in(line)
