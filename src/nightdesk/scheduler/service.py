"""Keeps the daemon running, as a systemd user unit or a launchd agent. Each mind has its own."""

import hashlib
import os
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

from nightdesk.errors import NightdeskError
from nightdesk.store.mind import Mind

# No keys: a unit file is no place for them.
_CARRIED = ("PATH", "TZ", "NIGHTDESK_LOCAL", "NIGHTDESK_EMBEDDED", "NIGHTDESK_CLOUD", "OLLAMA_HOST", "HF_HOME")
_UNIT = """\
[Unit]
Description=Nightdesk

[Service]
ExecStart={command}
{environment}
EnvironmentFile=-%h/.config/nightdesk/environment
Restart=on-failure
RestartSec=10

[Install]
WantedBy=default.target
"""


class Service:
    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self._launchd = sys.platform == "darwin"
        self.name = f"nightdesk-{hashlib.sha256(bytes(mind.root)).hexdigest()[:8]}"
        if self._launchd:
            self.file = Path.home() / "Library/LaunchAgents" / f"{self.name}.plist"
        else:
            settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
            self.file = settings / "systemd/user" / f"{self.name}.service"

    def install(self) -> None:
        """If the service manager refuses, no file is left behind."""
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_bytes(self._definition())
        try:
            if self._launchd:
                self._manage("bootout", f"gui/{os.getuid()}/{self.name}", must=False)
                self._manage("bootstrap", f"gui/{os.getuid()}", str(self.file))
            else:
                for words in (["daemon-reload"], ["enable", self.file.name], ["restart", self.file.name]):
                    self._manage(*words)
        except NightdeskError:
            self.file.unlink()
            raise

    def uninstall(self) -> bool:
        """False if it was not installed."""
        if not self.file.exists():
            return False
        if self._launchd:
            self._manage("bootout", f"gui/{os.getuid()}/{self.name}", must=False)
        else:
            self._manage("disable", "--now", self.file.name)
        self.file.unlink()
        if not self._launchd:
            self._manage("daemon-reload")
        return True

    def _definition(self) -> bytes:
        command = [sys.executable, "-P", "-m", "nightdesk", "daemon", "--home", str(self._mind.root)]
        environment = {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
        if self._launchd:
            # launchd reads no file of variables, so the daemon does.
            command[-2:-2] = ["--variables", str(Path.home() / ".config/nightdesk/environment")]
            agent = {"Label": self.name, "ProgramArguments": command, "EnvironmentVariables": environment}
            log = str(self._mind.state_dir / "daemon.log")
            return plistlib.dumps(agent | {"RunAtLoad": True, "KeepAlive": True, "StandardErrorPath": log})
        return _UNIT.format(
            command=" ".join(_quoted(word).replace("$", "$$") for word in command),
            environment="\n".join(f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.items()),
        ).encode()

    def _manage(self, *words: str, must: bool = True) -> None:
        command = ["launchctl", *words] if self._launchd else ["systemctl", "--user", *words]
        instead = f'Run `nightdesk daemon` yourself, or have cron run `nightdesk tick --home "{self._mind.root}"` each minute.'
        if not shutil.which(command[0]):
            raise NightdeskError(f"This machine has no {command[0]}. {instead}")
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if must and result.returncode:
            raise NightdeskError(f"`{' '.join(command)}` failed: {result.stderr.strip().rstrip('.')}. {instead}")


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("\n", "\\n")
    return f'"{escaped}"'
