"""Rows of CSV files, spreadsheets and tables, each with its column names."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from itertools import islice, zip_longest

from nightdesk.sources.formats import MOST_PASSAGES, Block, TooLong, Unreadable

Row = tuple[int, Sequence[object]]  # its number and its cells
_DELIMITERS = ",;\t|"
_SAMPLED_ROWS = 30
_MOST_CELLS = 20_000_000
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')


def _written(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return " ".join(str(cell).split())


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _header_among(rows: Sequence[Sequence[str]]) -> int | None:
    """Titles and notes above the column names fill fewer cells than the rows below them do."""
    if (width := max(map(_filled, rows[:_SAMPLED_ROWS]), default=0)) < 2:
        return None
    at = next(at for at, cells in enumerate(rows) if _filled(cells) > width / 2)
    # A row of merged cells may group the columns.
    below = rows[at + 1] if at + 2 < len(rows) else ()
    if rows[at][0] and _filled(below) > _filled(rows[at]) and not any(map(str.isdigit, "".join(below))):
        at += 1
    # Years can name columns. Other numbers show that the row is data.
    numbers = [cell for cell in rows[at] if cell and not any(map(str.isalpha, cell))]
    are_years = all(len(cell) in (4, 7) and cell.startswith(("19", "20")) for cell in numbers)
    return at if are_years and at + 1 < len(rows) else None


def table(rows: Sequence[Row], sheet: str = "", headings: tuple[str, ...] = ()) -> Iterator[Block]:
    kept = [(number, cells) for number, row in rows if any(cells := [_written(cell) for cell in row])]
    header = _header_among([cells for _, cells in kept])
    names: list[str] = []
    for at, (number, cells) in enumerate(kept):
        if at == header:
            names = cells
        elif cells != names:
            pairs = (f"{name}: {cell}" if name else cell for name, cell in zip_longest(names, cells) if cell)
            yield Block("; ".join(pairs), number, 0, sheet, headings, is_row=True)


def _delimiter(text: str) -> str:
    """The one that cuts the most rows into the same number of cells. csv.Sniffer is misled by a title row."""

    def evenness(delimiter: str) -> tuple[int, int]:
        rows = islice(csv.reader(io.StringIO(text[:60_000]), delimiter=delimiter), _SAMPLED_ROWS)
        widths = [len(row) for row in rows if len(row) > 1]
        return max(((widths.count(width), width) for width in widths), default=(0, 0))

    return max(_DELIMITERS, key=evenness)


def read_csv(text: str) -> list[Block]:
    first, _, rest = text.partition("\n")
    if len(first) == len("sep=;") and first.lower().startswith("sep="):  # as Excel declares it
        delimiter, text = first[-1], f"\n{rest}"
    else:
        delimiter = _delimiter(text)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows: list[Row] = []
    line = 1
    for cells in reader:
        rows += [(line, cells)] if any(cells) else []
        line = reader.line_num + 1
        if len(rows) > MOST_PASSAGES + 1:
            raise TooLong
    return list(table(rows))


def _check_extent(content: bytes) -> None:
    """Calamine holds every cell up to the last one in memory, empty or not."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            with archive.open(name) as sheet:
                last = _LAST_CELL.search(sheet.read(4096))
            columns = sum((letter - 64) * 26**place for place, letter in enumerate(last[1][::-1])) if last else 0
            if last and columns * int(last[2]) > _MOST_CELLS:
                cell = (last[1] + last[2]).decode()
                raise Unreadable(f"a sheet reaches to cell {cell}. Delete its empty rows and columns, or split it.")


def read_xlsx(content: bytes) -> list[Block]:
    from python_calamine import CalamineWorkbook

    _check_extent(content)
    workbook, blocks = CalamineWorkbook.from_filelike(io.BytesIO(content)), list[Block]()
    for name in workbook.sheet_names:
        cells = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
        rows = [(number, row) for number, row in enumerate(cells, 1) if any(cell != "" for cell in row)]
        if len(blocks) + len(rows) > MOST_PASSAGES + 1:
            raise TooLong
        blocks += table(rows, name, (name,))
    return blocks
