"""Notices, word by word, that a reply recites its prompt or goes round in circles."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nightdesk.models.protocol import Message

_WORD = re.compile(r"\S+(?=\s)")
# Text is compared in phrases of this many words.
_PHRASE = 3
_RECITED_WORDS = 12
_LOOPED_WORDS = 30
_LONGEST_LOOP = 80


@dataclass
class _Instructions:
    phrases: set[tuple[str, ...]]
    # The same text holds facts, which may be quoted. One of these words shows that the model was being addressed.
    signs: frozenset[str]
    run: int = 0


class Derailing:
    def __init__(self, messages: Sequence[Message]) -> None:
        notes, asked = last_message(messages)
        system = "\n".join(message.content.text for message in messages if message.role == "system")
        results = [message.content.text for message in messages if message.role == "tool"]
        self._given = _plain(" ".join([asked, *results]).split())
        quotable = _phrases(self._given)
        self._instructions = [
            _Instructions(_phrases(_plain(_without_records(text))) - quotable, frozenset(signs.split()))
            for text, signs in ((system, "you your owner owner's"), (notes, "owner owner's records"))
            if {"prompt", "instructions"}.isdisjoint(_plain(asked.split()))
        ]
        self._words: list[str] = []
        self._starts: list[int] = []
        self._read = 0
        self._repeats = [0] * (_LONGEST_LOOP + 1)  # by distance: how many words in a row came that far back too
        self.doubtful_from: int | None = None
        """Where the text begins that may turn out to be recited or repeated."""

    def has_derailed(self, text: str, ran_out: bool = False) -> bool:
        """`text` is the reply so far. If so, `doubtful_from` is where to cut it."""
        for word in _WORD.finditer(text, self._read):
            self._words += _plain([word[0]])
            self._starts.append(word.start())
            self._read, self.doubtful_from = word.end(), None
            if self._recites():
                return True
            self._count_repeats()
        # Only a loop that is still going counts. A word or two over and over may be meant, unless it filled the reply.
        return self._is_looping(fewest_words=1 if ran_out else 3)

    def _recites(self) -> bool:
        for source in self._instructions:
            known = tuple(self._words[-_PHRASE:]) in source.phrases
            source.run = max(source.run + 1, _PHRASE) if known else 0
            if source.run:
                self._doubt(source.run)
            if source.run >= _RECITED_WORDS and source.signs.intersection(self._words[-source.run :]):
                return True
        return False

    def _count_repeats(self) -> None:
        words = self._words
        for distance in range(1, min(len(words), _LONGEST_LOOP + 1)):
            self._repeats[distance] = self._repeats[distance] + 1 if words[-1] == words[-1 - distance] else 0
        if (longest := max(self._repeats)) >= _PHRASE:
            self._doubt(longest)

    def _is_looping(self, fewest_words: int) -> bool:
        for distance, repeated in enumerate(self._repeats):
            if repeated >= max(_LOOPED_WORDS, 2 * distance):
                unit = self._words[-distance:]
                worded = {word for word in unit if any(map(str.isalpha, word))}
                # Rows of a table may be alike, and so may what the owner or a tool gave.
                if len(worded) < fewest_words or "|" in unit or self._was_given(unit):
                    return False
                self.doubtful_from = self._starts[-repeated]
                return True
        return False

    def _was_given(self, unit: list[str]) -> bool:
        given = f" {' '.join(self._given)} "
        return any(f" {' '.join(unit[at:] + unit[:at])} " in given for at in range(len(unit)))

    def _doubt(self, words: int) -> None:
        start = self._starts[-words]
        self.doubtful_from = start if self.doubtful_from is None else min(start, self.doubtful_from)


def last_message(messages: Sequence[Message]) -> tuple[str, str]:
    """The paragraph of notes that goes before the owner's last message, and the message."""
    text = next((message.content.text for message in reversed(messages) if message.role == "user"), "")
    notes, _, asked = text.partition("\n\n")
    return (notes, asked) if asked else ("", text)


def _without_records(text: str) -> list[str]:
    return [word for line in text.splitlines() if not line.lstrip().startswith("- ") for word in line.split()]


def _plain(words: Iterable[str]) -> list[str]:
    return [word.lower().strip(".,:;!?\"'*()") for word in words]


def _phrases(words: Sequence[str]) -> set[tuple[str, ...]]:
    return {tuple(words[at : at + _PHRASE]) for at in range(len(words) - _PHRASE + 1)}
