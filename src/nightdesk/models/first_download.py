"""The first model's download, which the owner may put off or leave to run in the background."""

import subprocess
import sys
from pathlib import Path

from nightdesk.errors import NightdeskError
from nightdesk.models.embedded import files
from nightdesk.models.protocol import ModelError
from nightdesk.privacy.gate.gate import Gate
from nightdesk.store.lock import Busy, locked
from nightdesk.store.mind import Mind

AGREED, DECLINED = "agreed", "declined"
# The range of an answer's seconds on two cores, and the memory below which the model makes a machine swap.
_SECONDS_ON_TWO_CORES = (6, 30)
_ENOUGH_GIGABYTES = 6


def answer_file() -> Path:
    """While it exists, only `models --fetch` downloads a model, and a turn never waits for one."""
    return files.cache_folder() / "first-download"


def answer() -> str | None:
    return answer_file().read_text(encoding="utf-8").strip() if answer_file().exists() else None


def record(said: str) -> None:
    answer_file().parent.mkdir(parents=True, exist_ok=True)
    answer_file().write_text(f"{said}\n", encoding="utf-8")


def lock_file() -> Path:
    return files.cache_folder() / "fetch.lock"


def is_running() -> bool:
    try:
        with locked(lock_file(), wait=False):
            return False
    except Busy:
        return True


def needed(gate: Gate) -> str | None:
    """What would be downloaded, in words, if the owner has left the choice of model to us and has none yet."""
    from nightdesk.models.finding import find_served

    settings = gate.mind.settings.models
    if settings.engine not in ("auto", "embedded"):
        return None
    try:
        if find_served(gate, may_pull=False) or not _lacks_the_default(gate.mind):
            return None
    except NightdeskError:
        return f"{settings.ollama_model}, some gigabytes, through your Ollama"
    first, second = (f"{files.short_name(model)} ({files.SIZES[model]})" for model in (files.DEFAULT, files.FALLBACK))
    if files.refusal_note().exists():
        return f"{second} from the Hugging Face hub"
    return f"{first} from the Hugging Face hub, or {second} if the hub refuses that"


def expected_speed() -> str:
    import psutil

    cores, gigabytes = psutil.cpu_count(logical=False) or 2, psutil.virtual_memory().total / 2**30
    least, most = (max(1, round(seconds * 2 / min(cores, 8))) for seconds in _SECONDS_ON_TWO_CORES)
    text = f"With this machine's {cores} processor cores, expect roughly {least} to {most} seconds for an answer."
    if gigabytes < _ENOUGH_GIGABYTES:
        text += f" It has only {gigabytes:.0f} GB of memory, so the model may be far slower than that."
    return text


def start(mind: Mind) -> None:
    """It outlives this process, so that leaving the chat does not stop it."""
    record(AGREED)
    with _log().open("wb") as log:
        command = [sys.executable, "-P", "-m", "nightdesk", "models", "--fetch", "--home", str(mind.root)]
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)


def is_awaited(mind: Mind) -> bool:
    """Whether the model's download was put off or is under way."""
    return mind.settings.models.engine in ("auto", "embedded") and bool(answer()) and _lacks_the_default(mind)


def refuse_to_wait(mind: Mind) -> None:
    """Raises if loading the embedded model would mean waiting for it."""
    if not is_awaited(mind):
        return
    said = _log().read_text(encoding="utf-8", errors="replace").strip() if _log().exists() else ""
    last = " ".join(said.rpartition("\n")[2].split())
    if is_running():
        raise ModelError(f"The language model is still on its way ({last or 'starting'}). Try again in a while.")
    stopped = f" Its download stopped at: {last}" if last and answer() == AGREED else ""
    raise ModelError(f"There is no language model yet. `nightdesk models --fetch` gets it.{stopped}")


def _lacks_the_default(mind: Mind) -> bool:
    setting = mind.settings.models.embedded
    return setting == "auto" and not files.ready(files.chosen(setting), mind.root)


def _log() -> Path:
    return files.cache_folder() / "fetch.log"
