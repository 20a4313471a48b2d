"""Finds the note or document that the owner's loose words name."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from nightdesk.embedding import LoadEncoder
from nightdesk.language.words import content_words
from nightdesk.memory.matching import best_matches, best_matches_lazily
from nightdesk.recall.search import Recall

_ASKING = content_words(
    "show open read see view get give find bring pull look display print tell say whole full entire all up out "
    "again want need like let file document doc note copy text called named"
)
# These say what sort of thing a file is. Beside a word that says which one, they are not enough.
_SORTS = content_words("recipe list letter manual report draft plan sheet spreadsheet pdf docx xlsx csv html txt md")
_FOUND_BY_CONTENT = 0.5


def _main_words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text) if content_words(word) - _ASKING]


def _name(path: str, title: str) -> str:
    file = PurePosixPath(path)
    return f"{re.sub(r'(?<=[a-z])(?=[A-Z])', ' ', file.stem)} {title}"


def files_named(recall: Recall, load_encoder: LoadEncoder, request: str) -> list[str]:
    """Their paths: none, one, or several that fit equally well."""
    titles = recall.notes()
    wanted = request.strip().casefold()
    if exact := [p for p in titles if wanted in (PurePosixPath(p).name.casefold(), PurePosixPath(p).stem.casefold())]:
        return exact
    words = _main_words(request)
    telling = [word for word in words if content_words(word) - _SORTS] or words
    names = {path: _name(path, title) for path, title in titles.items()}
    fitting = _best(load_encoder, telling, names)
    if found := [path for path in fitting if not _means_another(recall, load_encoder, words, path, names[path])]:
        return _best(load_encoder, words, {path: path for path in found}) or found
    # "The lease" may be a file that only says so inside.
    hits = recall.search(" ".join(telling), 20) if telling else []
    likely = dict.fromkeys(h.entry.path for h in hits if h.relevance >= _FOUND_BY_CONTENT and h.entry.path in titles)
    return [path for path in likely if content_words(" ".join(telling)) <= content_words(_text(recall, path))]


def _text(recall: Recall, path: str) -> str:
    return " ".join([path, *(entry.text for entry in recall.entries_of(path))])


def _best(load_encoder: LoadEncoder, words: list[str], names: Mapping[str, str]) -> list[str]:
    paths, few = list(names), len(names) <= 200  # comparing meanings embeds every name
    return [
        paths[at]
        for at in best_matches_lazily(" ".join(words), list(names.values()), load_encoder if few else lambda: None)
    ]


def _means_another(recall: Recall, load_encoder: LoadEncoder, words: list[str], path: str, name: str) -> bool:
    """A request for car insurance is not for home-insurance.pdf: each has a word of its own, and the file never speaks of a car."""
    own, asked = content_words(name), content_words(" ".join(words))
    shared = next((at for at, word in enumerate(words) if content_words(word) & own), 0)
    if not shared or not own - asked - _SORTS:
        return False
    if best_matches(words[shared - 1], [_text(recall, path)]):
        return False
    # "Washing machine" may stand for "washer", but one number never stands for another.
    theirs = " ".join(word for word in _main_words(name) if not content_words(word) & asked)
    return words[shared - 1].isdigit() or not best_matches_lazily(" ".join(words[:shared][-2:]), [theirs], load_encoder)
