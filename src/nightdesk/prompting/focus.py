"""The conversation in view: its exchanges, what came to mind in each, and a summary of the older ones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from nightdesk.memory.words import clip
from nightdesk.models.protocol import estimate_tokens
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.mind import Mind

CONTINUES_WITHIN = timedelta(minutes=30)
_STATE = "conversation"
_SUMMARY_LINES = 12
_LEANS_ON_LAST = re.compile(
    r"^\W*(?:and|but|so|also|then|ok(?:ay)?|yes|yeah|no|nope|what about|how about|what else|why\W*$|go on|continue|more)\b"
    r"|\b(?:it|its|those|these|them|they|their|he|him|his|she|her|again|instead|above|the same|the other)\b"
    r"|\bthat\b(?! (?:i|we|you|my|our|the|an?|there)\b)"
    r"|\bthis\b(?! (?:week|month|year|morning|evening|afternoon|weekend))",
    re.I,
)
_ABOUT_THE_TALK = re.compile(
    r"\b(?:our|this|the) (?:conversation|chat|discussion)\b|\b(?:i|you|we) (?:just|earlier) \w+|\bso far\b", re.I
)


def is_follow_up(text: str) -> bool:
    """A short message that makes no sense without the one before."""
    return len(text) < 200 and bool(_LEANS_ON_LAST.search(text))


@dataclass(frozen=True)
class Exchange:
    said: Labelled
    context_lines: tuple[Labelled, ...]  # the time, cues and memories that went with it
    reply: Labelled  # empty if the program's own confirmation was all the answer
    read_outside: bool = False
    receipts: tuple[Labelled, ...] = ()
    tools: tuple[str, ...] = ()  # those that gave the receipts

    @property
    def parts(self) -> tuple[Labelled, ...]:
        return (*self.context_lines, self.said, self.reply, *self.receipts)

    @property
    def tokens(self) -> int:
        return sum(estimate_tokens(part.text) + 3 for part in self.parts)


@dataclass
class Focus:
    exchanges: list[Exchange] = field(default_factory=list)
    summary: list[Labelled] = field(default_factory=list)
    topic: list[str] = field(default_factory=list)  # the kind and name of what was last touched
    waiting: list[dict[str, Any]] = field(default_factory=list)  # the call that the next message may complete

    @classmethod
    def resume(cls, mind: Mind, new: bool = False) -> "Focus":
        saved: dict[str, Any] = {} if new else mind.state.read(_STATE, {})
        try:
            if abs(mind.clock.now() - datetime.fromisoformat(saved["at"])) >= CONTINUES_WITHIN:
                return cls()
            read = Labelled.from_json
            exchanges = [
                Exchange(
                    read(e["said"]),
                    tuple(map(read, e["context_lines"])),
                    read(e["reply"]),
                    e["read_outside"],
                    tuple(map(read, e.get("receipts", ()))),
                    tuple(e.get("tools", ())),
                )
                for e in saved["exchanges"]
                if e.get("said") and e.get("reply")
            ]
            summary = [read(line) for line in saved["summary"]]
            return cls(exchanges, summary, saved.get("topic", []), saved.get("waiting", []))
        except (KeyError, TypeError, ValueError, AttributeError):
            return cls()

    def save(self, mind: Mind) -> None:
        exchanges = [
            {
                "said": exchange.said.to_json(),
                "context_lines": [context_line.to_json() for context_line in exchange.context_lines],
                "reply": exchange.reply.to_json(),
                "read_outside": exchange.read_outside,
                "receipts": [receipt.to_json() for receipt in exchange.receipts],
                "tools": list(exchange.tools),
                "sources": [*exchange.said.sources, *exchange.reply.sources],
            }
            for exchange in self.exchanges
        ]
        summary = [line.to_json() for line in self.summary]
        mind.state.write(
            _STATE,
            {
                "at": mind.clock.now().isoformat(),
                "exchanges": exchanges,
                "summary": summary,
                "topic": self.topic,
                "waiting": self.waiting,
            },
        )

    def fold_to(self, tokens: int) -> None:
        """Folds down to half at once: each fold makes a local model read the whole conversation again."""
        if self._tokens() <= tokens:
            return
        while self.exchanges and self._tokens() > tokens // 2:
            old = self.exchanges.pop(0)
            line = f"- Owner: {clip(old.said.text, 120)} | You: {clip(old.reply.text, 80) or '(seen to)'}"
            self.summary = [*self.summary, derive(line, old.said, old.reply)][-_SUMMARY_LINES:]
            while self.summary and sum(estimate_tokens(line.text) for line in self.summary) > tokens // 4:
                self.summary.pop(0)

    def parts(self) -> Iterator[Labelled]:
        yield from self.summary
        for exchange in self.exchanges:
            yield from exchange.parts

    def leant_on(self, text: str) -> list[Exchange]:
        """The exchanges without which this message cannot be answered."""
        if _ABOUT_THE_TALK.search(text):
            return self.exchanges
        return self.exchanges[-1:] if is_follow_up(text) else []

    def _tokens(self) -> int:
        return sum(exchange.tokens for exchange in self.exchanges) + sum(
            estimate_tokens(line.text) for line in self.summary
        )
