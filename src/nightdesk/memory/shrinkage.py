"""Notices when MEMORY.md has lost a quarter of its size, whoever did it."""

import shlex
from typing import Any

from nightdesk.store.documents import parse
from nightdesk.store.files import stamp
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind

_STATE = "memory-size"
_ALARMING_SHARE = 0.25
_VERSIONS_COMPARED = 20


def take_shrink_warning(mind: Mind) -> str | None:
    """Says how to restore it, and records that it has, so that each loss is told once.

    Asks git only when the file has become smaller.
    """
    size = status[1] if (status := stamp(mind.root / MEMORY)) else 0
    with mind.state.edit(_STATE, dict[str, Any]()) as seen:
        before, seen["size"] = seen.get("size"), size
        if before is not None and size >= before:
            return None
        versions = _versions(mind, seen.get("told"))
        peak, commit = max(versions, key=lambda version: version[0], default=(0, ""))
        if not peak or size > peak * (1 - _ALARMING_SHARE):
            return None
        if not parse(MEMORY, (mind.git.show(commit, MEMORY) or b"").decode(errors="replace")).entries:
            return None  # only the starter's headings and comments have gone
        seen["told"] = versions[0][1] if versions[0][0] != size or len(versions) < 2 else versions[1][1]
    return (
        f"{MEMORY} has shrunk by {1 - size / peak:.0%}, from {peak:,} bytes to {size:,}. If you did not mean that, "
        f"restore it with: git -C {shlex.quote(str(mind.root))} checkout {commit[:10]} -- {MEMORY}"
    )


def _versions(mind: Mind, told: str | None) -> list[tuple[int, str]]:
    """Size and commit of the latest versions, newest first, back to the last loss that was reported."""
    commits = mind.git.call("log", f"-{_VERSIONS_COMPARED}", "--format=%H", "--", MEMORY).stdout.decode().split()
    commits = commits[: commits.index(told)] if told in commits else commits
    asked = "".join(f"{commit}:{MEMORY}\n" for commit in commits).encode()
    sizes = mind.git.call("cat-file", "--batch-check=%(objectsize)", input=asked).stdout.decode().splitlines()
    return [(int(size) if size.isdigit() else 0, commit) for size, commit in zip(sizes, commits, strict=False)]
