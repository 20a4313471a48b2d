"""Which machine this is, and which machine runs the jobs that name none."""

import hashlib
import platform
import re
from pathlib import Path

from nightdesk.store.layout import MAIN_MACHINE, is_mind
from nightdesk.store.mind import Mind

_STATE = "machine"


def this_machine(mind: Mind) -> str:
    """A name such as `laptop-3fa9`; two clones on one computer count as two machines."""
    if (kept := mind.state.read(_STATE, {}).get("name")) and not copied_from(mind):
        return str(kept)
    host = re.sub(r"[^a-z0-9]+", "-", platform.node().partition(".")[0].lower()).strip("-") or "machine"
    return f"{host}-{hashlib.sha256(bytes(mind.root)).hexdigest()[:4]}"


def copied_from(mind: Mind) -> str | None:
    """The machine whose name came along in a copy of the folder. A moved folder or a renamed computer is no copy."""
    kept, here = mind.state.read(_STATE, {}), _place(mind)
    same_host, same_root, same_folder = (kept.get(key, here[key]) == here[key] for key in ("host", "root", "inode"))
    if same_host:
        is_copy = not (same_root or same_folder) and is_mind(Path(kept["root"]))
    else:
        is_copy = not (same_root and same_folder)
    return kept.get("name") if is_copy else None


def _place(mind: Mind) -> dict[str, object]:
    return {"host": platform.node(), "root": str(mind.root), "inode": mind.root.stat().st_ino}


def keep_name(mind: Mind) -> str:
    """Fixes the name, so that jobs stay here when the computer is renamed or the folder moves."""
    name = this_machine(mind)
    with mind.state.edit(_STATE, {}) as machine:
        machine.update(name=name, **_place(mind))
    return name


def main_machine(mind: Mind) -> str | None:
    """None until the first `sync`."""
    if not (mind.root / MAIN_MACHINE).is_file():
        return None
    # A manual pull may have left conflict markers; the least name is the same on both machines.
    return min(re.findall(r"^[a-z0-9-]+(?=\s*$)", mind.read(MAIN_MACHINE), re.MULTILINE), default=None)


def is_shared(mind: Mind) -> bool:
    return main_machine(mind) is not None


def runs_here(mind: Mind, machine: str | None) -> bool:
    """Whether a job whose `machine:` is this belongs to this machine."""
    main = main_machine(mind)
    return main is None or (machine or main) == this_machine(mind)
