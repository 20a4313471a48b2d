"""File tools. Writing reaches workspace/ only; the mind, listed folders and the program's own source can be read."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from nightdesk.errors import NightdeskError
from nightdesk.language.text import clip
from nightdesk.privacy.labels import Labelled, Origin, derive, fixed, kept_private, with_labels
from nightdesk.sources import provenance
from nightdesk.sources.formats import BINARY, has_suffix
from nightdesk.store.documents import Entry
from nightdesk.store.markup import split_marks
from nightdesk.tools.paths import in_workspace, inside, page_of, text_of
from nightdesk.tools.read_file import read_file
from nightdesk.tools.tool import Context, Tool, text_spec

_MOST_LISTED = 200


def _write(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    path, relative = in_workspace(context.desk.mind.root, arguments["path"])
    if path.is_dir() or any(parent.is_file() for parent in path.parents):
        raise NightdeskError(f"{relative} cannot be a file. Choose another name.")
    if has_suffix(relative, BINARY):
        raise NightdeskError(f"Only text can be written, so {relative} was not. Use a name that ends in .md or .txt.")
    replaced = path.exists() or bool(context.change.read(relative))
    context.change.write(relative, arguments["content"])
    made = context.derived("")
    provenance.record(
        context.change, relative, replace(made, origin=Origin.OUTSIDE) if context.has_read_outside else made
    )
    size = f"{len(context.change.read(relative).encode(errors='replace')):,} bytes"
    receipt = (
        f"Replaced {relative} ({size}); `undo` brings the old text back." if replaced else f"Wrote {relative} ({size})."
    )
    return context.did(derive(receipt, made))


def _write_in_words(arguments: Mapping[str, Any]) -> str:
    return f'write the file {arguments["path"]}, with the text "{clip(arguments["content"], 2000)}"'


def _names(folder: Path) -> str:
    if not folder.is_dir():
        raise NightdeskError(f"There is no folder {folder.name!r}.")
    names = sorted(
        f"{child.name}/" if child.is_dir() else child.name
        for child in folder.iterdir()
        if not child.name.startswith((".", "__pycache__"))
    )
    more = [f"[{len(names) - _MOST_LISTED} earlier names are left out]"] if len(names) > _MOST_LISTED else []
    return "\n".join([*more, *names[-_MOST_LISTED:]]) or "The folder is empty."


def _listing(context: Context, folder: Path, relative: str) -> Labelled:
    names = _names(folder)
    judged = context.desk.classifier.judge_entry(Entry(f"{relative}/", 1, 1, names))
    made = provenance.of(context.change.document(provenance.PATH), f"{relative}/") or fixed("")
    return with_labels(judged.on(names, Origin.ASSISTANT, made.sources), context.desk.classifier.label_again(made))


def _list(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    return _listing(context, *in_workspace(context.desk.mind.root, arguments.get("path", "")))


def _read_self(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    name, desk = arguments["path"].strip("/"), context.desk
    if name.partition("/")[0] == "source":
        path = inside(Path(__file__).resolve().parents[1], name.partition("/")[2])
        return fixed(_names(path) if path.is_dir() else page_of(text_of(path), arguments))
    path = inside(desk.mind.root, name)
    relative = path.relative_to(desk.mind.root).as_posix()
    if path.is_dir():
        return _listing(context, path, relative)
    if relative.startswith("workspace/"):
        return read_file(context, {**arguments, "path": relative})
    shown = page_of(text_of(path), arguments)
    if path.suffix.lower() != ".md":  # the settings name the owner's private terms
        return Labelled(shown, True, Origin.OWNER)
    document = desk.mind.document(relative)
    parts = [desk.classifier.label_entry(entry) for entry in document.entries]
    outside = any(part.origin is Origin.OUTSIDE for part in parts)
    whole = derive(shown, *parts, origin=Origin.OUTSIDE if outside else Origin.ASSISTANT)
    return kept_private(whole, document.private or split_marks(document.body)[1])


READ = Tool(text_spec("read_file", "Open a whole note or document.", path="path or name", start="?"), read_file)
WRITE = Tool(
    text_spec("write_file", "Write a file in the workspace.", path="", content=""),
    _write,
    effect="changes",
    in_words=_write_in_words,
)
LIST = Tool(text_spec("list_files", "List the workspace.", path="?"), _list)
READ_SELF = Tool(
    text_spec("read_self", "Read your own mind (MEMORY.md, cron/ ...) or code (source/).", path="", start="?"),
    _read_self,
)
