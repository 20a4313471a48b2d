"""Serves the page on loopback. Turns are taken in the main thread, and requests are answered in others."""

import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing

import uvicorn

from nightdesk.assistant import Assistant
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.scheduler.daemon import standing_in
from nightdesk.web.app import make_app
from nightdesk.web.conversation import Conversation
from nightdesk.web.guard import LOOPBACK, Keys
from nightdesk.web.visit import Spares

USUAL_PORT = 7411


def serve(assistant: Assistant, port: int | None, open_browser: bool, tell: Callable[[str], None]) -> None:
    """Until Ctrl-C. `tell` is given the page's address."""
    mind, conversation, keys = assistant.desk.mind, Conversation(assistant), Keys()
    with _listen(port) as listener, closing(Spares(mind)) as spares, standing_in(Desk(mind)):
        config = uvicorn.Config(
            make_app(keys, spares, conversation),
            ws="none",
            lifespan="off",
            log_level="error",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        server = uvicorn.Server(config)
        answering = threading.Thread(target=server.run, args=([listener],), daemon=True)
        answering.start()
        site = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"

        def announce() -> None:
            tell(f"{site}#token={keys.token}")
            if open_browser and _has_a_screen():
                address = f"{site}#ticket={keys.new_ticket()}"
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

        try:
            conversation.attend(announce)
        finally:
            server.should_exit = True
            answering.join(timeout=5)


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = os.strerror(error.errno) if error.errno else error
        raise NightdeskError(f"Cannot listen on port {port}: {cause}. Choose another, or leave --port out.") from None


def _has_a_screen() -> bool:
    """Without one, Python would start a text browser in our terminal."""
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
