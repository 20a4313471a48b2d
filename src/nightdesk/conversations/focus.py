"""The conversation in view: its exchanges, what came to mind in each, and a summary of the older ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from nightdesk.language.follow_ups import is_about_the_talk, is_follow_up
from nightdesk.language.text import clip
from nightdesk.models.protocol import estimate_tokens
from nightdesk.privacy.labels import Labelled, derive

_SUMMARY_LINES = 12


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

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Focus":
        read = Labelled.from_json
        exchanges = [
            Exchange(
                read(exchange["said"]),
                tuple(map(read, exchange["context_lines"])),
                read(exchange["reply"]),
                exchange["read_outside"],
                tuple(map(read, exchange["receipts"])),
                tuple(exchange["tools"]),
            )
            for exchange in saved["exchanges"]
        ]
        return cls(exchanges, [read(line) for line in saved["summary"]])

    def to_json(self) -> dict[str, Any]:
        exchanges = [
            {
                "said": exchange.said.to_json(),
                "context_lines": [line.to_json() for line in exchange.context_lines],
                "reply": exchange.reply.to_json(),
                "read_outside": exchange.read_outside,
                "receipts": [receipt.to_json() for receipt in exchange.receipts],
                "tools": list(exchange.tools),
                "sources": [*exchange.said.sources, *exchange.reply.sources],
            }
            for exchange in self.exchanges
        ]
        return {"exchanges": exchanges, "summary": [line.to_json() for line in self.summary]}

    @property
    def has_read_outside(self) -> bool:
        return any(exchange.read_outside for exchange in self.exchanges)

    def fold_to(self, tokens: int, personal: bool = True) -> None:
        """Folds down to half at once: each fold makes a local model read the whole conversation again.

        Unless the conversation is `personal`, each message already names its speaker.
        """
        if self._tokens() <= tokens:
            return
        while self.exchanges and self._tokens() > tokens // 2:
            old = self.exchanges.pop(0)
            line = (
                f"- {'Owner: ' * personal}{clip(old.said.text, 120)} | You: {clip(old.reply.text, 80) or '(seen to)'}"
            )
            self.summary = [*self.summary, derive(line, old.said, old.reply)][-_SUMMARY_LINES:]
            while self.summary and sum(estimate_tokens(line.text) for line in self.summary) > tokens // 4:
                self.summary.pop(0)

    def parts(self) -> Iterator[Labelled]:
        yield from self.summary
        for exchange in self.exchanges:
            yield from exchange.parts

    def relabel(self, label: Callable[[Labelled], Labelled]) -> None:
        self.summary = list(map(label, self.summary))
        self.exchanges = [
            replace(
                exchange,
                said=label(exchange.said),
                context_lines=tuple(map(label, exchange.context_lines)),
                reply=label(exchange.reply),
                receipts=tuple(map(label, exchange.receipts)),
            )
            for exchange in self.exchanges
        ]

    def leant_on(self, text: str) -> list[Exchange]:
        """The exchanges without which this message cannot be answered."""
        if is_about_the_talk(text):
            return self.exchanges
        return self.exchanges[-1:] if is_follow_up(text) else []

    def built_on(self, shown: set[str]) -> list[Labelled]:
        """The fewest earlier replies whose sources lead to all of the conversation that a model was shown.

        `shown` has the refs in its prompt. Usually that is the last reply; a cloud model's may have missed some.
        """
        # A reply's first source is its own log line, and in a summary that follows the message's.
        earlier = [(line, line.sources[:2]) for line in self.summary]
        earlier += [(exchange.reply, exchange.reply.sources[:1]) for exchange in self.exchanges]
        needed: list[Labelled] = []
        reached: set[str] = set()
        for part, own in reversed(earlier):
            if own and shown.issuperset(own):
                needed += [] if own[-1] in reached else [replace(part, sources=own)]
                reached.update(part.sources)
        return needed

    def _tokens(self) -> int:
        return sum(exchange.tokens for exchange in self.exchanges) + sum(
            estimate_tokens(line.text) for line in self.summary
        )
