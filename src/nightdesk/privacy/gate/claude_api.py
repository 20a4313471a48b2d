"""One call to Claude: cleared, budgeted, sent and billed."""

import json
import math
import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from typing import Any

from nightdesk.errors import NightdeskError, PrivacyRefusal
from nightdesk.privacy.gate.addresses import Address, parse_address
from nightdesk.privacy.gate.budget import Cost
from nightdesk.privacy.gate.gate import Gate
from nightdesk.privacy.gate.hang_up import hanging_up_on
from nightdesk.privacy.gate.ledger import as_text
from nightdesk.privacy.labels import Labelled
from nightdesk.stopping import StopToken
from nightdesk.store.settings.models import CloudSettings

SILENCE_SECONDS = 180
PASSING = (408, 429, 500, 502, 503, 504, 529)
# Once a stream has begun with a 200, a failure comes as an event of one of these types.
STATUS_IN_STREAM = {"overloaded_error": 529, "api_error": 500, "rate_limit_error": 429, "timeout_error": 504}
PAUSES = (0.5, 1.5)  # seconds before each further try, unless the service names a wait
LONGEST_WAIT, LONGEST_BACKGROUND_WAIT = 15, 60
# Each kind of input, with its price relative to plain input.
INPUT_PRICES = {
    "input_tokens": 1.0,
    "cache_creation_input_tokens": 1.25,
    "cache_read_input_tokens": 0.1,
}
DOLLARS_A_SEARCH = 0.01
# What a call is assumed to use until the bill is known; all on the high side.
BYTES_A_TOKEN, IMAGE_TOKENS, SEARCH_TOKENS = 2.5, 2000, 8000


class ClaudeError(NightdeskError):
    """`wait` is the seconds that the service asked for, and `usage` what it had used before it failed."""

    def __init__(
        self, message: str, status: int | None = None, wait: float = 0, usage: dict[str, Any] | None = None
    ) -> None:
        super().__init__(message)
        self.status, self.wait, self.usage = status, wait, usage or {}


@dataclass(frozen=True)
class ClaudeCall:
    purpose: str
    parts: Sequence[Labelled]
    payload: dict[str, Any]
    background: bool
    stop_token: StopToken = field(default_factory=StopToken)


def endpoint(settings: CloudSettings) -> Address:
    """Where calls go. Even on loopback this counts as the cloud: it may be a relay."""
    address = parse_address(settings.base_url, 443)
    if not address.secure and not address.loopback:
        raise ClaudeError(
            f"{address.url} would get your key unencrypted; use https:// in cloud.base_url or ANTHROPIC_BASE_URL"
        )
    key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
    if not key:
        raise ClaudeError("ANTHROPIC_API_KEY is not set")
    if not (key.isascii() and key.isprintable()):
        raise ClaudeError("ANTHROPIC_API_KEY holds characters that no key has")
    return address


def strict_schema(schema: Mapping[str, Any]) -> dict[str, Any]:
    """The schema without the limits that Claude cannot enforce; they move into descriptions."""
    import anthropic

    return anthropic.transform_schema(dict(schema))


def input_tokens(usage: dict[str, Any]) -> int:
    return sum(usage.get(kind) or 0 for kind in INPUT_PRICES)


def send(gate: Gate, call: ClaudeCall, on_text: Callable[[str], None]) -> dict[str, Any]:
    """Claude's whole message. The library's own retries are off: they can sleep for an hour."""
    shown: list[str] = []

    def show(text: str) -> None:
        shown.append(text)
        on_text(text)

    for pause in PAUSES:
        try:
            return _attempt(gate, call, show)
        except ClaudeError as error:
            if error.status not in PASSING or any(shown):  # a second reply would follow half of the first
                raise
            if error.wait > (LONGEST_BACKGROUND_WAIT if call.background else LONGEST_WAIT):
                raise ClaudeError(f"{error}; it asks for a wait of {error.wait:.0f} s", error.status) from error
            stopped = threading.Event()
            with call.stop_token.interrupting(stopped.set):
                stopped.wait(error.wait or pause)
    return _attempt(gate, call, on_text)


def _attempt(gate: Gate, call: ClaudeCall, on_text: Callable[[str], None]) -> dict[str, Any]:
    call.stop_token.check()
    settings = gate.mind.settings.cloud
    address = endpoint(settings)
    worst = _worst_case(settings, call.payload)
    reservation = gate.budget.reserve(worst, call.background)
    try:
        where = f"{call.payload['model']} at {address}"
        entry = gate.clear(where, call.purpose, call.parts, call.payload)
    except PrivacyRefusal:
        gate.budget.settle(reservation, Cost())
        raise
    # A call that breaks off may still be charged, so it counts in full unless the service said that it failed.
    cost = worst
    try:
        message = _stream(address, call.payload, on_text, call.stop_token)
        if not message.get("stop_reason"):
            raise ClaudeError(f"the answer from {address} broke off")
        cost = _price(settings, message.get("usage") or {})
        if message["stop_reason"] in ("tool_use", "pause_turn"):
            # These blocks go back with the next call, and their signatures look like keys.
            gate.release(message["content"])
        return message
    except ClaudeError as error:
        if error.status is not None:
            cost = _price(settings, error.usage)
        raise
    finally:
        gate.budget.settle(reservation, cost)
        gate.ledger.bill(entry, cost.tokens, cost.dollars)


def _stream(
    address: Address, payload: dict[str, Any], on_text: Callable[[str], None], stop_token: StopToken
) -> dict[str, Any]:
    import anthropic
    import httpx2

    stoppable, stream = ExitStack(), None

    def on_event(event: str, details: dict[str, Any]) -> None:
        # Only this event gives the socket before the server has begun to answer.
        if event.endswith(".connect_tcp.complete"):
            stoppable.enter_context(hanging_up_on(stop_token, details["return_value"].get_extra_info("socket")))

    try:
        # A proxy sees nothing of an encrypted call, and must never get a plain one.
        http = httpx2.Client(
            trust_env=address.secure,
            follow_redirects=False,
            event_hooks={"request": [lambda request: request.extensions.update(trace=on_event)]},
        )
    except (ImportError, ValueError) as error:
        raise ClaudeError(f"the proxy variables cannot be used: {error}", 0) from error
    client = anthropic.Anthropic(
        api_key=os.environ["ANTHROPIC_API_KEY"].strip(),
        base_url=address.url,
        timeout=httpx2.Timeout(SILENCE_SECONDS, connect=10),
        max_retries=0,
        open_telemetry=False,
        http_client=http,
    )
    try:
        with client, stoppable, client.messages.stream(**payload) as stream:
            for text in stream.text_stream:
                stop_token.check()
                on_text(text)
            return dict(stream.get_final_message().to_dict(mode="json", warnings=False))
    except anthropic.APIStatusError as error:
        status = STATUS_IN_STREAM.get(str(error.type)) if error.status_code == 200 else error.status_code
        said = _explain(status or error.status_code, error.body, payload["model"])
        raise ClaudeError(said, status, _wait_asked(error.response.headers), _used_so_far(stream)) from error
    except anthropic.APIConnectionError as error:
        if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
            raise ClaudeError(f"nothing answers at {address}", 0) from error
        raise ClaudeError(f"{address} gave no answer") from error
    except (anthropic.AnthropicError, httpx2.HTTPError, AssertionError, ValueError) as error:
        raise ClaudeError(f"the answer from {address} broke off or made no sense") from error


def _wait_asked(headers: Mapping[str, str]) -> float:
    """Retry-After is seconds or a date."""
    given = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0, float(given))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(given).timestamp() - time.time())
    return 0


def _used_so_far(stream: Any) -> dict[str, Any]:
    """The input as the stream's first event counted it, and an estimate of the output."""
    try:
        message = stream.current_message_snapshot.to_dict(mode="json", warnings=False)
    except (AttributeError, AssertionError):  # it failed before that event
        return {}
    written = sum(len(json.dumps(block)) for block in message["content"])
    return {**message["usage"], "output_tokens": math.ceil(written / BYTES_A_TOKEN)}


def _explain(status: int, body: object, model: str) -> str:
    if status == 401:
        return "the key was refused; check ANTHROPIC_API_KEY"
    if status == 404:
        return f"there is no model {model}; name a current one in cloud.model"
    error = body.get("error") if isinstance(body, dict) else None
    detail = error.get("message") if isinstance(error, dict) else error
    return f"status {status}: {str(detail or 'no reason given')[:300]}"


def _worst_case(settings: CloudSettings, payload: dict[str, Any]) -> Cost:
    text = as_text(payload)
    images = json.dumps(payload["messages"]).count('"type": "base64"')
    searches = sum(tool.get("max_uses", 0) for tool in payload.get("tools", []))
    tokens = math.ceil(len(text.encode(errors="replace")) / BYTES_A_TOKEN)
    tokens += images * IMAGE_TOKENS + searches * SEARCH_TOKENS
    usage = {"cache_creation_input_tokens": tokens, "output_tokens": payload["max_tokens"]}
    return _price(settings, usage | {"server_tool_use": {"web_search_requests": searches}})


def _price(settings: CloudSettings, usage: dict[str, Any]) -> Cost:
    output = usage.get("output_tokens") or 0
    searches = (usage.get("server_tool_use") or {}).get("web_search_requests") or 0
    weighted = sum((usage.get(kind) or 0) * share for kind, share in INPUT_PRICES.items())
    dollars = (weighted * settings.input_price + output * settings.output_price) / 1e6
    return Cost(input_tokens(usage) + output, dollars + searches * DOLLARS_A_SEARCH)
