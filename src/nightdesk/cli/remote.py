"""Hands a command to the running daemon, whose worker already has the models loaded."""

import contextlib
import json
import os
import socket
import sys
from collections.abc import Sequence
from pathlib import Path

from nightdesk.errors import NightdeskError
from nightdesk.notices import warn
from nightdesk.store.layout import STATE, find_home
from nightdesk.store.lock import locked

SOCKET = "daemon.sock"
ACCEPTED = b"+"
# Sent in place of an exit status, before anything is read or written.
OFFER_AGAIN, RUN_IT_YOURSELF = 254, 255
_LOAD_MODELS = {"ask", "search", "remember", "classify", "tone", "event"}
_SECONDS_TO_ACCEPT = 20


def forward(argv: Sequence[str]) -> int | None:
    """The command's exit status, or None if it is to be run here. A busy daemon is not waited for."""
    verb, home = _verb_and_home(argv)
    if verb not in _LOAD_MODELS or {"-h", "--help"} & set(argv) or os.environ.get("NIGHTDESK_NOW"):
        return None
    folder = find_home(home) / STATE
    if sys.platform == "win32" or not (folder / SOCKET).exists():
        return None
    with contextlib.ExitStack() as held:
        try:
            held.enter_context(locked(folder / "locks" / "remote.lock", wait=False))
        except (OSError, NightdeskError):
            return None
        status = _run_in_worker(folder, argv)
        if status == OFFER_AGAIN:  # the worker is restarting with our environment
            status = _run_in_worker(folder, argv)
    return None if status in (OFFER_AGAIN, RUN_IT_YOURSELF) else status


def _run_in_worker(folder: Path, argv: Sequence[str]) -> int:
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            if not _offer(connection, folder, argv):
                return RUN_IT_YOURSELF
        except OSError:
            return RUN_IT_YOURSELF
        return _status(connection)


def _verb_and_home(argv: Sequence[str]) -> tuple[str | None, str | None]:
    verb = home = None
    words = iter(argv)
    for word in words:
        name, equals, value = word.partition("=")
        if word == "--":
            break
        if len(name) > 3 and "--home".startswith(name):
            home = value if equals else next(words, None)
        elif not word.startswith("-"):
            verb = verb or word
    return verb, home


def _offer(connection: socket.socket, folder: Path, argv: Sequence[str]) -> bool:
    """The worker gets our own three streams, so terminals, pipes and streamed replies all work as usual."""
    environment = dict(os.environ)
    if sys.stdout.isatty():
        environment.setdefault("COLUMNS", str(os.get_terminal_size().columns))
    home = {"home": str(folder.parent.resolve())}
    request = json.dumps({"argv": list(argv), "folder": os.getcwd(), "environment": environment} | home)
    connection.settimeout(_SECONDS_TO_ACCEPT)
    with contextlib.chdir(folder):  # a socket's address holds only about 100 characters
        connection.connect(SOCKET)
    if connection.recv(1) != ACCEPTED:
        return False
    socket.send_fds(connection, [ACCEPTED], [0, 1, 2])
    connection.sendall(request.encode() + b"\n")
    connection.settimeout(None)
    return True


def _status(connection: socket.socket) -> int:
    try:
        answer = connection.recv(1)
    except KeyboardInterrupt:
        connection.sendall(b"!")
        answer = connection.recv(1)
        if answer and answer[0] in (OFFER_AGAIN, RUN_IT_YOURSELF):
            raise
    except ConnectionError:
        answer = b""
    if not answer:
        warn("The daemon stopped while it was running this command. `nightdesk log` shows what was saved.")
    return answer[0] if answer else 1
