"""Decides whether a text is private, on this machine and with reasons. When in doubt, it is."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from nightdesk.embedding import LoadEncoder
from nightdesk.language.detection import language_of
from nightdesk.language.languages import ENGLISH
from nightdesk.privacy import corrections, inheritance, paths
from nightdesk.privacy.labels import OWN_WORDS, Labelled, Origin, derive, kept_private, origin_of, with_labels
from nightdesk.privacy.patterns import certain_reasons, pattern_reasons, plain
from nightdesk.privacy.secrets import find_secrets
from nightdesk.privacy.terms import holds_a_term
from nightdesk.store.documents import parse
from nightdesk.store.files import stamp
from nightdesk.store.markup import split_marks
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry
from nightdesk.store.starter import starter_files

if TYPE_CHECKING:
    from nightdesk.embedding.encoder import Encoder, Vector
    from nightdesk.privacy.disclosure import Reading
    from nightdesk.privacy.inheritance import FindSources, Judged

MAX_CHARACTERS = 200_000
_CLOSE_IN_MEANING = 0.85
_SUBJECTS = {
    "health": "someone's health",
    "money": "someone's money",
    "legal": "someone's legal matters",
    "intimate": "someone's intimate life",
    "belief": "someone's beliefs",
    "work": "confidential work",
    "personal": "personal details",
}
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u02ff\u1e00-\u1eff][^\s\x00-\u02ff\u1e00-\u2bff]|[\u3400-\u9fff]")
_WHAT_DECIDES = (
    "../embedding/heads/privacy.npz",
    "../language/detection.py",
    "classifier.py",
    "cues.txt",
    "disclosure.npz",
    "disclosure.py",
    "features.py",
    "foreign.npz",
    "foreign.py",
    "numbers.py",
    "other_languages.py",
    "paths.py",
    "patterns.py",
    "secrets.py",
    "spotter.npz",
    "terms.py",
)


@dataclass(frozen=True)
class Verdict:
    private: bool
    reasons: tuple[str, ...] = ()  # they never repeat the text
    sure: bool = True  # False: private only because it could not be judged
    unsure: bool = field(default=False, compare=False)  # the head's score is near its line, on either side
    by_owner: bool = False  # it rests on a mark, a term, a path or a correction

    @property
    def guessed(self) -> bool:
        return self.private and not self.by_owner

    def on(self, text: str, origin: Origin, sources: Sequence[str] = (), rests_on: Sequence[str] = ()) -> Labelled:
        return Labelled(text, self.private, origin, tuple(sources), self.guessed, tuple(rests_on) * self.guessed)


_HARMLESS = Verdict(False)
_LABELS = {True: "private", False: "public"}
_MARKED = {private: Verdict(private, (f"marked #{word}",), by_owner=True) for private, word in _LABELS.items()}
_CORRECTED = {
    private: Verdict(private, (f"you labelled it {word}",), by_owner=True) for private, word in _LABELS.items()
}
_FOREIGN = Verdict(True, ("not in one of your `languages`, so it cannot be judged",), sure=False)


class Classifier:
    def __init__(self, mind: Mind, load_encoder: LoadEncoder, find_sources: FindSources) -> None:
        self._mind, self._load_encoder, self._find_sources = mind, load_encoder, find_sources
        self._is_private_heading = lru_cache(1024)(partial(_is_private_heading, load_encoder))
        self._read_again = lru_cache(256)(_read)  # every prompt holds the same few facts
        self._corrections_stamp: object = None
        self._known_corrections: dict[str, bool] = {}
        self._corrected_vectors: dict[str, Vector] = {}

    def judge(self, text: str) -> Verdict:
        """Anybody's #private counts; #public does not."""
        if len(text) > MAX_CHARACTERS:
            return Verdict(True, (f"over {MAX_CHARACTERS:,} characters, too long to judge",), sure=False)
        text = plain(text)
        if split_marks(text)[1]:
            return _MARKED[True]
        if (known := self._corrections()) and (said := known.get(corrections.wording(text))) is not None:
            return _CORRECTED[said]
        if reasons := [*self._term_reasons(text), *pattern_reasons(text)]:
            return Verdict(True, tuple(reasons), by_owner=bool(self._term_reasons(text)))
        if (listed := self._mind.settings.other_languages) and (verdict := self._judge_in_listed(text, listed)):
            return verdict
        return _FOREIGN if _OTHER_SCRIPT.search(text) else self._judge_meaning(text)

    def judge_message(self, text: str) -> Verdict:
        """For the owner's own words, where #public counts too: first or last, lest pasted text release itself."""
        words = text.lower().split()
        released = "#public" in (*words[:1], *words[-1:]) and not split_marks(text)[1]
        return _MARKED[False] if released else self.judge(text)

    def judge_entry(self, entry: Entry) -> Verdict:
        """The one verdict on an entry: on its own words and place, and on all that it was made from."""
        return self.with_sources([(entry, self.judge_alone(entry))], self._find_sources)[0]

    def with_sources(self, judged: Sequence[Judged], find: FindSources) -> list[Verdict]:
        return inheritance.inherit(judged, find, self.judge)

    def judge_alone(self, entry: Entry) -> Verdict:
        if entry.marked is not None:
            return _MARKED[entry.marked]
        if self.is_private_path(entry.path):
            return Verdict(True, ("in one of your private paths",), by_owner=True)
        is_ours = (entry.headings, entry.text) in _shipped_entries().get(entry.path, ())
        if is_ours and not self._term_reasons(entry.text):
            return _HARMLESS
        verdict = self.judge(entry.text)
        if verdict != _HARMLESS:
            return verdict
        # Its path and headings are shown with it, and can say what it is about.
        if reasons := self._term_reasons(" ".join((entry.path, entry.speaker or "", *entry.headings))):
            return Verdict(True, tuple(reasons), by_owner=True)
        if any(map(self._is_private_heading, entry.headings)):
            return Verdict(True, ("under a heading that reads as private",))
        return _HARMLESS

    def label(self, text: str, origin: Origin, sources: Sequence[str] = ()) -> Labelled:
        verdict = self.judge_message(text) if origin is Origin.OWNER else self.judge(text)
        return verdict.on(text, origin, sources)

    def label_entry(self, entry: Entry) -> Labelled:
        return self.judge_entry(entry).on(entry.text, origin_of(entry), [entry.ref], [entry.ref])

    def label_to_keep(self, text: str, origin: Origin) -> Labelled:
        """For text that is stored as it is. What could not be judged is left bare, and is judged at each use."""
        verdict = self.judge(text)
        label = (verdict if verdict.sure else _HARMLESS).on(text, origin, rests_on=[OWN_WORDS])
        return kept_private(label, label.private and find_secrets(text))

    def label_fact(self, fact: str, *said: Labelled) -> Labelled:
        """For a fact in the owner's words. A guess about another sentence of what was said does not reach it."""

        def is_spared(part: Labelled) -> bool:
            traceable = part.guessed and part.origin is Origin.OWNER
            return traceable and inheritance.stands_apart(fact, part.text, self.judge)

        parts = (replace(part, private=False) if is_spared(part) else part for part in said)
        return with_labels(derive(fact, *parts, origin=Origin.OWNER), self.label_to_keep(fact, Origin.OWNER))

    def label_again(self, text: Labelled) -> Labelled:
        """For text that has waited outside the files: one of its sources may have been marked meanwhile."""
        entry = Entry("", 0, 0, text.text, meta={"from": ",".join(text.sources), "origin": text.origin.value})
        verdict = self.with_sources([(entry, _HARMLESS)], self._find_sources)[0]
        return with_labels(text, verdict.on("", text.origin, rests_on=text.sources))

    def certain(self, text: str) -> list[str]:
        """Reasons that need no model and no context: the gate's last look at a whole payload."""
        text = plain(text)
        return [*self._term_reasons(text), *certain_reasons(text)]

    def is_private_path(self, path: str) -> bool:
        """Whether `privacy.paths` names this file of the mind, or a folder above it."""
        return paths.is_named(self._mind.root, self._mind.settings.privacy.paths, path)

    @property
    def fingerprint(self) -> str:
        """Changes whenever a stored label may have gone stale."""
        settings = self._mind.settings
        inputs = (_program_digest(), settings.privacy, settings.other_languages, sorted(self._corrections().items()))
        return hashlib.blake2s(repr(inputs).encode(), digest_size=8).hexdigest()

    def _term_reasons(self, text: str) -> list[str]:
        terms = self._mind.settings.privacy.terms
        return ["holds one of your private terms"] if holds_a_term(terms, text) else []

    def _corrections(self) -> dict[str, bool]:
        if (now := stamp(self._mind.root / corrections.PATH)) != self._corrections_stamp:
            self._known_corrections = corrections.read_corrections(plain(self._mind.read(corrections.PATH)))
            self._corrections_stamp, self._corrected_vectors = now, {}
        return self._known_corrections

    def _judge_in_listed(self, text: str, listed: tuple[str, ...]) -> Verdict | None:
        """None if no part of it is in one of the owner's other languages."""
        from nightdesk.privacy.other_languages import UNREAD, holds_another_language, read_other

        if not holds_another_language(text, listed) or not (model := self._load_encoder()):
            return None
        reading = read_other(text, model, listed)
        if reading.subject == UNREAD:
            return _FOREIGN
        if reading.subject:
            return Verdict(True, (f"reads as being about {_SUBJECTS[reading.subject]}",), unsure=reading.unsure)
        if self._resembles_a_correction(text, model):
            return Verdict(True, ("close to a text that you labelled private",))
        return Verdict(False, unsure=reading.unsure)

    def _judge_meaning(self, text: str) -> Verdict:
        if not text.strip():
            return _HARMLESS
        if not (model := self._load_encoder()):
            return Verdict(True, ("the embedding model is missing, so it cannot be judged",), sure=False)
        reading, foreign = self._read_again(text, model)
        foreign = foreign or language_of(text) is not ENGLISH
        # A doubtful reading could be overruled, and means nothing in another language.
        if (subject := reading.subject) and not (foreign and reading.unsure):
            return Verdict(True, (f"reads as being about {_SUBJECTS[subject]}",), unsure=reading.unsure)
        if self._resembles_a_correction(text, model):
            return Verdict(True, ("close to a text that you labelled private",))
        return _FOREIGN if foreign else Verdict(False, unsure=reading.unsure)

    def _resembles_a_correction(self, text: str, model: Encoder) -> bool:
        """Only towards private: one changed word can turn a harmless sentence into a disclosure."""
        if not self._corrected_vectors:
            known = self._known_corrections
            self._corrected_vectors = {words: model.embed(words) for words in known if known[words]}
        if not self._corrected_vectors:
            return False
        vector = model.embed(corrections.wording(text))
        return any(float(other @ vector) >= _CLOSE_IN_MEANING for other in self._corrected_vectors.values())


@cache
def _shipped_entries() -> dict[str, set[tuple[tuple[str, ...], str]]]:
    """The starter's own words are public. A false alarm on SOUL.md would make every local reply private."""
    notes = (parse(path, content.decode()) for path, content in starter_files().items() if path.endswith(".md"))
    return {note.path: {(entry.headings, entry.text) for entry in note.entries} for note in notes}


def _read(text: str, model: Encoder) -> tuple[Reading, bool]:
    """What the heads say: what it discloses, and whether it is in another language."""
    from nightdesk.privacy.disclosure import read
    from nightdesk.privacy.foreign import is_foreign

    return read(text, model), is_foreign(text, model)


def _is_private_heading(load_encoder: LoadEncoder, title: str) -> bool:
    from nightdesk.privacy.disclosure import clear_subject_of

    if pattern_reasons(plain(title)):
        return True
    model = load_encoder()
    if model and model.other_language(title):
        from nightdesk.privacy.other_languages import is_private_heading

        return is_private_heading(title, model)
    return model is None or clear_subject_of(title, model) is not None


@cache
def _program_digest() -> str:
    folder = Path(__file__).parent
    return hashlib.blake2s(b"".join((folder / name).read_bytes() for name in _WHAT_DECIDES)).hexdigest()
