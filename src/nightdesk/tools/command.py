"""The tool that runs a shell command in workspace/. It can do anything that the owner can, so it always asks."""

import os
import signal
import subprocess
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any

from nightdesk.caller import caller_environment
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.tools.tool import Context, Tool, text_spec

_OUR_KEYS = ("ANTHROPIC_", "CALDAV_PASSWORD", "TELEGRAM_BOT_TOKEN")
_BYTES_AT_EACH_END = 3000
_GAP = b"\n[The middle is left out.]\n"


def _drain(pipe: IO[bytes], kept: bytearray) -> None:
    """Keeps the start, and the end, where the verdict usually is."""
    with pipe:
        while chunk := os.read(pipe.fileno(), 65536):
            kept += chunk
            if len(kept) > 2 * _BYTES_AT_EACH_END + len(_GAP):
                kept[_BYTES_AT_EACH_END:-_BYTES_AT_EACH_END] = _GAP


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    process.wait()


def _run(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    mind, command = context.desk.mind, arguments["command"].replace("\0", "")
    context.require_approval("run this command in workspace/", command)
    mind.save_so_far(context.change)  # It may need what this turn has written.
    (folder := mind.root / "workspace").mkdir(exist_ok=True)
    environment = {name: value for name, value in caller_environment().items() if not name.startswith(_OUR_KEYS)}
    process = subprocess.Popen(
        command,
        shell=True,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    output = bytearray()
    reader = threading.Thread(target=_drain, args=(process.stdout, output), daemon=True)
    reader.start()
    seconds = mind.settings.tools.command_seconds
    try:
        ending = f"Exit status {process.wait(seconds)}."
    except subprocess.TimeoutExpired:
        ending = f"Stopped after {seconds:g} seconds."
    finally:
        _end(process)
    reader.join(2)
    context.doings.notes.append(f"Ran `{command}`. {ending}")
    return Labelled(f"{ending}\n{output.decode(errors='replace')}", True, Origin.OUTSIDE, context.message.sources)


RUN_COMMAND = Tool(
    text_spec("run_command", "Run a shell command, once the owner approves.", command=""),
    _run,
    acts=True,
)
