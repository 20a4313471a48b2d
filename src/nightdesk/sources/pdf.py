"""The text of a PDF, page by page. Tesseract reads the pages that are only pictures."""

import os
import shutil
import subprocess
import threading
from typing import Any

from nightdesk.notices import progress
from nightdesk.sources.formats import Block, Unreadable
from nightdesk.sources.passages import paragraphs

MOST_PAGES, MOST_SCANNED_PAGES = 2000, 50
LOCKED = "it is locked with a password. Save a copy without one."
_STAMP_CHARACTERS = 40  # a scanner may add its name or a page number as text
_SCALE, _LONGEST_SIDE = 200 / 72, 3500
_SECONDS_A_PAGE = 120
_PDFIUM = threading.Lock()  # it is not thread-safe


def read_pdf(content: bytes, language: str) -> tuple[list[Block], str]:
    """The paragraphs, and why some pages are missing, if any are."""
    import pypdfium2

    with _PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(content)
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                raise Unreadable(LOCKED) from None
            raise
        try:
            texts, missing = _pages(pdf, language)
        finally:
            pdf.close()
    return [block for page, text in enumerate(texts, 1) for block in paragraphs(text, page)], missing


def _pages(pdf: Any, language: str) -> tuple[list[str], str]:
    if len(pdf) > MOST_PAGES:
        raise Unreadable(f"it has over {MOST_PAGES:,} pages. Split it into smaller files.")
    # PDFium puts U+0002 where a hyphen broke a word.
    texts = [page.get_textpage().get_text_bounded().replace("\x02", "").replace("\r\n", "\n") for page in pdf]
    scans = [at for at, text in enumerate(texts) if len(text.strip()) < _STAMP_CHARACTERS and _is_drawn(pdf[at])]
    with progress("Reading scanned pages", min(len(scans), MOST_SCANNED_PAGES)) as advance:
        for done, at in enumerate(scans):
            try:
                if done == MOST_SCANNED_PAGES:
                    raise Unreadable(f"only {done} in a file are. Split it into smaller files.")
                texts[at] = max(texts[at], _recognised(pdf[at], language), key=len)
            except Unreadable as why:
                return texts, f"its scanned pages from page {at + 1} on were not read, as {why}"
            advance(1)
    return texts, ""


def _is_drawn(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    return any(True for _ in page.get_objects(filter=[FPDF_PAGEOBJ_IMAGE]))


def _recognised(page: Any, language: str) -> str:
    if not shutil.which("tesseract"):
        raise Unreadable(
            "Tesseract is missing. Install it (apt install tesseract-ocr, or brew install tesseract) "
            "and run `nightdesk index`."
        )
    bitmap = page.render(scale=min(_SCALE, _LONGEST_SIDE / max(page.get_size())), grayscale=True)
    picture = b"P5 %d %d 255\n" % (bitmap.width, bitmap.height) + bitmap.to_numpy().tobytes()
    try:
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", "--psm", "6", "-l", language],
            input=picture,
            capture_output=True,
            timeout=_SECONDS_A_PAGE,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
            check=True,
        )
    except (subprocess.SubprocessError, OSError):
        raise Unreadable(
            f"Tesseract failed. Check that `tesseract --list-langs` has {language}, and run `nightdesk index`."
        ) from None
    return str(done.stdout, errors="replace")
