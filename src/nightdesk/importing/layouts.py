"""Recognises whose files these are, and says what becomes of each."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from nightdesk.errors import NightdeskError
from nightdesk.importing import leftovers
from nightdesk.importing.chats import import_chats, import_history
from nightdesk.importing.documents import import_document, is_document
from nightdesk.importing.jobs_and_skills import import_heartbeat, import_jobs, import_skill, import_state
from nightdesk.importing.markdown_notes import DREAMT, import_facts, import_note
from nightdesk.importing.openclaw_state import STATE
from nightdesk.importing.pending_import import NOTES, PendingImport, slug
from nightdesk.importing.source import CHATS, READ_ERRORS, Files, SourceFile, on_disk

Advance = Callable[[int], None]

_MANIFEST = (
    "only a list of download links. Open it in an editor, download the zips that it names into one folder, "
    "and import that folder"
)
_JOBS = "cron/jobs.json"
_CHARACTER = {"SOUL.md", "AGENTS.md", "IDENTITY.md", "TOOLS.md", "BOOTSTRAP.md", "BOOT.md"}
_DREAMS = ("DREAMS.md", "memory/.dreams/", "memory/dreaming/")
_MARKDOWN = (".md", ".markdown")


@dataclass(frozen=True)
class _Assistant:
    name: str
    workspace: str  # the prefix of its files


def gather(pending: PendingImport, path: Path, files: Files, advance: Advance) -> bool:
    """False if there is nothing that we know how to read."""
    files = _without_leftovers(pending, files)
    if assistant := _recognised(files):
        if path.name == "workspace":
            beside = _beside(path, [name for name in (_JOBS, STATE, f"{STATE}-wal") if name not in files])
            if _JOBS in beside:
                import_jobs(pending, beside[_JOBS])
            if STATE in beside:
                import_state(pending, beside[STATE], beside.get(f"{STATE}-wal"))
        _from_assistant(pending, assistant, files, advance)
        return True
    if path.name == PurePosixPath(STATE).name and path.name in files:
        pending.report.source = "OpenClaw"
        import_state(pending, files[path.name], _beside(path, [f"{path.name}-wal"]).get(f"{path.name}-wal"))
        return True
    kinds = {
        name: _json_kind(file, alone=len(files) == 1 or name == _JOBS)
        for name, file in files.items()
        if name.lower().endswith((".json", ".jsonl")) or len(files) == 1
    }
    if "manifest" in kinds.values() and "chats" not in kinds.values() and not any(map(_is_note, files)):
        raise NightdeskError(f"{path} holds {_MANIFEST}.")
    if not any(kinds.values()) and not any(_is_note(name) or is_document(name) for name in files):
        return False
    pending.report.source = "a folder of notes" if any(_is_note(name) for name in files) else "documents"
    home = f"{NOTES}/{slug(path.stem, 'notes') if path.name not in files else 'notes'}"
    for name, file in files.items():
        if kinds.get(name) == "chats":
            pending.report.source = "a chat export"
            import_chats(pending, file, advance)
            continue
        if kinds.get(name) == "jobs":
            pending.report.source = "a list of jobs"
            import_jobs(pending, file)
        elif kinds.get(name) == "manifest":
            pending.report.skip(name, "a list of download links, which are never fetched")
        elif _is_note(name):
            import_note(pending, file, f"{home}/{name}", has_dreams=False)
        elif is_document(name) and "chats" not in kinds.values():  # an export has its chats as a web page too
            import_document(pending, file, "" if path.name in files else f"{slug(path.stem, 'documents')}/")
        elif is_document(name):
            pending.report.skip(name, "a document beside a chat export. If you want it, import it by itself")
        else:
            pending.report.skip(name, "neither a note, a document nor a list of conversations")
        advance(file.size)
    return True


def _is_note(name: str) -> bool:
    return name.lower().endswith(_MARKDOWN)


def _without_leftovers(pending: PendingImport, files: Files) -> Files:
    """A skill keeps all of its files, templates too."""
    base_names = {PurePosixPath(name).name for name in files if not leftovers.in_backup_folder(name)}
    kept = {}
    for name, file in files.items():
        is_judged = _is_note(name) and not name.startswith(("skills/", "workspace/skills/"))
        if is_judged and (why := leftovers.why_no_note(name, files, base_names)):
            pending.report.skip(name, why)
        else:
            kept[name] = file
    return kept


def _beside(path: Path, names: list[str]) -> Files:
    found = {name: path.parent / name for name in names}
    return {
        name: on_disk(file, f"../{name}") for name, file in found.items() if file.is_file() and not file.is_symlink()
    }


def _recognised(files: Files) -> _Assistant | None:
    if "memories/MEMORY.md" in files or "memories/USER.md" in files:
        return _Assistant("Hermes", "")
    for prefix in ("", "workspace/"):
        names = {name.removeprefix(prefix) for name in files if name.startswith(prefix)}
        if names & {"memory/MEMORY.md", "memory/history.jsonl"} and "MEMORY.md" not in names:
            return _Assistant("nanobot", prefix)
        signs = len(names & {*_CHARACTER, "USER.md", "MEMORY.md", "HEARTBEAT.md"})
        if signs + any(name.startswith("memory/") for name in names) >= 2:
            return _Assistant("OpenClaw", prefix)
    # Its workspace is missing where that has become this very mind.
    return _Assistant("OpenClaw", "workspace/") if files.keys() & {"openclaw.json", STATE} else None


def _json_kind(file: SourceFile, alone: bool) -> str | None:
    """Among other files it must show more clearly what it is."""
    if CHATS.fullmatch(file.name):
        return "chats"
    try:
        with file.open() as stream:
            start = stream.read(2**16).lstrip(b"\xef\xbb\xbf \t\r\n")
    except READ_ERRORS:
        return None
    if _is_note(file.name) or start[:1] not in (b"[", b"{"):
        return None
    keys = set(re.findall(rb'"(\w+)"\s*:', start))
    if b"chat_messages" in keys or (b"mapping" in keys and (alone or b"author" in keys)):
        return "chats"
    if b"export_url" in keys or (PurePosixPath(file.name).name.startswith("manifest-") and b"https:" in start):
        return "manifest"
    return "jobs" if alone and keys & {b"jobs", b"schedule"} else None


def _from_assistant(pending: PendingImport, assistant: _Assistant, files: Files, advance: Advance) -> None:
    pending.report.source = assistant.name
    roots = {PurePosixPath(name).parent for name in files if re.fullmatch(r"(?:workspace/)?skills/.+/SKILL\.md", name)}
    skills: dict[PurePosixPath, list[SourceFile]] = {root: [] for root in sorted(roots)}
    for name, file in files.items():
        if root := next((folder for folder in PurePosixPath(name).parents if folder in roots), None):
            skills[root].append(file)
        elif name in (_JOBS, assistant.workspace + _JOBS):
            import_jobs(pending, file)
        elif name == STATE:
            import_state(pending, file, files.get(f"{STATE}-wal"))
        elif name not in (f"{STATE}-wal", f"{STATE}-shm"):
            _from_workspace(
                pending,
                assistant,
                file,
                name.removeprefix(assistant.workspace) if name.startswith(assistant.workspace) else "",
            )
        advance(file.size)
    for root, members in skills.items():
        import_skill(pending, root, members)


def _from_workspace(pending: PendingImport, assistant: _Assistant, file: SourceFile, name: str) -> None:
    folder = assistant.name.lower()
    if name.startswith(_DREAMS) or name == "dreams.md":
        pending.report.skip(file.name, DREAMT)
    elif name in ("MEMORY.md", "memory/MEMORY.md", "memories/MEMORY.md"):
        import_facts(pending, file)
    elif name in ("USER.md", "memories/USER.md"):
        import_facts(pending, file, ("About me",))
    elif name == "HEARTBEAT.md":
        import_heartbeat(pending, file, assistant.name, "active tasks" if assistant.name == "nanobot" else None)
    elif name == "memory/history.jsonl":
        import_history(pending, file)
    elif name == "BOOTSTRAP.md":
        pending.report.skip(file.name, leftovers.TEMPLATE)
    elif name in _CHARACTER:
        # They describe another assistant and its tools, and only the owner writes SOUL.md.
        path = f"workspace/imported/{folder}/{name}"
        if not pending.holds(path) and (content := file.read(pending.report)) is not None and pending.add_if_new(path):
            pending.append(path, content)
            pending.report.added["character file"] += 1
    elif _is_note(name) and ("/" not in name or name.startswith(("memory/", "memories/"))):
        import_note(pending, file, f"{NOTES}/{folder}/{name.partition('/')[2] or name}", has_dreams=True)
    elif _is_note(file.name):
        pending.report.skip(file.name, "outside the assistant's memory. If you want it, import its folder by itself")
    else:
        pending.report.skip(file.name, "not a memory, a skill or a job")
