"""What is to be forgotten, and how it is recognised in any text."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from nightdesk.privacy.corrections import wording

_SPACED_LETTER = r"[^\W\d_\u0e00-\u0eff\u2e80-\ud7ff]"
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nrt]|%20")
_TOKEN = re.compile(r"[^\W\d_]+|\d|[+#]+(?!\w)|[^\w\s\x00-\u206f]")
# Shorter wordings turn up by chance; longer ones may have been cut short where they were quoted.
_SHORTEST_QUOTE = 20
_QUOTE_LENGTH = 60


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

    @cached_property
    def tokens(self) -> list[str]:
        return _TOKEN.findall(_folded(self.text))

    @cached_property
    def _phrase(self) -> re.Pattern[str]:
        body = r"[\W_]{0,8}".join(map(re.escape, self.tokens))
        plural = "(?:e?s)?" if len(self.tokens[-1]) > 3 else ""
        return re.compile(f"(?<!{_edge(self.tokens[0])}){body}{plural}(?!{_edge(self.tokens[-1])})")

    def is_in(self, text: str) -> bool:
        """Whether the text has the words, whatever their case, accents and punctuation."""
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
        if self.is_in(text):
            return True
        words = wording(_unescaped(text))
        return any(quote[:_QUOTE_LENGTH] in words for quote in self.quotes if len(quote) >= _SHORTEST_QUOTE)

    def is_cited_in(self, text: str) -> bool:
        return not self.refs.isdisjoint(re.findall(r"[\w#-]+", text))

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "refs": sorted(self.refs),
            "quotes": sorted(self.quotes),
            "files": sorted(self.files),
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Target":
        return cls(saved["text"], set(saved["refs"]), set(saved["quotes"]), set(saved["files"]))
