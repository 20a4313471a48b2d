"""llama.cpp in this process, spoken to over a Unix socket that only this user can open."""

import os
import secrets
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable
from pathlib import Path

from nightdesk.models.embedded.files import obtain, require_gguf, short_name
from nightdesk.models.embedded.prompt_cache import PromptCache, folder_of
from nightdesk.models.protocol import ModelError, Reply, Request
from nightdesk.models.server import Server
from nightdesk.privacy.gate.gate import Gate
from nightdesk.privacy.gate.link import Link

# The engine notices a hang-up only between batches, so small ones let Ctrl-C stop it soon.
BATCH_TOKENS = 128
LONGEST_SOCKET_FOLDER = 60


class Embedded(Server):
    def __init__(self, gate: Gate) -> None:
        if sys.platform == "win32":
            raise ModelError("The embedded engine needs Unix sockets. On Windows, install Ollama.")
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
        self._holds_conversation = False
        self._busy = threading.RLock()

    def complete(self, request: Request, on_text: Callable[[str], None] | None = None) -> Reply:
        """The engine remembers one prompt. The conversation's is put back after other work."""
        conversation = not request.background and not request.schema
        with self._busy:
            if conversation and not self._holds_conversation:
                self._cache.restore()
            self._holds_conversation = conversation
            reply = super().complete(request, on_text)
            if conversation:
                self._cache.save()
            return reply

    def close(self) -> None:
        with self._busy:
            self._stop()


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
