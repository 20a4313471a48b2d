"""Serves the page on loopback. Requests and turns run in threads, and the main thread waits for Ctrl-C."""

import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress

import uvicorn

from nightdesk.assistant import Assistant
from nightdesk.errors import NightdeskError
from nightdesk.scheduler.daemon import scheduling_without_daemon
from nightdesk.web.app import make_app
from nightdesk.web.assistant_pool import AssistantPool
from nightdesk.web.guard import LOOPBACK, Keys
from nightdesk.web.turn_runner import TurnRunner

USUAL_PORT = 7411


def serve(assistant: Assistant, port: int | None, open_browser: bool, tell: Callable[[str], None]) -> None:
    """Until Ctrl-C. `tell` is given the page's address."""
    mind, models, keys = assistant.desk.mind, assistant.desk.models, Keys()
    with (
        _listen(port) as listener,
        closing(AssistantPool(mind, models)) as for_requests,
        closing(AssistantPool(mind, models)) as for_turns,  # apart, so that a turn finds its index loaded
        scheduling_without_daemon(mind),
    ):
        turns = TurnRunner(for_turns, models)
        config = uvicorn.Config(
            make_app(keys, for_requests, turns),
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
            with suppress(KeyboardInterrupt):
                for number in (signal.SIGINT, signal.SIGTERM):
                    signal.signal(number, signal.default_int_handler)
                announce()
                while answering.is_alive():
                    time.sleep(1)
        finally:
            turns.close()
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
