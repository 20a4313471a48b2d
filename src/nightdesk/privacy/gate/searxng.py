"""Sends a query to the owner's SearXNG."""

import json
import time
from typing import NamedTuple

import httpx2

from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.addresses import Address, parse_address
from nightdesk.privacy.gate.ledger import Clearance
from nightdesk.privacy.gate.web import HEADERS, SECONDS, FetchError, Page, read_response
from nightdesk.privacy.labels import Labelled

_CHECK = "Check `tools.searxng` in nightdesk.yaml."
_REFUSALS = {
    403: "refuses to answer in JSON. Add `json` to `search.formats` in its settings.yml, and restart it.",
    429: "takes Nightdesk for a bot. Set `server.limiter: false` in its settings.yml, or try later.",
}


class Found(NamedTuple):
    title: str
    url: str
    snippet: str


def search(clear: Clearance, server: str, query: Labelled) -> list[Found]:
    if not server:
        raise NightdeskError("Web search is off. Set `tools.searxng` in nightdesk.yaml to your SearXNG's address.")
    address = parse_address(server.strip().rstrip("/").removesuffix("/search"), 80)
    clear(f"search engines, through SearXNG at {address}", "web search", [query], query.text)
    try:
        answer = json.loads(_ask(address, query.text).content)
        results = [
            Found(str(row.get("title") or ""), str(row["url"]), str(row.get("content") or ""))
            for row in answer["results"]
            if row.get("url")
        ]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise FetchError(f"{address.url} did not answer as SearXNG does. {_CHECK}") from error
    if not results and answer.get("unresponsive_engines"):
        raise FetchError(f"SearXNG at {address} got no answer from its search engines. Try again later.")
    return results


def _ask(address: Address, words: str) -> Page:
    """The owner chose this server, so it may be on their own network. It may not send the query elsewhere."""
    try:
        with (
            httpx2.Client(verify=httpx2.create_ssl_context(), trust_env=False, timeout=SECONDS) as client,
            client.stream(
                "GET", f"{address.url}/search", params={"q": words, "format": "json"}, headers=HEADERS
            ) as got,
        ):
            if advice := _REFUSALS.get(got.status_code):
                raise FetchError(f"SearXNG at {address} {advice}")
            if not got.is_success:
                raise FetchError(f"SearXNG at {address} answered {got.status_code} {got.reason_phrase}. {_CHECK}")
            page = read_response(str(address), got, time.monotonic() + SECONDS)
    except (OSError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise FetchError(f"SearXNG does not answer at {address.url} ({error or 'silence'}). {_CHECK}") from error
    assert isinstance(page, Page)
    return page
