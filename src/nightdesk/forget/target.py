"""What is to be forgotten, and how it is recognised in any text."""

import re
import unicodedata
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from nightdesk.forget.messages import Parts, is_about_the_rest
from nightdesk.privacy.corrections import wording
from nightdesk.privacy.labels import Origin, origin_of
from nightdesk.store.records import PROGRAM, Entry

_SPACED_LETTER = r"[^\W\d_\u0e00-\u0eff\u2e80-\ud7ff]"
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nrt]|%20")
_TOKEN = re.compile(r"[^\W\d_]+|\d|[+#]+(?!\w)|[^\w\s\x00-\u206f]")
# Shorter wordings turn up by chance; longer ones may have been cut short where they were quoted.
_SHORTEST_QUOTE = 20
_QUOTE_LENGTH = 60
_DAY = r"(?<!\d)(?:19|20)\d\d[-_/.][01]\d[-_/.][0-3]\d(?!\d)"
_TIME = r"(?<![\d:])[0-2]?\d:[0-5]\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?(?!\d)"
# In running text a date is something said, unless it is in a ref, a file's name or a line on which we give the time.
_OUR_STAMPS = re.compile(
    rf"{_DAY}(?:#\w+|(?=[\w-]*\.[a-z]{{2,4}}\b))|(?<=\.md):\d+"
    rf"|(?:Today is|Time:) \w+ {_DAY}(?:, and the time is)? {_TIME}"
)
_OPENING = rf"^[\W_]*(?:{_DAY}(?: {_TIME})?|{_TIME})(?=[\s\]):*-]+\w)"
_ANY_STAMPS = re.compile(rf"{_OUR_STAMPS.pattern}|{_DAY}T{_TIME}|{_OPENING}")
_DATES = re.compile(rf"{_DAY}(?:#\w+|T(?=\d))?|{_TIME}|(?<!\d)(?:19|20)\d\d[-_/][01]\d(?!\d)")
_GAP = " " * 9  # too wide for a phrase to span


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", text)


def _edge(token: str) -> str:
    """What may not stand next to the token, lest "Ana" be found in "banana"."""
    return r"\d" if token.isdigit() else _SPACED_LETTER if re.match(_SPACED_LETTER, token) else "(?!)"


@dataclass
class Target:
    text: str = ""
    refs: set[str] = field(default_factory=set)  # grows as derived entries are found
    quotes: set[str] = field(default_factory=set)  # the erased entries' wording, for copies that name no source
    files: set[str] = field(default_factory=set)  # attachments of erased entries
    messages: dict[str, Parts] = field(default_factory=dict)  # by ref, those of which only a part is meant
    marked: set[str] = field(default_factory=set)  # refs that are private at the owner's word
    guessed: set[str] = field(default_factory=set)  # refs of what stays, and is private by a guess about what goes
    unticked: dict[str, str] = field(default_factory=dict)  # the ref and text of entries that the owner keeps
    unticked_lines: dict[str, list[str]] = field(default_factory=dict)  # by file
    unticked_files: set[str] = field(default_factory=set)
    survivors: set[str] = field(default_factory=set)  # the refs of entries that outlived a source in an earlier forget
    long_gone: set[str] = field(default_factory=set)  # the refs that earlier forgets took

    @cached_property
    def tokens(self) -> list[str]:
        return _TOKEN.findall(_folded(self.text))

    @cached_property
    def _phrase(self) -> re.Pattern[str]:
        body = r"[\W_]{0,8}".join(map(re.escape, self.tokens))
        plural = "(?:e?s)?" if len(self.tokens[-1]) > 3 else ""
        return re.compile(f"(?<!{_edge(self.tokens[0])}){body}{plural}(?!{_edge(self.tokens[-1])})")

    @cached_property
    def _is_a_date(self) -> bool:
        return bool(re.search(_DAY, self.text))

    def is_in(self, text: str) -> bool:
        """Whether the text has the words, whatever their case, accents and punctuation. A time stamp has none."""
        stamps = _OUR_STAMPS if self._is_a_date else _ANY_STAMPS
        return self._has_words(text) and self._has_words(stamps.sub(_GAP, text))

    def is_in_label(self, text: str) -> bool:
        """For a file's name, a heading or a comment, in which every date and time is a stamp."""
        return self._has_words(text) and self._has_words(_DATES.sub(_GAP, text))

    def _has_words(self, text: str) -> bool:
        if not self.tokens:
            return False
        unescaped = _unescaped(text) if "\\" in text or "%" in text else text
        forms = [(form, _folded(form)) for form in {text, unescaped}]
        return any(
            self._phrase.search(folded) or self._phrase.search(_folded(_HUMP.sub(" ", form)))
            for form, folded in forms
            if max(self.tokens, key=len) in folded
        )

    def is_echoed_in(self, text: str) -> bool:
        """Whether it has the words, or repeats an erased entry."""
        if self.is_in(text) and (self._is_a_date or self.is_in_label(text)):
            return True
        words = wording(_unescaped(text))
        return any(quote[:_QUOTE_LENGTH] in words for quote in self.quotes if len(quote) >= _SHORTEST_QUOTE)

    def is_cited_in(self, text: str) -> bool:
        return not self.refs.isdisjoint(re.findall(r"[\w#-]+", text))

    def is_source_of(self, entry: Entry) -> bool:
        """Whether the entry was made from what is forgotten, and is not just another fact of the same message."""
        cited = self.refs.intersection(entry.sources)
        if cited and entry.ref in self.survivors:
            cited -= self.long_gone
        if cited and cited <= self.messages.keys() and not entry.speaker and origin_of(entry) is Origin.OWNER:
            return not all(is_about_the_rest(entry.text, self.messages[ref]) for ref in cited)
        return bool(cited)

    def spares(self, entry: Entry) -> bool:
        """Whether the owner unticked it. That does not cover another version which alone has the words."""
        kept = self.unticked.get(entry.ref)
        return kept is not None and (self.is_in(kept) or not self.is_in(entry.text))

    @staticmethod
    def is_answer(entry: Entry) -> bool:
        return bool(entry.speaker) and (entry.speaker == PROGRAM or origin_of(entry) is Origin.ASSISTANT)

    def to_json(self) -> dict[str, Any]:
        values = {part.name: getattr(self, part.name) for part in fields(self)}
        return {name: sorted(value) if isinstance(value, set) else value for name, value in values.items()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Target":
        values: dict[str, Any] = {name: set(v) if isinstance(v, list) else v for name, v in saved.items()}
        return cls(**values)
