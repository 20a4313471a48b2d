"""The kinds of file that are read, and what every reader gives."""

from dataclasses import dataclass

from nightdesk.errors import NightdeskError

MARKDOWN = (".md", ".markdown")
TEXT = (".txt",)
TABLES = (".csv", ".tsv")
HTML = (".html", ".htm")
BINARY = (".pdf", ".docx", ".xlsx")
SUFFIXES = (*MARKDOWN, *TEXT, *TABLES, *HTML, *BINARY)
MOST_PASSAGES = 10_000


class Unreadable(NightdeskError):
    """Says why a file cannot be read and what to do, as the rest of a sentence that names it."""


class TooLong(Unreadable):
    def __init__(self) -> None:
        super().__init__(f"it has over {MOST_PASSAGES:,} passages or rows. Split it into smaller files.")


@dataclass(frozen=True)
class Block:
    """A paragraph or a table's row."""

    text: str
    line: int = 0  # 0 in a file that has no lines
    page: int = 0
    sheet: str = ""
    headings: tuple[str, ...] = ()
    is_row: bool = False


def has_suffix(path: str, suffixes: tuple[str, ...] = SUFFIXES) -> bool:
    return path.lower().endswith(suffixes)
