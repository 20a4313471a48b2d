"""Any source as entries. Like the reader of markdown, `read_source` never raises: problems come back with them."""

import io
import unicodedata
import zipfile
from dataclasses import replace
from itertools import islice

from nightdesk.privacy.labels import Origin
from nightdesk.sources import formats
from nightdesk.sources.formats import Block, TooLong, Unreadable, has_suffix
from nightdesk.sources.html import read_docx, read_html
from nightdesk.sources.passages import LONGEST, cut, paragraphs, passages
from nightdesk.sources.pdf import LOCKED, read_pdf
from nightdesk.sources.places import is_from_outside
from nightdesk.sources.tables import read_csv, read_xlsx
from nightdesk.store.documents import parse
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.markup import split_marks, tidy
from nightdesk.store.mind import Mind
from nightdesk.store.records import PASSAGE, Document, Entry, Problem
from nightdesk.store.settings.documents import DocumentSettings

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also how Office saves a file with a password
_MOST_UNPACKED = 100 * 2**20
_MOST_CHARACTERS = formats.MOST_PASSAGES * LONGEST
_LIGATURES = {point: unicodedata.normalize("NFKC", chr(point)) for point in range(0xFB00, 0xFB07)}


def read_source(mind: Mind, path: str) -> Document:
    """`path` is in the workspace, or absolute. A missing file is an empty document."""
    file, settings = mind.root / path, mind.settings.documents
    try:
        check_size(file.stat().st_size, settings)
        return extract(path, file.read_bytes(), settings)
    except (FileNotFoundError, NotADirectoryError):
        return Document(path)
    except (OSError, Unreadable) as error:
        why = f"{error.strerror}. Make it a readable file." if isinstance(error, OSError) else error
        return Document(path, problems=(Problem(path, 0, f"skipped: {why}"),), private=True)


def check_size(size: int, settings: DocumentSettings) -> None:
    if size > settings.largest_mb * 2**20:
        raise Unreadable(f"it is over {settings.largest_mb} MB. Split it, or raise documents.largest_mb.")


def extract(path: str, content: bytes, settings: DocumentSettings) -> Document:
    """The entries of a file that is, or will be, at `path`. Raises Unreadable."""
    try:
        document = _markdown(path, decode(content)) if has_suffix(path, formats.MARKDOWN) else None
        document = document or _passages(path, *_blocks(path, content, settings))
    except Unreadable:
        raise
    except NotText:
        raise Unreadable("it is not text. Save it as UTF-8, or give it another extension.") from None
    except Exception as error:  # each library fails in many ways of its own
        kind = path.rpartition(".")[2].lower()
        raise Unreadable(f"it is damaged, or is not a {kind} file. Save or download it again.") from error
    if len(document.entries) > formats.MOST_PASSAGES:
        raise TooLong
    return replace(document, entries=tuple(map(_as_outside, document.entries))) if is_from_outside(path) else document


def _blocks(path: str, content: bytes, settings: DocumentSettings) -> tuple[list[Block], str]:
    if has_suffix(path, (".pdf",)):
        return read_pdf(content, settings.ocr_language)
    if has_suffix(path, formats.BINARY):
        _check_office_file(content)
        return read_docx(content) if has_suffix(path, (".docx",)) else read_xlsx(content), ""
    text = decode(content)
    if has_suffix(path, formats.HTML):
        return read_html(text), ""
    if len(text) > _MOST_CHARACTERS:
        raise TooLong
    return read_csv(text) if has_suffix(path, formats.TABLES) else list(paragraphs(text)), ""


def _check_office_file(content: bytes) -> None:
    if content.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise Unreadable(LOCKED)
        raise Unreadable("it is in the format of Office 2003. Open it, and save it as .docx or .xlsx.")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")) > _MOST_UNPACKED:
            raise TooLong


def _passages(path: str, blocks: list[Block], missing: str) -> Document:
    # Such a file has no sections for a mark to end with, so one marks all of it.
    private = any(split_marks(block.text)[1] for block in blocks)
    entries = []
    for number, block in enumerate(islice(passages(blocks), formats.MOST_PASSAGES + 1), 1):
        meta = {key: str(value) for key, value in (("page", block.page), ("sheet", block.sheet)) if value}
        line, headings = block.line or number, tuple(tidy(title)[:100] for title in block.headings)
        if text := tidy(block.text).translate(_LIGATURES):
            entries.append(Entry(path, line, line, text, PASSAGE, headings, meta, marked=private or None))
    if not entries and has_suffix(path, formats.BINARY):
        raise Unreadable(missing or "no text was found in it. If it is a scan, make a sharper one, as a PDF.")
    problems = (Problem(path, 0, missing),) if missing else ()
    return Document(path, entries=tuple(entries), problems=problems, private=private)


def _markdown(path: str, text: str) -> Document:
    if len(text) > _MOST_CHARACTERS:
        raise TooLong
    document = parse(path, text)
    entries = (
        replace(entry, text=piece)
        for entry in document.entries
        for piece in (cut(entry.text) if len(entry.text) > LONGEST else [entry.text])
    )
    return replace(document, entries=tuple(entries))


def _as_outside(entry: Entry) -> Entry:
    """Somebody else's file cannot speak as the owner, release itself with #public, or pose as another entry."""
    text = f"{entry.speaker}: {entry.text}" if entry.speaker else entry.text
    meta = {**(entry.meta if entry.kind == PASSAGE else {}), "origin": Origin.OUTSIDE.value}
    return replace(entry, text=text, meta=meta, speaker=None, marked=entry.marked or None)
