"""Who may ask: only this page, on this machine, with the token. And what a browser may do with the answer."""

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
API = "/api/"
# Any port, as an ssh tunnel may use another. A rebound DNS name is what must not pass.
_OUR_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


class Keys:
    """The token is sent in a header. A cookie would also go to every other server on this machine."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        self._tickets: set[str] = set()

    def new_ticket(self) -> str:
        """Is exchanged for the token, once. It is for a browser's command line, which other users can read."""
        self._tickets.add(ticket := secrets.token_urlsafe(24))
        return ticket

    def redeem(self, ticket: str) -> bool:
        known = ticket in self._tickets
        self._tickets.discard(ticket)
        return known

    def fits(self, authorization: str) -> bool:
        return secrets.compare_digest(authorization.encode(), f"Bearer {self.token}".encode())


class Guard:
    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app, self._keys = app, keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._early_response(scope) or self._app)(scope, receive, send_with_policy)

    def _early_response(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not _OUR_HOST.fullmatch(host):
            return JSONResponse({"error": f"The page answers only at {LOOPBACK} or localhost."}, 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return JSONResponse({"error": "Another site may not use this page."}, 403)
        admitted = self._keys.fits(headers.get("authorization", ""))
        if scope["path"] == f"{API}token" and (admitted or self._keys.redeem(headers.get("ticket", ""))):
            return JSONResponse({"token": self._keys.token})
        if admitted or not scope["path"].startswith(API):
            return None
        return JSONResponse(
            {"error": "Open the address that `nightdesk web` printed. It changes with each start."}, 401
        )
