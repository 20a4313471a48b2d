"""Reads runs of writing with Tesseract, each distinct run only once."""

import hashlib
import io
import os
import shutil
import subprocess
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from nightdesk.body.eyes.shapes import Grey, Mask, Shapes, find_shapes
from nightdesk.body.geometry import Box
from nightdesk.errors import NightdeskError

MARGIN = 2
BORDER = 16
LINE_HEIGHT = 44
LEGIBLE, SURE = 35, 60  # Tesseract's confidence, 0 to 100
REMEMBERED = 5000
MOST_RUNS = 300
TIMEOUT = 180
_ONE_LINE = ["--psm", "7", "-c", "tessedit_do_invert=0"]
_WHOLE_PAGE = ["--psm", "3"]


@dataclass(frozen=True)
class Word:
    text: str
    box: Box


@dataclass(frozen=True)
class ScreenPhrase:
    words: tuple[Word, ...]
    box: Box
    confidence: float

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def is_doubtful(self) -> bool:
        """Probably an icon that looks like a few letters."""
        return self.confidence < 80 and sum(map(str.isalnum, self.text)) <= 3


@dataclass(frozen=True)
class _Span:
    """A word, placed by its share of the run's width, so that it holds wherever the run moves."""

    text: str
    start: float
    end: float
    confidence: float


class TextReader:
    def __init__(self, language: str) -> None:
        if not shutil.which("tesseract"):
            raise NightdeskError(
                "Reading text in pictures needs the Tesseract program. Install it "
                "(apt install tesseract-ocr, or brew install tesseract) and try again."
            )
        self._language = language
        self._known: dict[bytes, list[_Span]] = {}

    def read(self, grey: Grey, shapes: Shapes) -> tuple[list[ScreenPhrase], list[Box]]:
        """The runs that are text, and those that are not."""
        whole = Box(0, 0, grey.shape[1], grey.shape[0])
        areas = [run.grown(MARGIN).within(whole) for run in shapes.runs]
        crops = [_cut(grey, shapes.rules, area) for area in areas]
        keys = [hashlib.sha1(repr(crop.shape).encode() + crop.tobytes()).digest() for crop in crops]
        if len(self._known) > REMEMBERED:
            self._known = {key: self._known[key] for key in keys if key in self._known}
        new = {key: crop for key, crop in zip(keys, crops, strict=True) if key not in self._known}
        if new:
            self._known.update(zip(new, self._recognise(list(new.values())), strict=True))
        phrases, others = [], []
        for run, area, key in zip(shapes.runs, areas, keys, strict=True):
            if phrase := _place(self._known[key], run, area):
                phrases.append(phrase)
            else:
                others.append(run)
        return phrases, others

    def read_picture(self, picture: Image.Image) -> str:
        """It may be a photograph of paper or a screenshot, so both ways are tried and the fuller reading wins."""
        grey = picture.convert("L")
        grey.save(page := io.BytesIO(), "TIFF")
        rows = [row.split("\t") for row in self._tesseract(page.getvalue(), _WHOLE_PAGE).splitlines()[1:]]
        as_paper = [cells[11] for cells in rows if len(cells) == 12 and cells[11].strip() and float(cells[10]) >= SURE]
        pixels = np.asarray(grey)
        shapes = find_shapes(pixels)
        widest = set(sorted(shapes.runs, key=lambda run: -run.width)[:MOST_RUNS])
        phrases = self.read(pixels, replace(shapes, runs=[run for run in shapes.runs if run in widest]))[0]
        as_screen = [phrase.text for phrase in phrases if phrase.confidence >= SURE and len(phrase.text) > 2]
        return max(" ".join(as_paper), " ".join(as_screen), key=len)

    def _recognise(self, crops: list[Grey]) -> list[list[_Span]]:
        """One process for all: each run is a page of a TIFF, read as a single line."""
        pages = [_as_print(crop) for crop in crops]
        book = io.BytesIO()
        pages[0].save(book, "TIFF", save_all=True, append_images=pages[1:], dpi=(300, 300))
        spans: list[list[_Span]] = [[] for _ in pages]
        for row in self._tesseract(book.getvalue(), _ONE_LINE).splitlines()[1:]:
            cells = row.split("\t")
            if len(cells) == 12 and (text := cells[11].strip()):
                page = int(cells[1]) - 1
                start, width = int(cells[6]) - BORDER, pages[page].width - 2 * BORDER
                end = start + int(cells[8])
                spans[page].append(_Span(text, start / width, end / width, float(cells[10])))
        return spans

    def _tesseract(self, tiff: bytes, mode: list[str]) -> str:
        options = ["-l", self._language, *mode, "tsv"]
        try:
            done = subprocess.run(
                ["tesseract", "stdin", "stdout", *options],
                input=tiff,
                capture_output=True,
                timeout=TIMEOUT,
                env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # Its threads slow small pages down.
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise NightdeskError(f"Tesseract did not finish in {TIMEOUT} seconds.") from None
        if done.returncode:
            complaint = " ".join(done.stderr.decode(errors="replace").split())[:200]
            raise NightdeskError(
                f"Tesseract failed: {complaint}. Check that `tesseract --list-langs` shows "
                f"{self._language}, which desktop.ocr_language in nightdesk.yaml asks for."
            )
        return done.stdout.decode(errors="replace")


def _cut(grey: Grey, rules: Mask, area: Box) -> Grey:
    """Without the lines that cross it, which Tesseract would take for letters."""
    window = slice(area.top, area.bottom), slice(area.left, area.right)
    crop, ruled = grey[window].copy(), rules[window]
    if ruled.any():
        crop[ruled] = np.median(crop)
    return crop


def _as_print(crop: Grey) -> Image.Image:
    """Black on white, at the size that Tesseract reads best, and without the steps of enlarged pixels."""
    rim = np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]])
    ink = np.abs(crop.astype(np.float32) - float(np.median(rim)))
    page = Image.fromarray((255 - ink * (255 / max(float(ink.max()), 1))).astype(np.uint8))
    width = max(1, round(page.width * LINE_HEIGHT / page.height))
    page = page.resize((min(width, 12000), LINE_HEIGHT), Image.Resampling.BICUBIC)
    return ImageOps.expand(page, BORDER, fill=255).filter(ImageFilter.GaussianBlur(0.9))


def _place(spans: list[_Span], run: Box, area: Box) -> ScreenPhrase | None:
    if not any(span.confidence >= LEGIBLE and _has_letters(span.text) for span in spans):
        return None
    while not spans[-1].text.strip("|"):  # a caret
        spans = spans[:-1]
    words = []
    for span in spans:
        left, right = (area.left + round(share * area.width) for share in (span.start, span.end))
        words.append(Word(span.text, Box(left, run.top, right, run.bottom).within(run)))
    return ScreenPhrase(tuple(words), run, min(span.confidence for span in spans))


def _has_letters(text: str) -> bool:
    return text in {"+", "-", "=", "*", "/", "%"} or any(letter.isalnum() for letter in text)
