"""HTTP to a Matrix homeserver. No error repeats the token, the password or the server's own words."""

import http.client
import json
import re
import ssl
import urllib.error
import urllib.request
from typing import Any
from urllib.parse import quote, urlencode, urljoin, urlsplit

from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.addresses import parse_address

Json = dict[str, Any]
MOST_BYTES = 20 * 2**20
_SECONDS = 20


class HomeserverError(NightdeskError):
    """`status` is 0 where no homeserver answered, as when only its proxy did."""

    def __init__(self, message: str, status: int = 0, answer: Json | None = None) -> None:
        super().__init__(message)
        self.status, self.answer = status, answer or {}

    @property
    def retry_after(self) -> float:
        wait = self.answer.get("retry_after_ms")
        return min(wait / 1000, 3600) if isinstance(wait, int) and wait > 0 else 0


class Homeserver:
    def __init__(self, address: str, token: str = "") -> None:
        self._address = parse_address(address if "://" in address else f"https://{address}", 443)
        if not (self._address.secure or self._address.loopback):
            raise NightdeskError("A homeserver's address must begin with https://, unless it is this machine.")
        self._token = token
        # With these handlers alone, a redirect does not take the token along.
        self._opener = urllib.request.OpenerDirector()
        for handler in (
            urllib.request.ProxyHandler({} if self._address.loopback else None),
            urllib.request.HTTPHandler(),
            urllib.request.HTTPSHandler(context=ssl.create_default_context()),
        ):
            self._opener.add_handler(handler)

    def get(self, *path: str, **query: str | int) -> Json:
        url = f"{self._url('v3', *path)}?{urlencode(query)}"
        return self._call("GET", url, None, int(query.get("timeout", 0)) / 1000)

    def post(self, *path: str, body: Json) -> Json:
        return self._call("POST", self._url("v3", *path), body)

    def put(self, *path: str, body: Json) -> Json:
        return self._call("PUT", self._url("v3", *path), body)

    def download(self, mxc: str) -> bytes:
        if not (media := re.fullmatch(r"mxc://(\w[\w.:-]*)/([\w-]+)", mxc)):
            raise HomeserverError("The file's address is not one of Matrix", 400)
        url = self._url("v1", "media", "download", *media.groups())
        status, content, moved_to = self._request("GET", url, None, self._token)
        # A large server keeps its files elsewhere.
        if status in (302, 307, 308) and urlsplit(url := urljoin(url, moved_to)).scheme == "https":
            status, content, _ = self._request("GET", url, None, "")
        if status != 200:
            raise self._error(status, content) if status >= 429 or status == 401 else _not_given(status)
        if len(content) > MOST_BYTES:
            raise HomeserverError(f"The file is over {MOST_BYTES // 2**20} MB", 413)
        return content

    def _url(self, *path: str) -> str:
        return "/".join([self._address.url, "_matrix/client", *(quote(part, safe="") for part in path)])

    def _call(self, method: str, url: str, body: Json | None, held_for: float = 0) -> Json:
        data = None if body is None else json.dumps(body).encode()
        status, content, _ = self._request(method, url, data, self._token, held_for)
        if status != 200 or (answer := _parsed(content)) is None:
            raise self._error(status, content)
        return answer

    def _error(self, status: int, content: bytes) -> HomeserverError:
        answer = _parsed(content) or {}
        if not answer.keys() & {"errcode", "flows"}:
            return HomeserverError(f"{self._address} does not answer like a Matrix homeserver (status {status})")
        code = re.fullmatch(r"M_[A-Z_]{1,40}", str(answer.get("errcode")))
        return HomeserverError(f"{self._address} says {code[0] if code else 'no'} (status {status})", status, answer)

    def _request(
        self, method: str, url: str, data: bytes | None, token: str, held_for: float = 0
    ) -> tuple[int, bytes, str]:
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
        try:
            request = urllib.request.Request(url, data, headers, method=method)
            with self._opener.open(request, timeout=held_for + _SECONDS) as response:
                content = response.read(MOST_BYTES + 1)
                if len(content) > MOST_BYTES or not response.length:
                    return response.status, content, response.headers.get("Location", "")
            cause = "the answer broke off"
        except urllib.error.URLError as error:
            cause = _cause(error.reason)
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = _cause(error)
        raise HomeserverError(f"{self._address} cannot be reached ({cause})")


def _not_given(status: int) -> HomeserverError:
    return HomeserverError(f"The file was not given (status {status})", 404)


def _cause(error: object) -> str:
    return getattr(error, "strerror", None) or type(error).__name__


def _parsed(content: bytes) -> Json | None:
    try:
        answer = json.loads(content)
    except (ValueError, RecursionError):
        return None
    return answer if isinstance(answer, dict) else None
