"""The tool that opens a whole note or document, by its path or by loose words."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from nightdesk.agenda.when.questions import Answers
from nightdesk.errors import NightdeskError
from nightdesk.privacy.labels import Labelled, Origin, derive, kept_private, origin_of, with_labels
from nightdesk.recall.hits import Hit
from nightdesk.sources import formats, provenance
from nightdesk.sources.formats import has_suffix
from nightdesk.sources.places import WORKSPACE, is_from_outside, is_source, listed_folders
from nightdesk.store.documents import Entry, parse
from nightdesk.store.markup import split_comments, split_marks
from nightdesk.tools.paths import READ_CHARACTERS, in_workspace, inside, page_of, start_of, text_of
from nightdesk.tools.tool import Context, NothingFits

_MOST_CHOICES = 6
_MOST_SOURCES = 200


def read_file(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    name = arguments["path"].strip()
    return opened(context, _by_path(context, name) or _by_name(context, name), arguments)


def _by_path(context: Context, name: str) -> str | None:
    mind = context.desk.mind
    if len(name) > 250 and "/" not in name:  # a message, too long for the system to look up
        return None
    for folder in listed_folders(mind):
        given, real = Path(os.path.abspath(folder / os.path.expanduser(name))), folder.resolve()
        if given.is_relative_to(folder) and os.path.isfile(given) and has_suffix(given.name):
            file = inside(real, str(given.relative_to(folder)))
            if not file.is_relative_to(mind.root):
                return (folder / file.relative_to(real)).as_posix()
    if name.startswith("memory/") and has_suffix(name, formats.MARKDOWN):
        file = inside(mind.root / "memory", name.removeprefix("memory/"))
        if file.is_file():
            return file.relative_to(mind.root).as_posix()
    file, relative = in_workspace(mind.root, name)
    return relative if os.path.isfile(file) or (not os.path.isdir(file) and _is_staged(context, relative)) else None


def _is_staged(context: Context, path: str) -> bool:
    return provenance.of(context.change.document(provenance.PATH), path) is not None and bool(context.change.read(path))


def _by_name(context: Context, name: str) -> str:
    from nightdesk.tools.note_names import files_named

    paths = files_named(context.desk.recall, lambda: context.desk.encoder, name)
    if not paths:
        raise NothingFits(f"I found no note or document for {name!r}.")
    if len(paths) > _MOST_CHOICES:
        raise NothingFits(f"{len(paths)} files fit {name!r}. Say more of its name.")
    return Answers(context.chosen).choose("Which file do you mean?", {path: path for path in paths})


def opened(context: Context, path: str, arguments: Mapping[str, Any]) -> Labelled:
    """A part of the file, under its name. Notes and plain text are shown as written, and the rest as it was indexed."""
    as_written = not has_suffix(path, (*formats.BINARY, *formats.HTML))
    return _written(context, path, arguments) if as_written else _extracted(context, path, arguments)


def _titled(path: str, text: str) -> str:
    return f"{PurePosixPath(path.encode(errors='replace').decode()).name}\n{text.strip() or '(It is empty.)'}"


def _cite(context: Context, hits: Sequence[Hit]) -> None:
    """One source for each page or sheet."""
    cited = {(hit.entry.path, hit.entry.part) for hit in context.view.hits}
    firsts = {hit.entry.part: hit for hit in reversed(hits) if (hit.entry.path, hit.entry.part) not in cited}
    context.view.hits += reversed(firsts.values())


def _extracted(context: Context, path: str, arguments: Mapping[str, Any]) -> Labelled:
    recall, start = context.desk.recall, start_of(arguments)
    hits, problems = recall.whole_note(path), recall.problems_of(path)
    if not hits and problems:
        raise NightdeskError(problems[0])
    whole, part, shown = "".join(f"[{problem}]\n" for problem in problems), "", []
    for hit in hits:
        began = len(whole)
        if hit.entry.part != part:
            whole += f"[{(part := hit.entry.part)}]\n"
        whole += f"{hit.entry.text}\n"
        shown += [hit] if began < start + READ_CHARACTERS and len(whole) > start else []
    _cite(context, shown)
    made = derive(_titled(path, page_of(whole, arguments)), *(hit.text for hit in shown), origin=Origin.OUTSIDE)
    return kept_private(made, context.desk.classifier.is_private_path(path))


def _written(context: Context, path: str, arguments: Mapping[str, Any]) -> Labelled:
    desk, file = context.desk, context.desk.mind.root / path
    whole = text_of(file) if file.exists() else ""  # refuses what is huge or not text
    whole = context.change.read(path) if path.startswith(WORKSPACE) else whole  # with what this turn has written
    start, document = start_of(arguments), parse(path, whole if has_suffix(path, formats.MARKDOWN) else "")
    first, last = (whole.count("\n", 0, at) + 1 for at in (start, start + READ_CHARACTERS))
    entries = [entry for entry in document.entries if entry.end >= first and entry.line <= last]
    shown = page_of(whole, arguments)
    if not is_source(path):
        shown = split_marks(split_comments(shown)[0])[0]
    # An outside file's #public does not count, so it is judged as the index has it.
    as_indexed = is_source(path) and (is_from_outside(path) or not entries)
    hits = [hit for hit in desk.recall.whole_note(path) if hit.entry.line <= last] if as_indexed else []
    hits = hits[max(0, sum(hit.entry.line < first for hit in hits) - 1) :]
    if not as_indexed:
        hits = [Hit(entry, desk.classifier.label_entry(entry)) for entry in entries]
    made = provenance.of(context.change.document(provenance.PATH), path)
    parts = [*([desk.classifier.label_again(made)] if made else []), *(hit.text for hit in hits)]
    # Headings and front matter are in no entry.
    verdict = desk.classifier.judge_entry(Entry(path, 1, 1, shown))
    outside = (is_source(path) and is_from_outside(path)) or (made and made.origin is Origin.OUTSIDE)
    if outside or any(origin_of(entry) is Origin.OUTSIDE for entry in entries):
        origin = Origin.OUTSIDE
    else:
        origin = made.origin if made else Origin.OWNER
    label = verdict.on(_titled(path, shown), origin, derive("", *parts).sources[:_MOST_SOURCES])
    label = kept_private(with_labels(label, *parts), document.private or split_marks(whole)[1])
    _cite(context, [replace(hit, text=replace(with_labels(hit.text, label), origin=origin)) for hit in hits[:1]])
    return label
