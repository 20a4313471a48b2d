"""Operations on single entries. Each finds its entry again in the fresh file, so an edit by hand wins."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from nightdesk.privacy.labels import GUESS, NOT_KEPT, Labelled, Origin, guessed_from, origin_of, with_labels
from nightdesk.store import markup
from nightdesk.store.blocks import BULLET
from nightdesk.store.documents import Document, Entry, Section, parse
from nightdesk.store.fact_comments import in_short
from nightdesk.store.writing import Change

_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def new_id() -> str:
    return "".join(secrets.choice(_ID_LETTERS) for _ in range(7))


def lineage(path: str, text: Labelled, speaker: str | None = None) -> dict[str, object]:
    """What an entry's comment must say for its sources, its origin and a guess to read back."""
    if text.origin in (Origin.ASSISTANT, Origin.DREAM) and text.private and not text.sources:
        raise ValueError(f"derived private text for {path} has no sources")
    implied = origin_of(Entry(path, 0, 0, "", speaker=speaker))
    origin = None if text.origin == implied else text.origin.value
    return {"from": ",".join(text.sources), "origin": origin, GUESS: text.guess}


def add_entry(
    change: Change, path: str, text: Labelled, headings: Sequence[str] = (), meta: Mapping[str, object] | None = None
) -> str:
    """Adds a bullet at the end of the section (made if missing), or of the file. Returns its ref."""
    if text.origin in (Origin.ASSISTANT, Origin.DREAM) and not text.sources:
        raise ValueError(f"derived text for {path} has no sources")
    known: dict[str, object] = {"id": new_id(), **(meta or {}), **lineage(path, text)}
    lines = markup.bullet(text.text, text.mark, in_short(path, known))
    change.edit(path, lambda old: insert_lines(path, old, lines, headings))
    return str(known["id"])


def copy_entry(change: Change, entry: Entry, path: str) -> Entry:
    """Writes it into another file with the same ref, label and headings, and gives the copy."""
    copy = replace(entry, path=path, meta={"id": entry.ref, **entry.meta})
    lines = markup.bullet(copy.text, copy.marked, in_short(path, copy.meta))
    change.edit(path, lambda old: insert_lines(path, old, lines, copy.headings))
    return copy


def insert_lines(path: str, text: str, new: Sequence[str], headings: Sequence[str] = ()) -> str:
    lines = text.split("\n")
    titles = [" ".join(markup.tidy(title).split()) for title in headings]
    document = parse(path, text) if titles or "#private" in text.lower() else Document(path)
    at, level, missing = len(lines), 1, titles
    for depth in range(len(titles), 0, -1):
        if section := _section(document, titles[:depth]):
            missing, level = titles[depth:], section.level
            at = _end_with_children(document, section) if missing else section.end
            break
    while at and not lines[at - 1].strip():
        at -= 1
    block = [
        line for n, title in enumerate(missing, level + 1) for line in ("", f"{'#' * min(n, 6)} {markup.escape(title)}")
    ]
    if (
        at
        and not block
        and (lines[at - 1].startswith(("#", "<!--")) or not (BULLET.match(lines[at - 1]) or lines[at - 1][:1] in " \t"))
    ):
        block = [""]
    elif block:
        block = [*block[not at :], ""]
    rest = lines[at:] or [""]
    return "\n".join([*lines[:at], *block, *new, *([""] if rest[0].strip() else []), *rest])


def _section(document: Document, titles: Sequence[str]) -> Section | None:
    wanted = [title.casefold() for title in titles]
    return next((s for s in document.sections if [t.casefold() for t in s.headings[-len(wanted) :]] == wanted), None)


def _end_with_children(document: Document, section: Section) -> int:
    later = (s.line - 1 for s in document.sections if s.line > section.line and s.level <= section.level)
    return next(later, document.sections[-1].end)


def _rewrite(change: Change, entry: Entry, revise: Callable[[Entry, list[str]], list[str]]) -> bool:
    """False if the entry is no longer there as it was read."""
    found = False

    def edit(text: str) -> str:
        nonlocal found
        same = [e for e in parse(entry.path, text).entries if e.ref == entry.ref and e.text == entry.text]
        if not (found := bool(same)):
            return text
        present, lines = min(same, key=lambda e: abs(e.line - entry.line)), text.split("\n")
        lines[present.line - 1 : present.end] = revise(present, lines[present.line - 1 : present.end])
        return "\n".join(lines)

    change.edit(entry.path, edit)
    return found


def remove_entry(change: Change, entry: Entry) -> bool:
    return _rewrite(change, entry, lambda *_: [])


def replace_entry(change: Change, entry: Entry, text: Labelled, meta: Mapping[str, object] | None = None) -> bool:
    """New words under the same ref. It keeps its old sources and, if it was private, its label."""

    def revise(present: Entry, _: list[str]) -> list[str]:
        sources = tuple(ref for ref in dict.fromkeys((*present.sources, *text.sources)) if ref != present.ref)
        known = {"id": present.ref, **present.meta, **(meta or {})}
        earlier = guessed_from(present)
        if not earlier and present.ref in text.rests_on and text.origin is not Origin.OWNER:
            earlier = (NOT_KEPT,)  # the guess was about the words that go
        label = with_labels(text, replace(text, private=bool(earlier), guessed=True, rests_on=earlier))
        known |= lineage(entry.path, replace(label, sources=sources or text.sources), present.speaker)
        known[GUESS] = known[GUESS] or present.meta.get(GUESS)
        prefix = f"{present.time} {present.speaker}: " if present.speaker and present.time else ""
        return markup.bullet(text.text, text.mark or present.marked or None, in_short(entry.path, known), prefix)

    return _rewrite(change, entry, revise)


def with_tail(entry: Entry, lines: list[str], marked: bool | None, meta: Mapping[str, object]) -> list[str]:
    source, own_mark = markup.split_marks(markup.split_comments("\n".join(lines))[0])
    ending = markup.tail(own_mark if marked is None else marked, in_short(entry.path, meta))
    kept = source.rstrip().split("\n")
    if entry.kind == "code":  # nothing may follow a closing fence
        return [f"{kept[0]} {ending}".rstrip(), *kept[1:]]
    if entry.kind == "bullet" and len(kept) > 1:
        return [*kept, f"{lines[0][: len(lines[0]) - len(lines[0].lstrip())]}  {ending}"] if ending else kept
    return [*kept[:-1], f"{kept[-1]} {ending}".rstrip()]


def set_meta(change: Change, entry: Entry, **meta: object) -> bool:
    """Changes the comment only. A value of None drops its key."""
    return _rewrite(change, entry, lambda present, lines: with_tail(present, lines, None, {**present.meta, **meta}))


def mark_entry(change: Change, entry: Entry, private: bool) -> bool:
    """Writes #private or #public on it."""
    return _rewrite(change, entry, lambda present, lines: with_tail(present, lines, private, present.meta))


def unmark_entry(change: Change, entry: Entry) -> bool:
    """Takes its own #private or #public off. Only the owner's change can: any other is marked again."""

    def revise(present: Entry, lines: list[str]) -> list[str]:
        bare = markup.split_marks(markup.split_comments("\n".join(lines))[0])[0]
        return with_tail(present, bare.split("\n"), None, present.meta)

    return _rewrite(change, entry, revise)


def reword_entry(change: Change, entry: Entry, text: Labelled, marked: bool | None, meta: Mapping[str, object]) -> bool:
    """The owner's new words. Its #private or #public stays, unless they typed another, which is `marked`."""
    if not replace_entry(change, entry, text, meta):
        return False
    if marked is None and entry.marked is False and not text.mark:
        marked = False
    return marked is None or mark_entry(
        change, replace(entry, text=markup.tidy(text.text), meta={"id": entry.ref}), marked
    )
