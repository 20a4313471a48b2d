"""What a mind's folder holds, and which folder is the mind."""

import os
from pathlib import Path

FORMAT = 1
MARKER = ".nightdesk-id"
STATE = ".nightdesk"
SETTINGS = "nightdesk.yaml"
SOUL = "SOUL.md"
MEMORY = "MEMORY.md"
SCRATCHPAD = "SCRATCHPAD.md"
HEARTBEAT = "HEARTBEAT.md"
# A digest of everything ever imported, so that what the owner has since deleted or forgotten stays away.
# It is not hidden like other bookkeeping, because `undo` should take it back with the import.
IMPORT_DIGESTS = "memory/imported/digests.tsv"
# Facts that wait for the owner's yes. The folder is hidden, so that nothing recalls them.
OFFERS = "memory/.review/offers.md"
FORGOTTEN = ".nightdesk-forgotten"
MAIN_MACHINE = ".nightdesk-main"
# Other machines depend on these, so no list of ignored files holds for them.
ALWAYS_TRACKED = (MARKER, MAIN_MACHINE, FORGOTTEN)
FOLDERS = ("memory", "dreams", "skills", "cron", "workspace")
STARTER_FILES = ("agent.py", SETTINGS, SOUL, MEMORY, HEARTBEAT, SCRATCHPAD)
# Other assistants keep these; they are read when present.
BORROWED_FILES = ("IDENTITY.md", "USER.md", "AGENTS.md")
OUR_PATHS = (
    *ALWAYS_TRACKED,
    ".gitattributes",
    "TOOLS.md",
    "DREAMS.md",
    *STARTER_FILES,
    *BORROWED_FILES,
    *FOLDERS,
)
_BOOKKEEPING = (IMPORT_DIGESTS, OFFERS, "memory/.bookkeeping/", "memory/.conflicts/")
MAX_FILE_BYTES = 20 * 2**20


def is_mind(folder: Path) -> bool:
    return (folder / MARKER).is_file()


def default_home() -> Path:
    return Path.home() / "nightdesk"


def find_home(given: str | Path | None = None) -> Path:
    if chosen := given or os.environ.get("NIGHTDESK_HOME"):
        return Path(chosen).expanduser().resolve()
    return Path.cwd() if is_mind(Path.cwd()) else default_home()


def is_own(path: str) -> bool:
    """Whether a file in one of OUR_PATHS is a note or the program's, not some other file that the owner keeps there."""
    is_shown_note = "/." not in path and path.lower().endswith((".md", ".markdown"))
    return "/" not in path or is_shown_note or path.startswith(_BOOKKEEPING)


def is_litter(path: str) -> bool:
    """Files that editors and systems leave behind."""
    name = path.rpartition("/")[2]
    return (
        name.endswith(("~", ".swp", ".swo", ".swx", ".pyc"))
        or name.startswith((".#", "._", ".goutputstream"))
        or name in (".DS_Store", "Thumbs.db", "4913")
    )
