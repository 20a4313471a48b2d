"""Lists as markdown files: finding them, reading their items, and editing one line at a time in the owner's style."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import PurePosixPath

from nightdesk.memory.entries import insert_lines, lineage, new_id
from nightdesk.memory.list_names import SCRATCH, TO_DO, kind_of
from nightdesk.memory.scratchpad import GENERATED_SECTION
from nightdesk.privacy.labels import Labelled
from nightdesk.store import markup
from nightdesk.store.blocks import BULLET, indent
from nightdesk.store.documents import Entry, parse
from nightdesk.store.layout import SCRATCHPAD
from nightdesk.store.mind import Mind
from nightdesk.store.records import day_in
from nightdesk.store.writing import Change

FOLDER = "workspace/lists"
_NOT_THE_OWNERS = ("memory/self/", "memory/archive/", "memory/specialists/", "memory/dreaming/", "workspace/imported/")
_MOST_NOTES_OPENED = 200
_FINISHED_HEADINGS = {"done", "completed", "finished", "bought"}
_BOX = re.compile(r"\[([ xX]?)\](?:[ \t]+|$)")
_DUE = re.compile(r" ?\(?(?:\bdue:?|📅) ?(\d{4}-\d\d-\d\d)\)?", re.I)


@dataclass(frozen=True)
class ListFile:
    name: str
    path: str

    @classmethod
    def at(cls, path: str) -> "ListFile":
        name = " ".join(re.split(r"[\s_-]+", PurePosixPath(path).stem)).strip()
        name = re.sub(r"(?i)(?<=\w) list$", "", name)
        return cls(re.sub(r"(?i)\bto ?do\b", TO_DO, name), path)

    @classmethod
    def new(cls, name: str) -> "ListFile":
        stem = "-".join(re.findall(r"[^\W_]+", name.lower().replace("'", "").replace("’", "")))[:60]
        return cls.at(f"{FOLDER}/{stem or 'list'}.md")

    @property
    def heading(self) -> str:
        """What a new file holds."""
        return f"# {markup.escape(self.name[:1].upper() + self.name[1:])}\n"

    @property
    def title(self) -> str:
        return "the scratchpad" if self.path == SCRATCHPAD else f"the {self.name} list".replace("list list", "list")


SCRATCHPAD_LIST = ListFile(SCRATCH, SCRATCHPAD)


@dataclass(frozen=True)
class Item:
    text: str
    done: bool
    due: date | None
    entry: Entry  # what holds it, and gives it its label; nested items share their parent's
    start: int  # the index of its first line
    stop: int  # and the one after its last, with its children

    def due_note(self, today: date) -> str:
        if not self.due or self.due == today:
            return " (due today)" if self.due else ""
        day = f"{self.due:%A} {self.due.day} {self.due:%B}" + (f" {self.due.year}" * (self.due.year != today.year))
        return f" (due {day})" if self.due > today else f" (overdue since {day})"


def owners_notes(mind: Mind) -> list[ListFile]:
    """Every file that could be a list if it is asked for by name. None is opened."""
    paths = [p for p in mind.markdown_files("workspace", "memory") if not p.startswith(_NOT_THE_OWNERS)]
    paths = [p for p in paths if p.startswith(f"{FOLDER}/") or not day_in(PurePosixPath(p).name)]
    paths.sort(key=lambda path: (not path.startswith(f"{FOLDER}/"), path.count("/")))
    return [ListFile.at(path) for path in paths]


def kept_lists(mind: Mind) -> list[ListFile]:
    """The files that plainly are lists, by their place, their name or their checkboxes."""

    def is_list(rank: int, file: ListFile) -> bool:
        if file.path.startswith(f"{FOLDER}/"):
            return True
        named = kind_of(file.name) or PurePosixPath(file.path).stem.lower().endswith("list")
        if not named and rank >= _MOST_NOTES_OPENED:
            return False
        entries = mind.document(file.path).entries
        only_bullets = all(entry.kind == "bullet" for entry in entries)
        if named:
            return only_bullets or any(entry.kind == "bullet" for entry in entries)
        bare = only_bullets and len({entry.headings for entry in entries}) == 1
        return any(_BOX.match(e.text) for e in entries) or (bare and file.path.rpartition("/")[0] == "workspace")

    return [file for rank, file in enumerate(owners_notes(mind)) if is_list(rank, file)]


def read_items(path: str, text: str) -> list[Item]:
    lines = text.split("\n")
    entries = parse(path, text).entries
    if path == SCRATCHPAD:
        entries = tuple(entry for entry in entries if GENERATED_SECTION not in entry.headings)
    kinds = ("bullet", "paragraph") if path == SCRATCHPAD else ("bullet",)
    return [item for entry in entries if entry.kind in kinds for item in _items_in(entry, lines)]


def _items_in(entry: Entry, lines: list[str]) -> Iterator[Item]:
    starts = [at for at in range(entry.line - 1, entry.end) if at == entry.line - 1 or BULLET.match(lines[at])]
    finished_until = entry.end if entry.headings and entry.headings[-1].lower() in _FINISHED_HEADINGS else 0
    for start, following in zip(starts, [*starts[1:], entry.end], strict=True):
        stop = next((at for at in starts if at > start and indent(lines[at]) <= indent(lines[start])), entry.end)
        _, box, first = _parts(lines[start])
        source = markup.split_marks(markup.split_comments("\n".join([first, *lines[start + 1 : following]]))[0])[0]
        text = " ".join(markup.unescape(source).split())
        struck = text.startswith("~~") and text.endswith("~~")
        done = box.lower() == "x" or struck or (start < finished_until and box != " ")
        finished_until = max(finished_until, stop if done else 0)
        heads_a_group = stop > following and not box and (text.endswith(":") or _parts(lines[following])[1])
        due = day_in(found[1]) if (found := _DUE.search(text)) else None
        if (text := (_DUE.sub("", text) if due else text).strip("~ " if struck else " ")) and not heads_a_group:
            yield Item(text, done, due, entry, start, stop)


def _parts(line: str) -> tuple[str, str, str]:
    """The bullet, what its box holds (nothing if there is no box), and the rest."""
    marker = found[0] if (found := BULLET.match(line)) else ""
    box = _BOX.match(line, len(marker))
    return (marker, box[1] or " ", line[box.end() :]) if box else (marker, "", line[len(marker) :])


def due_items(mind: Mind, by: date) -> list[Item]:
    """The open items that are due on that day or before it, earliest first."""
    files = [*kept_lists(mind), SCRATCHPAD_LIST]
    items = [item for file in files for item in read_items(file.path, mind.read(file.path))]
    return sorted((i for i in items if i.due and i.due <= by and not i.done), key=lambda item: item.due or by)


def add_item(change: Change, file: ListFile, text: Labelled, due: date | None = None) -> None:
    meta = {key: value for key, value in lineage(file.path, text).items() if value}
    tail = markup.tail(text.mark, {"id": new_id(), **meta} if meta else {})
    words = markup.escape(" ".join(markup.tidy(text.text).split()))
    body = " ".join(filter(None, [words, f"(due {due})" if due else "", tail]))

    def edit(old: str) -> str:
        if file.path == SCRATCHPAD:
            return insert_lines(file.path, old, [f"- [ ] {body}"], ["Notes"])
        old = old if old.strip() else file.heading
        lines, items = old.split("\n"), read_items(file.path, old)
        live = [i.entry for i in items if not _FINISHED_HEADINGS & {title.lower() for title in i.entry.headings[-1:]}]
        if not live:
            return insert_lines(file.path, old, [f"- [ ] {body}"])
        last = live[-1]
        marker = re.sub(r"\d+", lambda number: str(int(number[0]) + 1), _parts(lines[last.line - 1])[0])
        plain = not any(_parts(lines[item.start])[1] for item in items) and words[0].isalpha()
        lines.insert(last.end, f"{marker.rstrip()} {'' if plain else '[ ] '}{body}")
        return "\n".join(lines)

    change.edit(file.path, edit)


def set_done(change: Change, item: Item, done: bool) -> None:
    def revise(lines: list[str]) -> list[str]:
        marker, _, rest = _parts(lines[0])
        return [f"{marker or '- '}[{'x' if done else ' '}] {rest if done else rest.replace('~~', '')}", *lines[1:]]

    _rewrite(change, item, revise)


def set_due(change: Change, item: Item, due: date | None) -> None:
    def revise(lines: list[str]) -> list[str]:
        line = _DUE.sub("", lines[0])
        end = found.start() if (found := re.search(r" (?:#private|#public|<!--)", line)) else len(line.rstrip())
        return [f"{line[:end]}{f' (due {due})' if due else ''}{line[end:]}", *lines[1:]]

    _rewrite(change, item, revise)


def remove_item(change: Change, item: Item) -> None:
    _rewrite(change, item, lambda _: [])


def _rewrite(change: Change, item: Item, revise: Callable[[list[str]], list[str]]) -> None:
    """Finds the item again in the fresh file, so that an edit by hand wins."""

    def edit(old: str) -> str:
        same = [i for i in read_items(item.entry.path, old) if (i.text, i.done) == (item.text, item.done)]
        if not same:
            return old
        present = min(same, key=lambda i: (i.entry.marked != item.entry.marked, abs(i.start - item.start)))
        lines = old.split("\n")
        lines[present.start : present.stop] = revise(lines[present.start : present.stop])
        return "\n".join(lines)

    change.edit(item.entry.path, edit)
