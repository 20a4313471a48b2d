"""Sees that an edit of ours leaves private text private, even if it removes or moves the line that said so."""

from nightdesk.store.documents import Entry, parse
from nightdesk.store.marks import may_hold_a_mark


def keep_marks(path: str, old: str, new: str) -> str:
    """`new`, with #private added wherever text that was private in `old` would no longer be."""
    if not (path.lower().endswith(".md") and new.strip() and may_hold_a_mark(old)):
        return new
    before, after = parse(path, old), parse(path, new)
    if before.private and not after.private:
        marked = f"{new.rstrip()}\n\n#private\n"
        if parse(path, marked).private:
            return marked
    private = {line for entry in before.entries if entry.marked for line in _lines(entry)}
    private -= {line for entry in before.entries if not entry.marked for line in _lines(entry)}
    known = {entry.ref for entry in before.entries}
    lines = new.split("\n")
    for entry in after.entries:
        # An entry with an id of its own that is new was labelled by whoever wrote it.
        is_new = "id" in entry.meta and entry.ref not in known
        if entry.marked is None and not is_new and not private.isdisjoint(_lines(entry)):
            lines[entry.line - 1] = _with_mark(lines[entry.line - 1])
    return "\n".join(lines)


def _lines(entry: Entry) -> set[str]:
    return {line.strip() for line in entry.text.split("\n")} - {""}


def _with_mark(line: str) -> str:
    words, opening, comment = line.rpartition(" <!--") if line.rstrip().endswith("-->") else ("", "", "")
    return f"{words} #private{opening}{comment}" if opening else f"{line.rstrip()} #private"
