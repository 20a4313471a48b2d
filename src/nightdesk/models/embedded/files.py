"""Finds, downloads or converts the GGUF file that the embedded engine loads."""

import hashlib
import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from nightdesk.embedding.hub import cached
from nightdesk.models.protocol import ModelError
from nightdesk.notices import warn
from nightdesk.store.lock import locked

DEFAULT = "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf"
FALLBACK = "HuggingFaceTB/SmolLM3-3B"
FORMER_FALLBACK = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
SIZES = {DEFAULT: "2.5 GB", FALLBACK: "6.2 GB"}
HUB_NAME = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*(?<!\.gguf))(?:/(?P<file>.+\.gguf))?")


def cache_folder() -> Path:
    return user_cache_path("nightdesk") / "models"


def refusal_note() -> Path:
    """While this file exists, the hub is not asked for the default model unless the owner says so."""
    return cache_folder() / "default-refused"


def chosen(setting: str) -> str:
    """Whoever has the former fallback keeps it until `models --fetch` gets a better one."""
    if setting != "auto":
        return setting
    if not refusal_note().exists():
        return DEFAULT
    return next((model for model in (DEFAULT, FALLBACK, FORMER_FALLBACK) if ready(model, cache_folder())), FALLBACK)


def short_name(model: str) -> str:
    return Path(model).name.removesuffix(".gguf")


def local_path(model: str, root: Path) -> Path:
    """A relative path starts at `root`, the mind's folder."""
    return root / os.path.expanduser(model)


def require_gguf(file: Path) -> None:
    with file.open("rb") as stream:
        if stream.read(4) != b"GGUF":
            raise ModelError(f"{file} is not a GGUF file. Correct the setting models.embedded.")


def ready(model: str, root: Path) -> Path | None:
    """The file, if nothing has to be downloaded or converted first."""
    path = local_path(model, root)
    if path.is_file():
        return path
    if (kept := _in_cache(model, path)).is_file():
        return kept
    named = HUB_NAME.fullmatch(model)
    return cached(named["repo"], named["file"]) if named and named["file"] else None


def obtain(setting: str, root: Path, ask_again: bool = False) -> Path:
    """`ask_again` tries the default model even if the hub has refused it before."""
    model = DEFAULT if ask_again and setting == "auto" else chosen(setting)
    if file := ready(model, root):
        return file
    from nightdesk.privacy.gate.download import Refused

    try:
        return _prepare(model, root)
    except Refused:
        if setting != "auto" or model == FALLBACK:
            raise
    warn(
        f"The hub refuses {short_name(DEFAULT)}, so the smaller {short_name(FALLBACK)} is used. "
        "`nightdesk models --fetch` asks again."
    )
    refusal_note().write_text(f"{DEFAULT}\n", encoding="utf-8")
    return obtain(FALLBACK, root)


def _in_cache(model: str, folder: Path) -> Path:
    """A folder of weights is converted anew when one of its files changes."""
    identity = model
    if folder.is_dir():
        files = sorted(file for file in folder.resolve().iterdir() if file.is_file())
        identity = repr([(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:10]
    return cache_folder() / digest / f"{short_name(model)}.gguf"


def _prepare(model: str, root: Path) -> Path:
    from nightdesk.models.embedded.convert import convert
    from nightdesk.privacy.gate.download import download

    folder = local_path(model, root)
    named = None if folder.is_dir() else HUB_NAME.fullmatch(model)
    if not named and not folder.is_dir():
        raise ModelError(f"There is no model at {folder}. Correct the setting models.embedded.")
    target = _in_cache(model, folder)
    with locked(target.parent / "download.lock"):
        if target.is_file():
            return target
        if not named:
            convert(folder, target)
            return target
        size = f" ({SIZES[model]})" if model in SIZES else ""
        warn(f"Getting {short_name(model)}{size} from the Hugging Face hub, once.")
        if named["file"]:
            download(named["repo"], named["file"], target)
        else:
            weights = target.parent / "weights"
            _download_weights(model, weights)
            convert(weights, target)
            shutil.rmtree(weights)
        return target


def _download_weights(repo: str, folder: Path) -> None:
    from nightdesk.models.embedded.convert import ARCHITECTURES
    from nightdesk.privacy.gate.download import Refused, download

    def get(name: str) -> Path:
        file = folder / Path(name).name
        if not file.exists():
            folder.mkdir(exist_ok=True)
            file.unlink(missing_ok=True)
            if already := cached(repo, name):
                file.symlink_to(already)
            else:
                download(repo, name, file)
        return file

    if (kind := json.loads(get("config.json").read_bytes()).get("model_type")) not in ARCHITECTURES:
        raise ModelError(
            f"{repo} is of type {kind}, and only Llama-type models can be converted. "
            "Set models.embedded to a GGUF file of it, as OWNER/REPO/FILE.gguf."
        )
    get("tokenizer.json")
    if "chat_template" not in json.loads(get("tokenizer_config.json").read_bytes()):
        with suppress(Refused):
            get("chat_template.jinja")
    try:
        get("model.safetensors")
    except Refused:
        for shard in sorted(set(json.loads(get("model.safetensors.index.json").read_bytes())["weight_map"].values())):
            get(shard)
