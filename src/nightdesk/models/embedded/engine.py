"""llama.cpp in this process, spoken to over a Unix socket that only this user can open."""

import os
import platform
import secrets
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from nightdesk.models.backend_helpers import as_sent, failing_as
from nightdesk.models.embedded.files import obtain, require_gguf, short_name
from nightdesk.models.embedded.forced_call import forced_call
from nightdesk.models.embedded.prompt_cache import PromptCache, folder_of
from nightdesk.models.protocol import ModelError, Reply, Request
from nightdesk.models.server import SWITCHES, Server
from nightdesk.privacy.gate.gate import Gate
from nightdesk.privacy.gate.link import Link
from nightdesk.stopping import StopToken

# The engine notices a hang-up only between batches, so small ones let it stop soon.
BATCH_TOKENS = 128
LONGEST_SOCKET_FOLDER = 60
# By default a waiting thread spins for so long that any other busy program slows the engine several times over.
SPINS = "3000"


class Embedded(Server):
    def __init__(self, gate: Gate) -> None:
        if sys.platform == "win32":
            raise ModelError("The embedded engine needs Unix sockets. On Windows, install Ollama.")
        os.environ.setdefault("GOMP_SPINCOUNT", SPINS)
        mind, settings = gate.mind, gate.mind.settings.models
        try:
            file = obtain(settings.embedded, mind.root)
            require_gguf(file)
        except (OSError, ValueError) as error:
            raise ModelError(f"The model {settings.embedded} cannot be read: {error}") from error
        # A socket's path is limited to about 100 bytes.
        short = len(tempfile.gettempdir()) <= LONGEST_SOCKET_FOLDER
        folder = Path(tempfile.mkdtemp(prefix="nightdesk-", dir=None if short else "/tmp"))
        running: list[object] = []
        self._stop = weakref.finalize(self, _stop, running, folder)
        address, key = folder / "engine.sock", secrets.token_hex(16)
        running.append(_start(file, address, key, settings.context, folder_of(mind)))
        super().__init__(Link(gate, address, key), "", settings)
        self.name = short_name(file.name)
        self._cache = PromptCache(folder_of(mind), self.link, file)
        self._holds: str | None = None
        self._busy = threading.RLock()

    def complete(self, request: Request, on_text: Callable[[str], None] | None = None) -> Reply:
        """The engine remembers one prompt. The conversation's, and each tool's, is put back after other work."""
        kind = _kind_of(request)
        with self._alone(request.stop_token):
            if kind and kind != self._holds:
                self._cache.restore(kind)
            self._holds = kind
            reply = self._call_in_own_format(request) or super().complete(request, on_text)
            if kind:
                self._cache.save(kind)
            return reply

    @contextmanager
    def _alone(self, stop_token: StopToken) -> Iterator[None]:
        """Waits until no other thread uses the engine."""
        while not self._busy.acquire(timeout=0.1):
            stop_token.check()
        try:
            yield
        finally:
            self._busy.release()

    def _call_in_own_format(self, request: Request) -> Reply | None:
        if not request.must_call or not self._abilities.has_tool_template:
            return None
        sent = as_sent(replace(request, must_call=False), self._abilities.family, True, SWITCHES)
        with failing_as(f"{self.name} failed"):
            return forced_call(self.link, request, self._payload(sent))

    def close(self) -> None:
        with self._busy:
            self._stop()


def _kind_of(request: Request) -> str | None:
    """Requests of one kind begin alike. Side calls are not worth keeping."""
    if request.must_call:
        return f"call {request.tools[0].name}"
    return None if request.background or request.schema else "conversation"


def _start(file: Path, address: Path, key: str, context: int, prompts: Path) -> object:
    import xllamacpp

    options = xllamacpp.CommonParams()
    options.model.path = str(file)
    options.hostnames = [str(address)]
    options.api_keys = [key]
    options.slot_save_path = f"{prompts}{os.sep}"
    options.n_ctx = context
    options.n_batch = options.n_ubatch = BATCH_TOKENS
    options.n_parallel = 1
    options.n_threads_http = 2
    options.cache_ram_mib = 0
    options.verbosity = -1
    options.offline = True
    options.ui = options.warmup = options.ctx_shift = False
    if platform.machine() == "x86_64":
        # Here Q4_K weights read a prompt faster as they are than repacked, and they load without a copy.
        options.no_extra_bufts = True
    # Fitting a model to a graphics card's memory loads it twice.
    options.fit_params = len(xllamacpp.get_device_info()) > 1
    try:
        return xllamacpp.Server(options)
    except RuntimeError as error:
        raise ModelError(
            f"llama.cpp cannot load {file}: it is damaged, too large for this machine, or of an "
            "unknown kind. Delete it to have it fetched again, or change models.embedded."
        ) from error


def _stop(running: list[object], folder: Path) -> None:
    running.clear()
    shutil.rmtree(folder, ignore_errors=True)
