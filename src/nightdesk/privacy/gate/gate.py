"""Sees every payload bound for another machine, and refuses or records it."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from nightdesk.errors import PrivacyRefusal
from nightdesk.privacy import corrections
from nightdesk.privacy.gate.budget import Budget
from nightdesk.privacy.gate.ledger import Ledger
from nightdesk.privacy.labels import Labelled
from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.privacy.classifier import Classifier
    from nightdesk.privacy.gate.searxng import Found
    from nightdesk.privacy.gate.web import Page

RELEASES_KEPT = 2000


class Gate:
    def __init__(self, mind: Mind, classifier: "Classifier") -> None:
        self.mind = mind
        self.ledger = Ledger(mind)
        self.budget = Budget(mind)
        self._classifier = classifier
        self._released: deque[str] = deque(maxlen=RELEASES_KEPT)

    def release(self, value: object) -> None:
        """Lets text by the last net: the owner sent it with /cloud, or it came from the cloud."""
        self._released.extend(_strings(value))

    def objection(self, part: Labelled) -> str | None:
        """Why this part may not leave, if it may not."""
        return "it holds private text" if part.private else self._caught(part.text)

    def clear(self, destination: str, purpose: str, parts: Sequence[Labelled], payload: object = None) -> str:
        """Refuse the call, or enter it in the ledger and give its id.

        `payload` is the JSON value that will be sent, where that is more than the parts' text.
        """
        if payload is None:
            payload = "\n".join(part.text for part in parts)
        if any(part.private for part in parts):
            raise PrivacyRefusal(f"Nothing was sent to {destination}: it holds private text.")
        if reason := self._caught("\n".join(_strings(payload))):
            raise PrivacyRefusal(
                f"Nothing was sent to {destination}: {reason}. "
                "If that may leave, mark it #public or send it with /cloud."
            )
        return self.ledger.record(destination, purpose, parts, payload)

    def notify(self, urls: Sequence[str], title: str, body: Labelled) -> None:
        """Send to Apprise addresses. Private text reaches only this machine's own desktop."""
        from nightdesk.privacy.gate.notifications import notify

        notify(self.clear, urls, replace(body, text=title), body)

    def fetch(self, url: Labelled, purpose: str, allow_private_address: bool = False) -> "Page":
        """Get a web address. The address is itself a message, and is cleared like one."""
        from nightdesk.privacy.gate.web import fetch

        return fetch(self.clear, url, purpose, allow_private_address)

    def search(self, query: Labelled) -> "list[Found]":
        """Ask the owner's SearXNG. It passes the query on, so even on loopback the query leaves."""
        from nightdesk.privacy.gate.searxng import search

        return search(self.clear, self.mind.settings.tools.searxng, query)

    def _caught(self, text: str) -> str | None:
        """The last net, for text whose label is wrong: validated patterns and the owner's terms."""
        if not self._classifier.certain(text):
            return None
        for allowed in sorted([*self._released, *self._public_entries()], key=len, reverse=True):
            # A harmless public line must not cut a hole in the middle of something else.
            if allowed in text and self._classifier.certain(allowed):
                text = text.replace(allowed, " ")
        reasons = self._classifier.certain(text)
        return f"it {' and '.join(reasons)}" if reasons else None

    def _public_entries(self) -> Iterator[str]:
        for path in (*self.mind.markdown_files(), corrections.PATH):
            for entry in self.mind.document(path).entries:
                if entry.marked is False:
                    yield entry.text


def _strings(value: object) -> Iterator[str]:
    """All that a JSON value says, without the escapes that would hide a pattern."""
    if isinstance(value, dict):
        # An encoded image is random characters that only look like keys.
        opaque = {"data"} if value.get("type") == "base64" else set()
        for key, inner in value.items():
            if key not in opaque:
                yield str(key)
                yield from _strings(inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _strings(inner)
    elif value is not None:
        yield str(value)
