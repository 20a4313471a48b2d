"""Finds and erases forgotten text outside git: conversation state, terminal history, the ledger and the indexes."""

import json
import re
import shutil
from functools import partial
from pathlib import Path
from typing import Any

from nightdesk.desk import Desk
from nightdesk.forget.structured import cleaned_state, is_tainted
from nightdesk.forget.target import Target
from nightdesk.forget.tombstones import LAST_CLEAN
from nightdesk.privacy.corrections import wording
from nightdesk.privacy.gate.budget import SPENDING
from nightdesk.privacy.gate.ledger import CALLS, PAYLOADS
from nightdesk.store.files import read_bytes
from nightdesk.store.mind import Mind
from nightdesk.store.state import SET_ASIDE, Record

UNFINISHED = "forgetting"
_TERMINAL_HISTORY = "history"
# The journal is emptied by the commit that comes with every forget. The last three hold nothing that was said.
_NOT_OURS_TO_EDIT = (UNFINISHED, "journal", "machine", SPENDING, LAST_CLEAN)
# Recall scrubs these itself, and so keeps the vectors of all that stays.
_RECALL_INDEXES = ("recall", "chroma")


def already_sent(mind: Mind, target: Target) -> list[str]:
    """When and where it left the machine, as far as the ledger still has the payloads."""
    sent = (record for record in mind.state.records(PAYLOADS) if is_tainted(target, record))
    return [f"{record.get('where')} at {record.get('when')}" for record in sent]


def state_with_it(mind: Mind, target: Target) -> list[str]:
    """The names of the files in .nightdesk/ that hold some of it."""
    return [file.name for file in _state_files(mind) if _holds_it(mind, target, file)]


def scrub_state(mind: Mind, target: Target) -> None:
    for file in _state_files(mind):
        with mind.state.lock(file.stem):
            if not _holds_it(mind, target, file):
                continue
            if file.suffix == ".jsonl":
                mind.state.rewrite(file.stem, partial(_kept_records, target, file.stem))
            elif file.suffix == ".json" and (value := _parsed(file)) is not None:
                mind.state.write(file.stem, cleaned_state(target, value))
            else:
                # In place, because a running daemon keeps its log open.
                lines = _text(file).splitlines(keepends=True)
                file.write_text("".join(line for line in lines if not target.is_echoed_in(line)), encoding="utf-8")
    for damaged in mind.state_dir.glob(f"*{SET_ASIDE}"):  # there is no telling what it holds
        damaged.unlink(missing_ok=True)
    for draft in (mind.state_dir / "tmp").rglob("*"):
        if draft.is_file() and target.is_echoed_in(_text(draft)):
            draft.unlink(missing_ok=True)


def scrub_indexes(desk: Desk) -> None:
    """Call it once the files are clean, since indexes are rebuilt from them."""
    desk.close()  # an unloading model saves its last prompt
    for cache in desk.mind.index_dir.iterdir():
        if cache.name.startswith(_RECALL_INDEXES):
            continue
        if cache.is_dir():
            shutil.rmtree(cache)
        else:
            cache.unlink(missing_ok=True)
    desk.recall.scrub()


def _state_files(mind: Mind) -> list[Path]:
    files = (file for file in sorted(mind.state_dir.iterdir()) if file.is_file())
    return [file for file in files if file.stem not in _NOT_OURS_TO_EDIT and file.suffix in (".json", ".jsonl", ".log")]


def _holds_it(mind: Mind, target: Target, file: Path) -> bool:
    if file.suffix == ".jsonl":
        records = mind.state.records(file.stem)
        torn = (line for line in _text(file).split("\n") if not line.endswith("}") or not line.startswith("{"))
        return _kept_records(target, file.stem, records) != records or any(map(target.is_echoed_in, torn))
    if file.suffix == ".json" and (value := _parsed(file)) is not None:
        return bool(cleaned_state(target, value) != value)
    return target.is_echoed_in(_text(file))


def _kept_records(target: Target, name: str, records: list[Record]) -> list[Record]:
    if name == CALLS:  # that a call was made stays on the account
        return [
            record | {key: "(forgotten)" for key in ("where", "why") if is_tainted(target, record.get(key))}
            for record in records
        ]
    if name == _TERMINAL_HISTORY:
        records = [record for record in records if _as_logged(str(record.get("text", ""))) not in target.quotes]
    return [record for record in records if not is_tainted(target, record)]


def _as_logged(typed: str) -> str:
    return wording(re.sub(r"^/\w+|(?<!\S)#(?:private|public)\b", "", typed))


def _text(file: Path) -> str:
    return (read_bytes(file) or b"").decode(errors="replace")


def _parsed(file: Path) -> Any:
    try:
        return json.loads(_text(file))
    except ValueError:
        return None
