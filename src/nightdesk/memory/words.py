"""Small judgements about wording that several parts share."""

import re

FILLER = frozenset(
    "a about am an and are as at be been but by can could did do does for from had has have he her hers him his how i "
    "if in into is it its just me mine my now of on or our owner please s she should so than that the their them then "
    "there they this to us user was we were what when where which who why will with would you your m ve d ll re t".split()
)
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|neither|nor|without)\b|n['’]t\b", re.I)


def without_ending(word: str) -> str:
    """Enough of a word for its plural and its tenses to match it."""
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|s|e)$", "", word)


def content_words(text: str) -> set[str]:
    """Roughly stemmed, without the words that every sentence has."""
    return {without_ending(word) for word in re.findall(r"[^\W_]+", text.casefold()) if word not in FILLER}


def sentences(text: str) -> list[str]:
    """A full stop after a short capitalised word, as in "Dr. Rao", ends none."""
    parts = re.split(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)\s+|\n", text)
    return [part.strip() for part in parts if part.strip()]


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def clip(text: str, limit: int) -> str:
    """One line of at most about `limit` characters, cut between words."""
    line = " ".join(text[: limit * 4].split())
    if len(line) <= limit and len(text) <= limit * 4:
        return line
    cut = line[:limit]
    return (cut.rpartition(" ")[0] or cut) + "…"
