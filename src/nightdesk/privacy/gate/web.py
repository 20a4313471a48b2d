"""Fetches a web address without letting it lead into the owner's own network."""

import ipaddress
import socket
import time
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote_plus

import httpx2

from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.ledger import WEB, Clearance
from nightdesk.privacy.labels import Labelled

MOST_REDIRECTS = 5
LARGEST_PAGE = 20_000_000
SECONDS = 30
HEADERS = {"User-Agent": "Nightdesk", "Accept-Encoding": "gzip"}
NAT64 = ipaddress.ip_network("64:ff9b::/96")


class FetchError(NightdeskError):
    """The page could not be had."""


class Page(NamedTuple):
    content: bytes
    content_type: str


def fetch(clear: Clearance, url: Labelled, purpose: str, allow_private_address: bool) -> Page:
    deadline = time.monotonic() + SECONDS
    where = "that address"
    try:
        target = httpx2.URL(url.text.strip())
        for _ in range(MOST_REDIRECTS + 1):
            if target.scheme not in ("http", "https") or not target.host:
                raise FetchError("Only http:// and https:// addresses can be fetched.")
            where = target.host
            # Cleared before the name is looked up, since a look-up leaves the machine too.
            clear(f"{WEB} ({where})", purpose, [replace(url, text=str(target))], _as_read(target))
            answer = _get(target, _resolve(target, allow_private_address), deadline)
            if isinstance(answer, Page):
                return answer
            target = target.join(answer)
    except (OSError, ValueError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise FetchError(f"Could not fetch {where}: {str(error) or 'no answer'}.") from error
    raise FetchError(f"{where} redirects more than {MOST_REDIRECTS} times.")


def _as_read(url: httpx2.URL) -> object:
    """The address, and what it says once decoded, so that percent signs hide nothing."""
    sent = str(url)
    decoded = unquote_plus(sent)
    return sent if decoded == sent else {"url": sent, "decoded": decoded}


def is_public(host: str) -> bool:
    address = ipaddress.ip_address(host)
    if isinstance(address, ipaddress.IPv6Address):
        inner = ipaddress.IPv4Address(address.packed[-4:]) if address in NAT64 else None
        address = inner or address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast


def _resolve(url: httpx2.URL, allow_private_address: bool) -> list[str]:
    found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(answer[4][0]) for answer in found))
    if not allow_private_address and not all(map(is_public, addresses)):
        raise FetchError(f"{url.host} is on this machine or a private network; it was not fetched.")
    return addresses


def _get(url: httpx2.URL, addresses: list[str], deadline: float) -> Page | str:
    """The page, or where it has moved. Only the checked addresses are dialled, never the name."""
    with httpx2.Client(verify=httpx2.create_ssl_context(), trust_env=False, timeout=SECONDS / 3) as client:
        for address in addresses:
            try:
                with client.stream(
                    "GET",
                    url.copy_with(host=address),
                    headers=HEADERS | {"Host": url.netloc.decode()},
                    extensions={"sni_hostname": url.raw_host.decode()},
                ) as response:
                    return read_response(url.host, response, deadline)
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                if address == addresses[-1]:
                    raise
    raise FetchError(f"{url.host} has no address.")


def read_response(host: str, response: httpx2.Response, deadline: float) -> Page | str:
    if response.has_redirect_location:
        return response.headers["location"]
    if not response.is_success:
        raise FetchError(f"{host} answered {response.status_code} {response.reason_phrase}.")
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > LARGEST_PAGE:
            raise FetchError(f"The page at {host} is larger than {LARGEST_PAGE // 10**6} MB.")
        if time.monotonic() > deadline:
            raise FetchError(f"{host} took more than {SECONDS} s.")
    return Page(bytes(content), response.headers.get("content-type", ""))
