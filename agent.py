#!/usr/bin/env python3
"""Starts Nightdesk. In a checkout it first makes .venv; in a mind it runs the installation that `init` recorded."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PIP = (PYTHON, "-m", "pip", "--disable-pip-version-check")
# What the locked dependencies have wheels for. scripts/wheels.py checks it.
OLDEST_PYTHON, NEWEST_PYTHON, OLDEST_MACOS, OLDEST_GLIBC = (3, 11), (3, 14), 14, (2, 28)


def succeeds(*command: object) -> bool:
    # Standard output is kept for the command's own answer.
    return not subprocess.run([str(part) for part in command], stdout=sys.stderr, stdin=subprocess.DEVNULL).returncode


def step(what: str, *command: object) -> None:
    if not succeeds(*command):
        sys.exit(f"Could not {what}; the cause is above. Mend it and run this again: set-up goes on where it stopped.")


def unmet_need() -> "str | None":
    """Why the locked dependencies cannot be installed here, if they cannot."""
    machine = platform.machine().lower()
    if sys.version_info[:2] > NEWEST_PYTHON:
        newest = "{}.{}".format(*NEWEST_PYTHON)
        return f"Python {newest} or an earlier one; this is {platform.python_version()}. Run: python{newest} agent.py"
    if sys.platform == "darwin":
        if machine != "arm64" or int(platform.mac_ver()[0].partition(".")[0]) < OLDEST_MACOS:
            return f"macOS {OLDEST_MACOS} or later on Apple silicon, and a Python that is built for it"
    elif sys.platform == "win32":
        if "amd64" not in sysconfig.get_platform():
            return "a 64-bit Python for Intel or AMD processors"
    else:
        library, version = platform.libc_ver()
        is_recent = library == "glibc" and tuple(map(int, version.split(".")[:2])) >= OLDEST_GLIBC
        if machine not in ("x86_64", "aarch64") or not is_recent:
            return "64-bit Linux with glibc {}.{} or later, such as Debian 10 or Ubuntu 20.04".format(*OLDEST_GLIBC)
    return None if shutil.which("git") else "git. Install it and run this again"


def install_with_uv(*wanted: object) -> bool:
    """uv does not read pip's settings, so it may fail where pip has a mirror or a proxy."""
    own = shutil.which("uv")
    if not (own or succeeds(*PIP, "install", "--quiet", "uv>=0.13,<1")):
        return False
    options = ["--python", PYTHON, "--excludes", "requirements.omit", "--directory", HERE]
    # Bytecode is written on first use, unless Python is told not to.
    options += ["--compile-bytecode"] if sys.dont_write_bytecode else []
    is_done = succeeds(*([own] if own else [PYTHON, "-m", "uv"]), "pip", "install", *options, *wanted)
    if not own:
        succeeds(*PIP, "uninstall", "--quiet", "--yes", "uv")
    return is_done


def set_up_checkout() -> list[str]:
    """NIGHTDESK_EXTRAS names extras to install too, with commas between them."""
    extras = os.environ.get("NIGHTDESK_EXTRAS", "")
    lock, stamp = HERE / "requirements.lock", VENV / f"installed{extras and '-'}{extras}"
    wanted = hashlib.sha256(lock.read_bytes() + (HERE / "pyproject.toml").read_bytes() + bytes(HERE)).hexdigest()
    if not (PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted):
        if need := unmet_need():
            sys.exit(f"Nightdesk needs {need}.")
        print("Setting up Nightdesk in .venv. This takes about a minute, once.", file=sys.stderr)
        if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
            step("make .venv (Debian and Ubuntu need the python3-venv package)", sys.executable, "-m", "venv", VENV)
        project = f"[{extras}]" if extras else ""
        if not install_with_uv("--constraint", lock.name, "--editable", f".{project}"):
            print("uv could not install it, so pip will. That takes a few minutes.", file=sys.stderr)
            step("install the dependencies", *PIP, "install", "--constraint", lock, "--editable", f"{HERE}{project}")
        for file in {stamp, VENV / "installed"}:
            file.write_text(wanted)
    return [str(PYTHON), "-P", "-m", "nightdesk"]


def recorded_installation() -> list[str]:
    record = HERE / ".nightdesk" / "installation"
    if record.exists() and Path(python := record.read_text(encoding="utf-8").strip()).exists():
        return [python, "-P", "-m", "nightdesk"]
    if program := shutil.which("nightdesk"):
        return [program]
    sys.exit(f'{HERE} knows no installation of Nightdesk. In a checkout of it, run: python3 agent.py init "{HERE}"')


def main() -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Nightdesk needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    command = set_up_checkout() if (HERE / "src" / "nightdesk").is_dir() else recorded_installation()
    if (HERE / ".nightdesk-id").exists() and not os.environ.get("NIGHTDESK_HOME"):
        os.environ["NIGHTDESK_HOME"] = str(HERE)
    if os.name == "nt":
        sys.exit(subprocess.call(command + sys.argv[1:]))
    os.execv(command[0], command + sys.argv[1:])


if __name__ == "__main__":
    main()
