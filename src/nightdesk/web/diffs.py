"""A unified diff as files and rows, with the bookkeeping told apart from the words."""

import re
from collections.abc import Iterator

from nightdesk.store.markup import comment, split_comments
from nightdesk.web.api_request import Json

_HUNK = re.compile(r"@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@")
_MOST_ROWS, _MOST_ROWS_OF_ONE_FILE = 300, 20_000
_LONGEST_ROW = 2000


def files_of(diff: str, whole: bool = False) -> list[Json]:
    files: dict[str, list[Json]] = {}
    lines = iter(diff.split("\n"))
    rows: list[Json] = []
    for line in lines:
        if line.startswith("+++ "):
            rows = files.setdefault(line[4:], [])
        elif hunk := _HUNK.match(line):
            rows += [_row("@")] * bool(rows) + list(_hunk(lines, int(hunk[1] or 1) + int(hunk[2] or 1)))
    return [_file(path, rows, _MOST_ROWS_OF_ONE_FILE if whole else _MOST_ROWS) for path, rows in files.items()]


def _hunk(lines: Iterator[str], left: int) -> Iterator[Json]:
    """Counted off, since a note's own line may look like a diff's header."""
    while left > 0:
        line = next(lines)
        left -= 2 if line[0] == " " else 1
        yield _row(line)


def _row(line: str) -> Json:
    text, meta = split_comments(line[1:_LONGEST_ROW])
    return {"sign": line[0], "text": text + "…" * (len(line) > _LONGEST_ROW), "comment": comment(meta)}


def _file(path: str, rows: list[Json], most: int) -> Json:
    added, removed = ({row["text"] for row in rows if row["sign"] == sign} for sign in "+-")
    same_words = added & removed
    is_note = path.endswith((".md", ".markdown", ".yaml")) and "/." not in f"/{path}"
    return {
        "path": path,
        "rows": [row | {"same_words": row["text"] in same_words} for row in rows[:most]],
        "left_out": max(0, len(rows) - most),
        "bookkeeping": not is_note or (added == removed and len(rows) <= most),
    }
