"""Redacts thousands of versions of one note without reading each in full.

Each run of lines that have nothing to do with the forget is put aside, and one placeholder stands for it. What is left
is short, is the same in most versions, and goes through the usual rules.
"""

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache

from nightdesk.forget.redact import Redaction, entries_to_erase, is_markdown, redact
from nightdesk.forget.staying import needs_mending
from nightdesk.forget.target import Target
from nightdesk.store.documents import parse
from nightdesk.store.markup import split_comments

_SMALL = 2000  # bytes
_FEW_VERSIONS = 2
# One letter for each line. b, p: a bullet or paragraph that is unconcerned. B: another bullet, or a heading.
# i: indented. x: anything else. A blank line is a space. A run holds only entries that are one line long.
_RUN = re.compile(rb"(?:b|(?<= )p(?= ))(?=[bB]| +[^i ]| *\Z)(?: *(?:b|(?<= )p(?= ))(?=[bB]| +[^i ]| *\Z))*+")
_OPENS_A_BLOCK = re.compile(r"[-*+] |#{1,6} ")
# From the private use area, so that no words are found in it.
_SIGN = "\ue000"


class _Kinds(dict[bytes, int]):
    """The letter of each line of one file, worked out on first sight."""

    def __init__(self, target: Target, path: str) -> None:
        self._target, self._path = target, path

    def __missing__(self, raw: bytes) -> int:
        line = raw.decode()
        if not line.strip() or line[0] in " \t":
            kind = "i" if line.strip() else " "
        else:
            kind = self._unconcerned(line) or ("B" if _OPENS_A_BLOCK.match(line) else "x")
        return self.setdefault(raw, ord(kind))

    def _unconcerned(self, line: str) -> str | None:
        target, document = self._target, parse(self._path, line)
        if len(document.entries) != 1 or document.private or entries_to_erase(target, document):
            return None
        (entry,) = document.entries
        # These depend on the lines around them, or may be part of a table or a longer comment.
        in_context = "chat" in entry.meta or (target.is_answer(entry) and not entry.sources)
        if in_context or needs_mending(target, entry) or re.search(r"\||<!--|-->", split_comments(line)[0]):
            return None
        return {"bullet": "b" if line[1:2] == " " else None, "paragraph": "p"}.get(entry.kind)


class Abridger:
    """Gives what `redact` gives, but for line numbers. Make a new one when the target has grown."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._versions = Counter[str]()
        self._kinds: dict[str, _Kinds] = {}
        self._judged = lru_cache(maxsize=256)(self._judge)

    def redact(self, path: str, content: bytes) -> Redaction | None:
        self._versions[path] += 1
        # In a skill one mark is for the whole file, so no line is unconcerned.
        is_worth_it = self._versions[path] > _FEW_VERSIONS and len(content) > _SMALL and not path.startswith("skills/")
        line_end = _line_end(content) if is_worth_it and is_markdown(path) else None
        if line_end is None:
            return redact(self._target, path, content)
        lines = content.split(line_end)
        letters = bytes(map(self._kinds.setdefault(path, _Kinds(self._target, path)).__getitem__, lines))
        runs = [run.span() for run in _RUN.finditer(letters)]
        while True:
            redaction, involved = self._judged(path, _abridged(lines, runs), len(runs))
            if not involved:
                break
            runs = [run for number, run in enumerate(runs) if number not in involved]
        if redaction is None or redaction.content is None:
            return redaction
        put_aside = {_placeholder(number): line_end.join(lines[slice(*run)]) for number, run in enumerate(runs)}
        whole = line_end.join(put_aside.get(line, line) for line in redaction.content.split(b"\n"))
        return replace(redaction, content=whole)

    def _judge(self, path: str, abridged: bytes, count: int) -> tuple[Redaction | None, set[int]]:
        """Also gives the runs that must be read after all: under a heading that goes, say, or in a code block."""
        redaction = redact(self._target, path, abridged)
        untouched = _whole_entries(path, abridged)
        if redaction:
            untouched &= _whole_entries(path, redaction.content or b"")
        return redaction, {number for number in range(count) if _placeholder(number) not in untouched}


def _whole_entries(path: str, content: bytes) -> set[bytes]:
    """The lines that are an entry each."""
    lines = content.split(b"\n")
    return {lines[entry.line - 1] for entry in parse(path, content.decode()).entries if entry.line == entry.end}


def _line_end(content: bytes) -> bytes | None:
    """None unless it is plain UTF-8, with one kind of line end."""
    if not content.isascii():
        try:
            if _SIGN in (text := content.decode()) or text[0] == "\ufeff":
                return None
        except UnicodeDecodeError:
            return None
    if b"\0" in content:
        return None
    if b"\r" not in content:
        return b"\n"
    return b"\r\n" if content.count(b"\r") == content.count(b"\r\n") == content.count(b"\n") else None


def _placeholder(number: int) -> bytes:
    return f"- {_SIGN}{''.join(chr(ord(_SIGN) + int(digit)) for digit in str(number))}".encode()


def _abridged(lines: list[bytes], runs: list[tuple[int, int]]) -> bytes:
    kept, at = [], 0
    for number, (start, stop) in enumerate(runs):
        kept += [*lines[at:start], _placeholder(number)]
        at = stop
    return b"\n".join(kept + lines[at:])
