"""Which of the words that might be names are names, and which entries name each.

The encoder takes some milliseconds for each use, so a name is judged when it is first asked about, by a few uses.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from nightdesk.embedding.encoder import Encoder
from nightdesk.recall.entities import ME, key_of
from nightdesk.recall.name_kinds import NO_NAME, kind_of
from nightdesk.store.records import Entry

UNKNOWN = "unknown"
_JUDGED_USES = 3
# The head takes a rare noun for a firm or a product, unless a capital inside a sentence bears that out.
_SURE_WITHOUT_A_CAPITAL = ("person", "place", "pet")
_READ_CHARACTERS = 4000
_WORD = re.compile(r"[^\W\d_]+")
_OPENING_WORD = re.compile(r"(?:^|[.!?;:]\s|\n)[\s*_(\"“]{0,4}([^\W\d_a-z][^\W\d_]+)(?![\w-]|['’](?!s\b))")

Uses = dict[int, str]  # by the entry's id, the name as it is written there


@dataclass
class Candidate:
    inside: Uses = field(default_factory=dict)  # where the index took it for a name
    opening: Uses = field(default_factory=dict)  # where its capital may be the sentence's
    kinds: Counter[str] = field(default_factory=Counter)  # as the words around it spell out


class KnownNames:
    def __init__(self, entries: Mapping[int, Entry], encoder: Encoder | None) -> None:
        self._entries, self._encoder = entries, encoder
        self.candidates: dict[str, Candidate] = {}
        self._kinds: dict[str, str] = {}
        self._uses: dict[str, Uses] = {}
        self._folded = {number: key_of(entry.text[:_READ_CHARACTERS]) for number, entry in entries.items()}

    def add(self, key: str, entry: int, name: str, kind: str) -> None:
        candidate = self.candidates.setdefault(key, Candidate())
        candidate.inside[entry] = max(name, candidate.inside.get(entry, ""), key=len)
        candidate.kinds.update([kind] if kind else [])

    def add_openings(self, among: list[int], named: dict[int, list[str]], full_names: Mapping[str, str]) -> None:
        """Adds the words that open a sentence, to `named` too, unless the notes mostly have them in lower case."""
        written, opening = Counter[str](), dict[str, Uses]()
        for number in among:
            entry = self._entries[number]
            text, parts = entry.text[:_READ_CHARACTERS], " ".join(named.get(number, ())).split()
            written.update(_WORD.findall(text))
            for word in _OPENING_WORD.findall(text) if entry.kind != "code" else ():
                if word.istitle() and (key := key_of(word)) not in parts and key != ME.key:
                    opening.setdefault(full_names.get(key, key), {})[number] = word
        for key, uses in opening.items():
            if key in self.candidates or written[key] <= max(2, len(uses)):
                self.candidates.setdefault(key, Candidate()).opening = uses
                for number in uses:
                    named.setdefault(number, []).append(key)

    def is_name(self, key: str) -> bool:
        return self.kind(key) != NO_NAME

    def kind(self, key: str) -> str:
        if key not in self._kinds:
            candidate = self.candidates.get(key, Candidate())
            spelt_out = next((kind for kind, _ in candidate.kinds.most_common(1)), "")
            uses = candidate.inside or candidate.opening or self._anywhere(key)
            if key == ME.key or any(self._is_given(key, number) for number in candidate.inside):
                self._kinds[key] = (
                    ME.kind if key == ME.key else spelt_out or self._judge(uses).replace(NO_NAME, UNKNOWN)
                )
            elif self._encoder:
                kind = self._judge(uses, spelt_out)
                self._kinds[key] = kind if candidate.inside or kind in _SURE_WITHOUT_A_CAPITAL else NO_NAME
            else:  # by its capitals alone
                shouted = all(map(str.isupper, candidate.inside.values()))
                self._kinds[key] = spelt_out or (NO_NAME if shouted else UNKNOWN)
        return self._kinds[key]

    def uses(self, key: str) -> Uses:
        """Also those in lower case, as people type, unless they read as an ordinary word there."""
        if key not in self._uses:
            candidate = self.candidates.get(key, Candidate())
            found = dict(candidate.inside or candidate.opening)
            lower = {n: word for n, word in self._anywhere(key).items() if word.islower() or not found}
            for more in (candidate.opening, lower) if key != ME.key else ():
                more = {number: word for number, word in more.items() if number not in found}
                if more and (not found or (self._encoder and self._judge(more) != NO_NAME)):
                    found |= more
            self._uses[key] = found
        return self._uses[key]

    def spelling(self, key: str) -> str:
        candidate = self.candidates.get(key, Candidate())
        uses = candidate.inside or candidate.opening or self.uses(key)
        whole = Counter(name for name in uses.values() if key_of(name) == key)
        return next((name for name, _ in whole.most_common(1)), key)

    def _is_given(self, key: str, number: int) -> bool:
        """A speaker, a [[link]] and the note that holds one are names, whatever they look like."""
        text, written = self._folded[number], key_of(self.candidates[key].inside[number])
        return f"[[{written}" in text or written not in text or written == key_of(self._entries[number].speaker or "")

    def _anywhere(self, key: str) -> Uses:
        whole = re.compile(rf"(?<!\w){re.escape(key)}(?!\w)", re.I)
        holders = (number for number, text in self._folded.items() if key and key in text and whole.search(text))
        return {n: found[0] if (found := whole.search(self._entries[n].text)) else key for n in holders}

    def _judge(self, uses: Uses, spelt_out: str = "") -> str:
        numbers = list(uses)
        sample = list(self._places(uses, numbers[:: max(1, len(numbers) // _JUDGED_USES)][:_JUDGED_USES]))
        return kind_of(self._encoder, sample, spelt_out) if self._encoder and sample else NO_NAME

    def _places(self, uses: Uses, numbers: list[int]) -> Iterable[tuple[str, int, int]]:
        for number in numbers:
            text, name = self._entries[number].text, uses[number]
            found = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text)
            yield (text, *found.span()) if found else (name, 0, len(name))
