"""Requests to the owner's CalDAV server. The password goes to that server alone, and into no message."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass

import httpx2

from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.addresses import is_loopback
from nightdesk.privacy.gate.web import HEADERS, MOST_REDIRECTS, SECONDS, Page, read_response
from nightdesk.store.settings.caldav import PASSWORD, CaldavSettings

_CONNECT_SECONDS = 5
_ICLOUD = ".icloud.com"  # keeps each account on another host than the one that is asked first


class NoAnswer(NightdeskError):
    """The request may have arrived, but its answer did not."""


@dataclass(frozen=True)
class Answer:
    status: int
    url: str  # after any redirects
    content: bytes = b""


class Dav:
    """One connection. Close it."""

    def __init__(self, settings: CaldavSettings) -> None:
        if not (password := os.environ.get(PASSWORD)):
            raise NightdeskError(f"{PASSWORD} is not set. Put an app password in it.")
        try:
            self._server = httpx2.URL(settings.url)
            auth = httpx2.BasicAuth(settings.user, password)
        except (httpx2.InvalidURL, ValueError):
            raise NightdeskError(f"`caldav.url` is no address, or {PASSWORD} is not text.") from None
        self.host = self._server.host
        if self._server.scheme != "https" and not (self.host == "localhost" or is_loopback(self.host)):
            raise NightdeskError("the password would travel unencrypted. Begin `caldav.url` with https://.")
        timeout = httpx2.Timeout(SECONDS, connect=_CONNECT_SECONDS)
        self._client = httpx2.Client(
            auth=auth, headers=HEADERS, verify=httpx2.create_ssl_context(), trust_env=False, timeout=timeout
        )

    def close(self) -> None:
        self._client.close()

    def request(self, method: str, url: str, headers: Mapping[str, str], body: str = "") -> Answer:
        try:
            answer = self._follow(method, httpx2.URL(url), headers, body)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise NightdeskError(
                f"the server cannot be reached ({error or 'no answer'}). Try again later, or check `caldav.url`."
            ) from None
        except (OSError, ValueError, httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise NoAnswer(f"the server gave no whole answer ({type(error).__name__}).") from None
        if answer.status == 401:
            raise NightdeskError(f"the server refused the password. Check `caldav.user` and {PASSWORD}.")
        return answer

    def _follow(self, method: str, url: httpx2.URL, headers: Mapping[str, str], body: str) -> Answer:
        for _ in range(MOST_REDIRECTS + 1):
            if not self._is_the_server(url):
                raise NightdeskError(
                    f"the server points to {url.scheme}://{url.netloc.decode()}, which was not sent the password. "
                    "If that is yours, put it in `caldav.url`."
                )
            with self._client.stream(method, url, headers=dict(headers), content=body.encode()) as response:
                if not (response.is_success or response.has_redirect_location):
                    return Answer(response.status_code, str(url))
                found = read_response(url.host, response, time.monotonic() + SECONDS)
            if isinstance(found, Page):
                return Answer(response.status_code, str(url), found.content)
            url = url.join(found)
        raise NightdeskError(f"the server redirects more than {MOST_REDIRECTS} times. Check `caldav.url`.")

    def _is_the_server(self, url: httpx2.URL) -> bool:
        same_host = url.host == self.host or (url.host.endswith(_ICLOUD) and self.host.endswith(_ICLOUD))
        return same_host and (url.scheme, url.port) == (self._server.scheme, self._server.port)
