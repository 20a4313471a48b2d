"""Decides which callers can share one of the daemon's workers."""

import os
from collections.abc import Mapping
from typing import NamedTuple

# Beginnings of the variables that Nightdesk, its libraries and programs such as git read from the process itself.
# Any other is read through `nightdesk.caller`, and may differ between callers.
_READ_BY_THE_PROCESS = tuple(
    "NIGHTDESK_ ANTHROPIC_ OLLAMA_ HF_ HUGGING CHROMA_ ORT_ GGML_ LLAMA_ CUDA_ OMP_ GOMP_ OPENBLAS_ TOKENIZERS_ TESSDATA_ "
    "GIT_ EMAIL GNUPGHOME HOME PATH TZ LANG LC_ TMPDIR PYTHON LD_ DYLD_ SSL_ REQUESTS_CA_ CURL_CA_ "
    "XDG_CACHE_ XDG_CONFIG_ XDG_DATA_ XDG_RUNTIME_ XDG_SESSION_TYPE DISPLAY WAYLAND_ XAUTHORITY DBUS_ BROWSER "
    "CALDAV_".split()
)
_HOLDS_PATHS = ("PATH", "HOME", "CACHE", "FILE", "DIR", "BUNDLE", "PREFIX", "XAUTHORITY")


class WorkerEnvironment(NamedTuple):
    variables: dict[str, str]
    folder: str | None  # it matters only if one of the variables holds a relative path


def worker_environment(environment: Mapping[str, str], folder: str) -> WorkerEnvironment:
    """Two callers for whom this is equal get the same results from the same worker."""
    variables = {
        name: value
        for name, value in environment.items()
        if (name.startswith(_READ_BY_THE_PROCESS) or name.upper().endswith("_PROXY")) and name != "NIGHTDESK_HOME"
    }
    paths = [path for name in variables if name.endswith(_HOLDS_PATHS) for path in variables[name].split(os.pathsep)]
    has_relative_path = any(path and not path.startswith(("/", "~")) for path in paths)
    return WorkerEnvironment(variables, folder if has_relative_path else None)
