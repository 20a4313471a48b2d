"""Cuts text: into sentences, to a length, or down to the writer's own words."""

import re

_READ_CHARACTERS = 1200
_NOT_THE_OWNERS_VOICE = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|https?://\S+|^>[^\n]*\n|(?<=[Tt]ranslate )[\"'“][^\n]*[\"'”]", re.S | re.M
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)\s+|\n")


def plain(text: str) -> str:
    """On one line, with single spaces and straight apostrophes."""
    return " ".join(text.replace("’", "'").split())


def lower_case(text: str) -> str:
    """Lower case of the same length, so that positions carry over."""
    return "".join(letter.lower()[0] for letter in text)


def counted(number: int, one: str, many: str = "") -> str:
    """Such as "1 file" or "3 files"."""
    return f"{number} {one if number == 1 else many or one + 's'}"


def sentences(text: str) -> list[str]:
    """A full stop after a short capitalised word, as in "Dr. Rao", ends none."""
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def clip(text: str, limit: int) -> str:
    """One line of at most about `limit` characters, cut between words."""
    line = " ".join(text[: limit * 4].split())
    if len(line) <= limit and len(text) <= limit * 4:
        return line
    cut = line[:limit]
    return (cut.rpartition(" ")[0] or cut) + "…"


def own_words(text: str) -> str:
    """The message without pasted code, links and quotations; of a long one, its two ends."""
    text = _NOT_THE_OWNERS_VOICE.sub(" ", text.replace("\u2019", "'"))
    if len(text) > _READ_CHARACTERS:
        text = f"{text[: _READ_CHARACTERS // 2]} {text[-_READ_CHARACTERS // 2 :]}"
    return " ".join(text.split())
