"""The daemon's side of the socket. A worker starts with the first command, and exits when idle to free its models."""

import contextlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nightdesk.cli.call import Streams
from nightdesk.cli.remote import ACCEPTED, SOCKET
from nightdesk.errors import NightdeskError
from nightdesk.notices import sent_to
from nightdesk.store.files import stamp
from nightdesk.store.layout import SETTINGS
from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.assistant import Assistant

_SHAPES_MODELS = ("NIGHTDESK_", "ANTHROPIC_", "OLLAMA_", "HF_", "TZ", "HOME", "XDG_CACHE_HOME")


@contextlib.contextmanager
def listening(mind: Mind) -> Iterator[socket.socket]:
    """Enter this before any thread starts: it changes the working folder for a moment."""
    path = mind.state_dir / SOCKET
    mind.state_dir.chmod(0o700)
    path.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        with contextlib.chdir(mind.state_dir):
            listener.bind(SOCKET)
        path.chmod(0o600)
        listener.listen()
        try:
            yield listener
        finally:
            path.unlink(missing_ok=True)


def keep_worker(listener: socket.socket, mind: Mind) -> None:
    """Runs until interrupted."""
    command = [sys.executable, "-P", "-m", __name__, str(mind.root), str(listener.fileno())]
    while select.select([listener], [], []):
        # The worker sees this pipe close if we are killed, and follows us. In its own session it may read any terminal.
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()], start_new_session=True
        ) as worker:
            try:
                status = worker.wait()
            finally:
                worker.terminate()
        if status and select.select([listener], [], [], 0)[0]:
            listener.accept()[0].close()  # turned away, the command runs by itself


class _Worker:
    def __init__(self, home: str) -> None:
        self._home = home
        self._assistant: Assistant | None = None
        self._opened_for: object = None
        self._at_work = False
        self._idle_seconds = 5.0

    def serve(self, listener: socket.socket) -> None:
        signal.signal(signal.SIGINT, self._interrupt)
        try:
            while select.select([listener, sys.stdin], [], [], self._idle_seconds)[0] == [listener]:
                with listener.accept()[0] as connection, contextlib.suppress(OSError, json.JSONDecodeError):
                    self._answer(connection)
        finally:
            self._close()

    def _answer(self, connection: socket.socket) -> None:
        connection.sendall(ACCEPTED)
        descriptors = socket.recv_fds(connection, 1, 3)[1]
        with contextlib.ExitStack() as opened:
            files: list[Any] = [
                opened.enter_context(open(descriptor, mode, encoding="utf-8", errors="replace"))
                for descriptor, mode in zip(descriptors, "rww", strict=False)
            ]
            request = json.loads(opened.enter_context(connection.makefile("rb")).readline())
            status = self._run(request, Streams(*files), connection)
            with contextlib.suppress(BrokenPipeError):
                opened.close()
        connection.sendall(bytes([status]))

    def _run(self, request: dict[str, Any], streams: Streams, connection: socket.socket) -> int:
        from nightdesk.cli.main import run, warn_of_shrinkage

        os.environ.clear()
        os.environ.update(request["environment"])
        time.tzset()
        os.chdir(request["folder"])
        finished = threading.Event()
        threading.Thread(target=_watch_for_interrupt, args=(connection, finished), daemon=True).start()
        try:
            self._at_work = True
            with sent_to(streams.err):
                assistant = self._fitting_assistant()
                status = run(request["argv"], streams, assistant)
                if assistant:
                    warn_of_shrinkage(assistant.desk, streams)
            return status
        except KeyboardInterrupt:
            return 130
        except BrokenPipeError:
            return 0
        except Exception:  # the caller sees what it would have seen with no daemon
            traceback.print_exc(file=streams.err)
            self._close()
            return 1
        finally:
            self._at_work = False
            finished.set()
            connection.shutdown(socket.SHUT_RD)

    def _fitting_assistant(self) -> "Assistant | None":
        """Opened afresh after a forget, or if the settings or the caller's environment differ: nothing stale is used."""
        from nightdesk.assistant import Assistant
        from nightdesk.forget import tombstones

        environment = {name: value for name, value in os.environ.items() if name.startswith(_SHAPES_MODELS)}
        wanted = (environment, [stamp(Path(self._home, name)) for name in (SETTINGS, tombstones.PATH)])
        if wanted != self._opened_for:
            self._close()
            with contextlib.suppress(NightdeskError):  # the command will meet the same error, and report it
                self._assistant, self._opened_for = Assistant(self._home), wanted
                self._idle_seconds = 60 * self._assistant.desk.mind.settings.rhythm.unload_after_minutes
        return self._assistant

    def _close(self) -> None:
        if self._assistant:
            self._assistant.close()
        self._assistant = self._opened_for = None

    def _interrupt(self, *_: object) -> None:
        if self._at_work:
            raise KeyboardInterrupt


def _watch_for_interrupt(connection: socket.socket, finished: threading.Event) -> None:
    """The caller sends a byte on Ctrl-C, or simply goes away."""
    with contextlib.suppress(OSError):
        connection.recv(1)
    if not finished.is_set():
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


if __name__ == "__main__":
    _Worker(sys.argv[1]).serve(socket.socket(fileno=int(sys.argv[2])))
