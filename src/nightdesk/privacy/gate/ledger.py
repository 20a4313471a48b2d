"""The record of every call that left this machine."""

import hashlib
import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from nightdesk.privacy.labels import Labelled
from nightdesk.store.mind import Mind

# Text is kept apart from the calls, so that forgetting it leaves the account whole.
CALLS = "outbound"
PAYLOADS = "outbound-payloads"
# A site's name may be the very thing to forget, so only the payload's record holds it.
WEB = "a web site"

Clearance = Callable[[str, str, Sequence[Labelled], object], str]


@dataclass(frozen=True)
class OutboundCall:
    id: str
    when: str
    where: str
    why: str
    size: int
    tokens: int = 0
    dollars: float = 0.0


class Ledger:
    def __init__(self, mind: Mind) -> None:
        self._mind = mind

    def record(self, where: str, why: str, parts: Sequence[Labelled], payload: object) -> str:
        """Written before the call is made, so that a crash cannot hide one."""
        now = self._mind.clock.now()
        text = payload if isinstance(payload, str) else as_text(payload)
        call = {"id": secrets.token_hex(4), "when": now.isoformat("T", "seconds"), "where": where}
        sources = sorted({source for part in parts for source in part.sources})
        self._expire_payloads(now)
        size = len(text.encode(errors="replace"))
        self._mind.state.append(
            CALLS, call | {"where": WEB if where.startswith(WEB) else where, "why": why, "size": size}
        )
        if self._mind.settings.cloud.keep_payload_days:
            self._mind.state.append(PAYLOADS, call | {"text": text, "sources": sources})
        return call["id"]

    def bill(self, call: str, tokens: int, dollars: float) -> None:
        self._mind.state.append(CALLS, {"id": call, "tokens": tokens, "dollars": round(dollars, 6)})

    def calls(self) -> list[OutboundCall]:
        calls: dict[str, OutboundCall] = {}
        for record in self._mind.state.records(CALLS):
            if "when" in record:
                calls[record["id"]] = OutboundCall(**record)
            elif record.get("id") in calls:
                calls[record["id"]] = replace(calls[record["id"]], **record)
        places = {record["id"]: record["where"] for record in self._mind.state.records(PAYLOADS)}
        return [replace(call, where=places.get(call.id, call.where)) for call in calls.values()]

    def payloads(self) -> dict[str, str]:
        return {record["id"]: record["text"] for record in self._mind.state.records(PAYLOADS)}

    def _expire_payloads(self, now: datetime) -> None:
        with self._mind.state.edit("outbound-expiry", {"day": ""}) as done:
            if done.get("day") == now.date().isoformat():
                return
            done["day"] = now.date().isoformat()
        oldest = now - timedelta(days=self._mind.settings.cloud.keep_payload_days)
        self._mind.state.rewrite(
            PAYLOADS,
            lambda records: [r for r in records if datetime.fromisoformat(r["when"]) > oldest],
        )


def as_text(payload: object) -> str:
    """A payload as the ledger keeps it."""
    return json.dumps(_without_images(payload), ensure_ascii=False)


def _without_images(value: object) -> object:
    """An image is recorded by its digest: a desktop task would otherwise fill the disk."""
    if isinstance(value, dict):
        return {key: _without_images(inner) for key, inner in _digested(value).items()}
    if isinstance(value, list | tuple):
        return [_without_images(inner) for inner in value]
    return value


def _digested(block: dict[str, object]) -> dict[str, object]:
    def digest(encoded: object) -> str:
        return f"(image, sha256 {hashlib.sha256(str(encoded).encode()).hexdigest()})"

    if block.get("type") == "base64":
        return block | {"data": digest(block.get("data"))}
    if block.get("type") == "image_url":
        return block | {"image_url": digest(block.get("image_url"))}
    if "role" in block and isinstance(images := block.get("images"), list):
        return block | {"images": [digest(image) for image in images]}
    return block
