"""Takes back, or makes again, an edit of some lines in a text that has changed since."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

_ID = re.compile(r"<!--(?: [^<>]{0,200}?)? id:(\S+)")
_MARK = re.compile(r" #(?:private|public)\b", re.I)

Span = tuple[bool, int, int, int, int]  # whether the lines are equal, and where they are in the old and the new text


class Overlap(Exception):
    """The lines have changed since."""


def spans(old: list[str], new: list[str]) -> Iterator[Span]:
    """Shared ends, and lines as common as blank ones, are not searched for, since that takes quadratic time."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
    yield True, 0, head, 0, head
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    for action, old_start, old_stop, start, stop in SequenceMatcher(None, *middles).get_opcodes():
        yield action == "equal", head + old_start, head + old_stop, head + start, head + stop
    yield True, len(old) - tail, len(old), len(new) - tail, len(new)


def taken_back(old: list[str], new: list[str], present: list[str], keep_headings: bool, strict: bool) -> list[str]:
    """`present` without the step from `old` to `new`. A line that has changed since raises Overlap if `strict`."""
    moved_to = {a + n: b + n for same, a, stop, b, _ in spans(new, present) if same for n in range(stop - a)}
    matched, loose = set(moved_to.values()), dict[str, list[int]]()
    for at in sorted(range(len(present)), key=lambda at: (at not in matched, -at)):
        loose.setdefault(present[at], []).append(at)
    left, removed, restored, anchor = Counter(present), set[int](), dict[int, list[str]](), 0
    for same, old_start, old_stop, start, stop in spans(old, new):
        if not same:
            # Headings and blank lines stay, as later entries may stand under them.
            added = [at for at in range(start, stop) if new[at].strip() and not (keep_headings and new[at][0] == "#")]
            if all(loose.get(new[at]) for at in added):
                removed.update(moved_to[at] if at in moved_to else _take(loose[new[at]]) for at in added)
                gone = {new[at] for at in added}
                back = (line for line in old[old_start:old_stop] if not line.strip() or not left[line] or line in gone)
                restored.setdefault(anchor, []).extend(back)
            elif strict:
                raise Overlap
        anchor = next((moved_to[at] + 1 for at in range(stop - 1, start - 1, -1) if at in moved_to), anchor)
    return _edited(present, removed, restored)


def made_again(old: list[str], new: list[str], present: list[str]) -> list[str]:
    """`present` with the step from `old` to `new`. A line that it has already, even reworded or marked, is left as it is."""
    was, wanted, found = (Counter(map(_name, lines)) for lines in (old, new, present))
    places = {_name(line): at for at, line in enumerate(present)}
    result, known, anchor = list(present), set(old), 0
    removed, inserted = set[int](), dict[int, list[str]]()
    for same, old_start, old_stop, start, stop in spans(old, new):
        for name in () if same else map(_name, old[old_start:old_stop]):
            if name and name in places and not wanted[name]:
                removed.add(places[name])
        has_news = not same and any(name and found[name] < wanted[name] for name in map(_name, new[start:stop]))
        for line in new[start:stop]:
            name = _name(line)
            if has_news and (not name or found[name] < wanted[name]):
                while line[:1].strip() and anchor < len(present) and present[anchor].startswith(("  ", "\t")):
                    anchor += 1  # past the children of the entry above
                inserted.setdefault(anchor, []).append(line)
                found[name] += 1
            elif name and name in places and wanted[name] == 1:
                anchor = places[name] + 1
                if not same and was[name] and present[places[name]] in known:
                    result[places[name]] = line
    return _edited(result, removed, inserted)


def _name(line: str) -> str:
    """What a line is known by: its id, or else its words."""
    return f"id:{found[1]}" if (found := _ID.search(line)) else _MARK.sub("", line).rstrip()


def _take(places: list[int]) -> int:
    return places.pop() if len(places) > 1 else places[0]


def _edited(lines: list[str], removed: set[int], inserted: dict[int, list[str]]) -> list[str]:
    result = []
    for at, line in enumerate(lines):
        result += [*inserted.get(at, ()), *([] if at in removed else [line])]
    return result + inserted.get(len(lines), [])
