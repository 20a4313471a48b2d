"""The daemon's side of the socket. A worker starts with the first command, and exits when idle to free its models."""

import contextlib
import io
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from nightdesk.caller import called_from
from nightdesk.cli.call import Streams
from nightdesk.cli.remote import ACCEPTED, OFFER_AGAIN, RUN_IT_YOURSELF, SOCKET
from nightdesk.cli.worker_environment import worker_environment
from nightdesk.errors import NightdeskError
from nightdesk.notices import sent_to
from nightdesk.stopping import Stopped, StopToken
from nightdesk.store.files import stamp
from nightdesk.store.layout import SETTINGS

if TYPE_CHECKING:
    from nightdesk.assistant import Assistant
    from nightdesk.store.mind import Mind

_SECONDS_TO_STOP = 2


@contextlib.contextmanager
def listening(mind: "Mind") -> Iterator[socket.socket]:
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


def keep_worker(listener: socket.socket, mind: "Mind") -> None:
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


class _StoppableInput(io.FileIO):
    """The caller's standard input. Waiting for it ends when the command is stopped."""

    def __init__(self, descriptor: int, stop_token: StopToken) -> None:
        super().__init__(descriptor)
        self._stop_token = stop_token

    def readinto(self, buffer: Any) -> int:
        while not select.select([self], [], [], 0.1)[0]:
            self._stop_token.check()
        return super().readinto(buffer) or 0


class _Worker:
    """Keeps the environment that it was started with. For a caller who needs another, it restarts."""

    def __init__(self, home: str) -> None:
        self._home = home
        self._environment = worker_environment(os.environ, os.getcwd())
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
        descriptors, stop_token = socket.recv_fds(connection, 1, 3)[1], StopToken()
        with contextlib.ExitStack() as opened:
            files: list[Any] = [
                opened.enter_context(_as_text(descriptor, number == 0, stop_token))
                for number, descriptor in enumerate(descriptors)
            ]
            request = json.loads(opened.enter_context(connection.makefile("rb")).readline())
            needed = worker_environment(request["environment"], request["folder"])
            status = OFFER_AGAIN
            if request.get("home", self._home) != self._home:  # the mind was moved, and our socket with it
                status, needed = RUN_IT_YOURSELF, self._environment
            elif needed == self._environment:
                with called_from(Path(request["folder"]), request["environment"]):
                    status = self._run(request["argv"], Streams(*files), connection, stop_token)
            with contextlib.suppress(BrokenPipeError):
                opened.close()
        connection.sendall(bytes([status]))
        if needed != self._environment:
            self._close()
            os.chdir(needed.folder or "/")
            os.execve(sys.executable, sys.orig_argv, request["environment"])

    def _run(self, argv: list[str], streams: Streams, connection: socket.socket, stop_token: StopToken) -> int:
        from nightdesk.cli.main import run, warn_of_shrinkage

        finished = threading.Event()
        threading.Thread(target=_watch_for_ctrl_c, args=(connection, stop_token, finished), daemon=True).start()
        try:
            self._at_work = True
            with sent_to(streams.err):
                if not (assistant := self._current_assistant()):
                    return RUN_IT_YOURSELF  # it will meet the same error, and report it
                status = run(argv, streams, assistant, stop_token)
                warn_of_shrinkage(assistant.desk.mind, streams)
            return status
        except (Stopped, KeyboardInterrupt):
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

    def _current_assistant(self) -> "Assistant | None":
        """Opened afresh after a forget or a change of settings, so that nothing stale is used."""
        from nightdesk.assistant import Assistant
        from nightdesk.forget import tombstones

        wanted = [stamp(Path(self._home, name)) for name in (SETTINGS, tombstones.PATH)]
        if wanted != self._opened_for:
            self._close()
            with contextlib.suppress(NightdeskError):
                self._assistant, self._opened_for = Assistant(self._home), wanted
                self._idle_seconds = 60 * self._assistant.desk.mind.settings.rhythm.unload_after_minutes
        if self._assistant:
            self._assistant.desk.mind.recover_held()
        return self._assistant

    def _close(self) -> None:
        if self._assistant:
            self._assistant.close()
        self._assistant = self._opened_for = None

    def _interrupt(self, *_: object) -> None:
        if self._at_work:
            raise KeyboardInterrupt


def _as_text(descriptor: int, is_input: bool, stop_token: StopToken) -> TextIO:
    if is_input:
        return io.TextIOWrapper(io.BufferedReader(_StoppableInput(descriptor, stop_token)), "utf-8", "replace")
    return open(descriptor, "w", encoding="utf-8", errors="replace")


def _watch_for_ctrl_c(connection: socket.socket, stop_token: StopToken, finished: threading.Event) -> None:
    """The caller sends a byte on Ctrl-C, or simply goes away."""
    with contextlib.suppress(OSError):
        connection.recv(1)
    stop_token.stop()
    # Work that looks at no token, such as indexing or a download, must end too.
    if not finished.wait(_SECONDS_TO_STOP):
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


if __name__ == "__main__":
    _Worker(sys.argv[1]).serve(socket.socket(fileno=int(sys.argv[2])))
