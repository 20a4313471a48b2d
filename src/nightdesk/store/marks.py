"""The ways in which people mark a note as private in Obsidian, Logseq and plain markdown, besides the tag #private."""

import re

_WORD = r"(?:private|confidential)"
_YES = r"(?:true|yes|on|1)"
_LISTED = rf"(?:[^\n]{{0,200}}[ ,\[#/])?{_WORD}(?:[,\]/ ][^\n]*)?"
LABEL_KEYS = (
    *("tag", "tags", "label", "labels", "keywords", "category", "categories"),
    *("status", "visibility", "privacy", "access", "sensitivity", "classification"),
)
_TAG = r"(?:#?\[\[[^\]\n]{1,80}\]\]|#[\w/-]+)"
_DRESS = r"[ \t\xa0>*_%()\[\]!=.-]{0,12}"
_LINE = re.compile(
    rf"{_DRESS}(?:"
    rf"{_WORD}\**::?\**[ \t]*{_YES}"  # private:: true
    rf"|(?:{'|'.join(LABEL_KEYS)})\**::?\**[ \t]*{_LISTED}"  # tags:: journal, private
    rf"|(?-i:Private|PRIVATE|Confidential|CONFIDENTIAL)(?: (?:and|&) {_WORD})?"  # a stamp; in lower case it is code
    rf"|(?:<!--|%%|\[!?)[ \t]*#?{_WORD}[ \t]*(?:-->|%%|\])"  # a comment, or a callout
    rf"){_DRESS}",
    re.I,
)
_TAGS_ONLY = re.compile(rf"{_DRESS}(?:\w[\w ]{{0,20}}\**::?\**[ \t]*)?(?:{_TAG}[ \t\xa0,;]*)+{_DRESS}")
_PRIVATE_TAG = re.compile(rf"(?:#(?:[\w-]+/)*|\[\[){_WORD}(?![\w -]*\w\]\]|[\w-])", re.I)
_INLINE = re.compile(
    rf"\[\[{_WORD}\]\]|(?<![\\/&#`\w])#(?:[\w-]+/)+private(?![\w-])|\[!{_WORD}\]|[\[(]{_WORD}:: ?{_YES}[\])]"
    rf"|(?<!\\)<!--[ \t]*{_WORD}[ \t]*-->|%%[ \t]*{_WORD}[ \t]*%%",
    re.I,
)
_LONGEST_LINE = 400


def may_hold_a_mark(text: str) -> bool:
    """A quick look that spares most text the patterns."""
    lower = text.lower()
    return "private" in lower or "confidential" in lower


def is_mark_line(line: str) -> bool:
    """Whether the line is a label and nothing else, so that it speaks of the text around it."""
    line = line.strip()
    if len(line) > _LONGEST_LINE or not may_hold_a_mark(line):
        return False
    return bool(_LINE.fullmatch(line) or (_TAGS_ONLY.fullmatch(line) and _PRIVATE_TAG.search(line)))


def holds_a_mark(text: str) -> bool:
    return may_hold_a_mark(text) and bool(_INLINE.search(text) or any(map(is_mark_line, text.split("\n"))))
