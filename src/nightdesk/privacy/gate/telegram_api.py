"""HTTP to Telegram's Bot API. The token is in every address, so no error repeats one, or chains to one that does."""

import http.client
import json
import re
import ssl
import urllib.error
import urllib.request
from typing import Any
from urllib.parse import quote

from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.addresses import parse_address

MOST_BYTES = 20 * 2**20
_SECONDS = 20


class BotApiError(NightdeskError):
    """`status` is 0 where the Bot API gave no answer."""

    def __init__(self, message: str, status: int = 0, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


class BotApi:
    def __init__(self, api: str, token: str) -> None:
        if not re.fullmatch(r"[0-9]+:[A-Za-z0-9_-]+", token):
            raise NightdeskError("That is no bot's token, which is a number, a colon and letters. @BotFather gives it.")
        self._address, self._token = parse_address(api, 443), token
        if not (self._address.secure or self._address.loopback):
            raise NightdeskError("`channels.telegram.api` must begin with https://, unless it is this machine.")
        # Put together by hand, so that no redirect is followed and no proxy stands before this machine.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.ProxyHandler({} if self._address.loopback else None))
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler(context=ssl.create_default_context()))

    def call(self, method: str, **given: Any) -> Any:
        status, body = self._request(f"bot{self._token}/{method}", json.dumps(given), given.get("timeout", 0))
        try:
            answer = json.loads(body)
            if answer["ok"]:
                return answer["result"]
            wait = float(answer.get("parameters", {}).get("retry_after", 0))
            why = " ".join(str(answer["description"]).replace(self._token.partition(":")[2], "…").split())[:200]
        except (ValueError, LookupError, TypeError, AttributeError):
            raise BotApiError(f"{self._address} does not answer like the Bot API (status {status})") from None
        raise BotApiError(why.rstrip("."), status, wait)

    def download(self, path: str) -> bytes:
        status, body = self._request(f"file/bot{self._token}/{quote(path)}", None, 0)
        if status != 200:
            raise BotApiError(f"the file was not given (status {status})", 400 if status == 404 else status)
        if len(body) > MOST_BYTES:
            raise BotApiError(f"the file is over {MOST_BYTES // 2**20} MB", 400)
        return body

    def _request(self, path: str, body: str | None, held_for: float) -> tuple[int, bytes]:
        url, data = f"{self._address.url}/{path}", body.encode() if body else None
        request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
        try:
            with self._opener.open(request, timeout=held_for + _SECONDS) as response:
                content = response.read(MOST_BYTES + 1)
                if not response.length or len(content) > MOST_BYTES:
                    return response.status, content
            cause = "the answer broke off"
        except (OSError, ValueError, http.client.HTTPException) as error:
            reason = error.reason if isinstance(error, urllib.error.URLError) else error
            cause = getattr(reason, "strerror", None) or type(reason).__name__
        raise BotApiError(f"{self._address} cannot be reached ({cause})")
