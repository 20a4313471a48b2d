"""Recognises whose files these are, and says what becomes of each."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from nightdesk.importing.chats import import_chats, import_history
from nightdesk.importing.documents import import_document, is_document
from nightdesk.importing.jobs_and_skills import import_heartbeat, import_jobs, import_skill
from nightdesk.importing.markdown_notes import DREAMT, import_facts, import_note
from nightdesk.importing.pending_import import NOTES, PendingImport, slug
from nightdesk.importing.source import READ_ERRORS, Files, SourceFile, on_disk

Advance = Callable[[int], None]

_CHATS = re.compile(r"(?:[^/]+/)?conversations(?:-\d+)?\.json")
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
    if assistant := _recognised(files):
        beside = path.parent / _JOBS
        if path.name == "workspace" and _JOBS not in files and beside.is_file() and not beside.is_symlink():
            import_jobs(pending, on_disk(beside, f"../{_JOBS}"))
        _from_assistant(pending, assistant, files, advance)
        return True
    kinds = {
        name: _json_kind(file)
        for name, file in files.items()
        if _CHATS.fullmatch(name) or len(files) == 1 or name == _JOBS
    }
    if not any(kinds.values()) and not any(name.lower().endswith(_MARKDOWN) or is_document(name) for name in files):
        return False
    pending.report.source = (
        "a folder of notes" if any(name.lower().endswith(_MARKDOWN) for name in files) else "documents"
    )
    home = f"{NOTES}/{slug(path.stem, 'notes') if path.name not in files else 'notes'}"
    for name, file in files.items():
        if kinds.get(name) == "chats":
            pending.report.source = "a chat export"
            import_chats(pending, file, advance)
            continue
        if kinds.get(name) == "jobs":
            pending.report.source = "a list of jobs"
            import_jobs(pending, file)
        elif name.lower().endswith(_MARKDOWN):
            import_note(pending, file, f"{home}/{name}", has_dreams=False)
        elif is_document(name) and "chats" not in kinds.values():  # an export has its chats as a web page too
            import_document(pending, file, "" if path.name in files else f"{slug(path.stem, 'documents')}/")
        else:
            pending.report.skip(name, "neither a note, a document nor a list of conversations")
        advance(file.size)
    return True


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
    return _Assistant("OpenClaw", "workspace/") if "openclaw.json" in files else None


def _json_kind(file: SourceFile) -> str | None:
    if _CHATS.fullmatch(file.name):
        return "chats"
    try:
        with file.open() as stream:
            start = stream.read(2**16).lstrip(b"\xef\xbb\xbf \t\r\n")
    except READ_ERRORS:
        return None
    if file.name.lower().endswith(_MARKDOWN) or start[:1] not in (b"[", b"{"):
        return None
    if re.search(rb'"(?:mapping|chat_messages)"\s*:', start):
        return "chats"
    return "jobs" if re.search(rb'"(?:jobs|schedule)"\s*:', start) else None


def _from_assistant(pending: PendingImport, assistant: _Assistant, files: Files, advance: Advance) -> None:
    pending.report.source = assistant.name
    roots = {PurePosixPath(name).parent for name in files if re.fullmatch(r"(?:workspace/)?skills/.+/SKILL\.md", name)}
    skills: dict[PurePosixPath, list[SourceFile]] = {root: [] for root in sorted(roots)}
    for name, file in files.items():
        if root := next((folder for folder in PurePosixPath(name).parents if folder in roots), None):
            skills[root].append(file)
        elif name in (_JOBS, assistant.workspace + _JOBS):
            import_jobs(pending, file)
        else:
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
    elif name in _CHARACTER:
        # They describe another assistant and its tools, and only the owner writes SOUL.md.
        path = f"workspace/imported/{folder}/{name}"
        if not pending.holds(path) and (content := file.read(pending.report)) is not None and pending.add_if_new(path):
            pending.append(path, content)
            pending.report.added["character file"] += 1
    elif name.lower().endswith(_MARKDOWN) and ("/" not in name or name.startswith(("memory/", "memories/"))):
        import_note(pending, file, f"{NOTES}/{folder}/{name.partition('/')[2] or name}", has_dreams=True)
    elif file.name.lower().endswith(_MARKDOWN):
        pending.report.skip(file.name, "outside the assistant's memory. If you want it, import its folder by itself")
    else:
        pending.report.skip(file.name, "not a memory, a skill or a job")
