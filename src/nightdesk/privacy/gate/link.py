"""HTTP to a model server that may see private text: on this machine, or on a trusted one.

It uses http.client, which knows no proxy variables, follows no redirect, adds no key and is quick to import.
"""

import http.client
import json
import socket
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.addresses import Address, forwarder_on, is_loopback
from nightdesk.privacy.gate.gate import Gate
from nightdesk.privacy.gate.hang_up import hanging_up_on
from nightdesk.privacy.labels import Labelled
from nightdesk.stopping import StopToken

CONNECT_SECONDS = 5
QUESTION_SECONDS = 30
LONGEST_ANSWER = 16_000_000


class LinkError(NightdeskError):
    """The server failed. `status` is its HTTP status, or None if it gave none."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class NotListening(LinkError):
    """Nothing answers at that address."""


class Link:
    """`target` is a server's address, or the Unix socket of the embedded engine."""

    def __init__(self, gate: Gate, target: Address | Path, key: str = "") -> None:
        self.target = target
        self.elsewhere = isinstance(target, Address) and _is_elsewhere(gate, target)
        self._gate = gate
        self._headers = {"Content-Type": "application/json", "Connection": "close"}
        if key:
            self._headers["Authorization"] = f"Bearer {key}"

    def ask(self, path: str, body: object = None) -> dict[str, Any]:
        """A question about the server itself, with none of the mind's text."""
        with self._response(path, body, QUESTION_SECONDS, StopToken()) as response:
            return self.parse(response.read(LONGEST_ANSWER))

    def stream(
        self, path: str, body: object, purpose: str, parts: Sequence[Labelled], stop_token: StopToken
    ) -> Generator[bytes]:
        """The lines of the answer. A stop, or closing the generator, hangs up, which stops the model."""
        stop_token.check()
        if self.elsewhere:
            self._gate.ledger.record(f"{self.target} (trusted)", purpose, parts, body)
        yield from self.lines(path, body, self._gate.mind.settings.models.timeout, stop_token)

    def lines(self, path: str, body: object, wait: float, stop_token: StopToken | None = None) -> Generator[bytes]:
        """Like `stream`, but not entered in the ledger: `body` must hold none of the mind's text."""
        stop_token = stop_token or StopToken()
        with self._response(path, body, wait, stop_token) as response:
            while line := response.readline(LONGEST_ANSWER):
                stop_token.check()
                if line.strip():
                    yield line.strip()

    def parse(self, data: bytes) -> dict[str, Any]:
        try:
            value = json.loads(data)
        except ValueError:
            value = None
        if not isinstance(value, dict):
            raise LinkError(f"{self.target} does not answer like a model server")
        if value.get("error"):
            raise LinkError(_complaint(data))
        return value

    @contextmanager
    def _response(
        self, path: str, body: object, wait: float, stop_token: StopToken
    ) -> Iterator[http.client.HTTPResponse]:
        connection = self._connect()
        prefix = self.target.prefix if isinstance(self.target, Address) else ""
        data = None if body is None else json.dumps(body).encode()
        try:
            connection.sock.settimeout(wait)
            with hanging_up_on(stop_token, connection.sock):
                connection.request("POST" if data else "GET", prefix + path, data, self._headers)
                with connection.getresponse() as response:
                    if 300 <= response.status < 400:
                        raise LinkError(f"{self.target} redirects elsewhere, which is never followed")
                    if response.status != 200:
                        raise LinkError(_complaint(response.read(4000)), response.status)
                    yield response
        except TimeoutError as error:
            raise LinkError(f"{self.target} was silent for {wait:g} s (models.timeout)") from error
        except (OSError, ValueError, http.client.HTTPException) as error:
            cause = type(error).__name__
            raise LinkError(f"the connection to {self.target} broke ({cause})") from error
        finally:
            connection.close()

    def _connect(self) -> http.client.HTTPConnection:
        target = self.target
        if isinstance(target, Path):
            connection = http.client.HTTPConnection("localhost")
        else:
            kind = http.client.HTTPSConnection if target.secure else http.client.HTTPConnection
            connection = kind(target.host, target.port, timeout=CONNECT_SECONDS)
        try:
            if isinstance(target, Path):
                connection.sock = socket.socket(socket.AF_UNIX)
                connection.sock.connect(str(target))
            else:
                connection.connect()
                if not self.elsewhere and not is_loopback(connection.sock.getpeername()[0]):
                    connection.close()
                    raise LinkError(f"the name {target.host} leads to another machine")
        except (OSError, ValueError) as error:
            connection.close()
            cause = getattr(error, "strerror", None) or error
            raise NotListening(f"nothing answers at {target} ({cause})") from error
        return connection


def _is_elsewhere(gate: Gate, address: Address) -> bool:
    """False for this machine, True for a trusted one; any other is refused before it is dialled."""
    tunnel = forwarder_on(address.port) if address.loopback else None
    if address.loopback and not tunnel:
        return False
    if address.among(gate.mind.settings.models.trusted):
        return True
    what = f"a tunnel ({tunnel}) to another machine" if tunnel else "another machine"
    raise LinkError(f"{address} is {what}; if it is yours, add {address} to models.trusted")


def _complaint(data: bytes) -> str:
    text = data.decode(errors="replace")
    try:
        error = json.loads(text)["error"]
        text = str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, TypeError):
        pass
    return " ".join(text.split())[:300] or "the server gave an error and no reason"
