"""Traces of the owner's recent work: changed files, commits, and shell and browser history."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from nightdesk.store.git import Git
from nightdesk.store.layout import is_litter

MOST_FILES = 20_000
_MOST_EACH = 30
_HISTORY_TAIL = 200_000
_GENERATED = {"node_modules", "__pycache__", "venv", "target", "build", "dist"}
_SHELL_FILES = (".zsh_history", ".bash_history", ".local/share/fish/fish_history")
_TIMED_COMMAND = re.compile(
    r"^: (?P<zsh_time>\d{9,11}):\d+;(?P<zsh>.+)|^#(?P<bash_time>\d{9,11})\n(?P<bash>.+)"
    r"|^- cmd: (?P<fish>.+)\n +when: (?P<fish_time>\d{9,11})",
    re.MULTILINE,
)
_CHROME = "SELECT last_visit_time / 1000000 - 11644473600, title FROM urls"  # it counts microseconds from 1601
_FIREFOX = "SELECT last_visit_date / 1000000, title FROM moz_places"
_BROWSERS = {
    ".config/*chrom*/*/History": _CHROME,
    "Library/Application Support/Google/Chrome/*/History": _CHROME,
    ".mozilla/firefox/*/places.sqlite": _FIREFOX,
    "snap/firefox/common/.mozilla/firefox/*/places.sqlite": _FIREFOX,
    "Library/Application Support/Firefox/Profiles/*/places.sqlite": _FIREFOX,
}


@dataclass(frozen=True, order=True)
class Trace:
    at: float
    kind: str
    text: str


def changed_files(folder: Path, gaps: list[str]) -> list[Trace]:
    files = list(islice(_walk(folder), MOST_FILES + 1))
    if len(files) > MOST_FILES:
        gaps.append(f"only {MOST_FILES:,} files of {folder.name}/ were looked at")
    return sorted(files)[-_MOST_EACH:]


def commits(repository: Path, *within: str) -> list[Trace]:
    """The owner's own, where git knows who that is."""
    git = Git(repository)
    email = git.call("config", "user.email").stdout.decode(errors="replace").strip()
    log = git.call("log", f"-{_MOST_EACH}", "--format=%at %s", "--fixed-strings", f"--author={email}", "--", *within)
    rows = (line.partition(" ") for line in log.stdout.decode(errors="replace").splitlines())
    return [Trace(int(at), "commit", f"{repository.name}: {subject}") for at, _, subject in rows if at.isdigit()]


def shell_commands(gaps: list[str]) -> list[Trace]:
    found = []
    for name in _SHELL_FILES:
        try:
            with (Path.home() / name).open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _HISTORY_TAIL))
                text = file.read().decode(errors="replace")
        except OSError:
            continue
        for entry in _TIMED_COMMAND.finditer(text):
            shell = next(shell for shell in ("zsh", "bash", "fish") if entry[shell])
            found.append(Trace(int(entry[f"{shell}_time"]), "shell", entry[shell]))
    if not found:
        gaps.append("no shell history with times was found (for bash, set HISTTIMEFORMAT)")
    return sorted(found)[-_MOST_EACH:]


def pages_visited(gaps: list[str]) -> list[Trace]:
    """Titles only: addresses often hold tokens."""
    found = []
    for pattern, query in _BROWSERS.items():
        for database in Path.home().glob(pattern):
            try:
                # A running browser keeps its database locked; `immutable` reads past that and writes nothing.
                with closing(sqlite3.connect(f"{database.as_uri()}?immutable=1", uri=True)) as connection:
                    rows = connection.execute(f"{query} WHERE title != '' ORDER BY 1 DESC LIMIT {_MOST_EACH}")
                    found += [Trace(at, "browser", str(title)) for at, title in rows if at]
            except sqlite3.Error:
                gaps.append(f"the browser history in {database.parent.name}/ could not be read")
    if not found:
        gaps.append("no Chrome or Firefox history was found")
    return found


def _walk(folder: Path) -> Iterator[Trace]:
    for parent, children, names in os.walk(folder):
        children[:] = [child for child in children if not child.startswith(".") and child not in _GENERATED]
        for name in names:
            if not name.startswith(".") and not is_litter(name):
                try:
                    changed = os.lstat(path := os.path.join(parent, name)).st_mtime
                except OSError:
                    continue
                yield Trace(changed, "file", os.path.relpath(path, folder.parent))
