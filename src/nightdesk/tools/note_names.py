"""Finds the note or document that the owner's loose words name."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from nightdesk.memory.matching import best_matches
from nightdesk.memory.words import content_words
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


def files_named(recall: Recall, request: str) -> list[str]:
    """Their paths: none, one, or several that fit equally well."""
    titles = recall.notes()
    wanted = request.strip().casefold()
    if exact := [p for p in titles if wanted in (PurePosixPath(p).name.casefold(), PurePosixPath(p).stem.casefold())]:
        return exact
    words = _main_words(request)
    telling = [word for word in words if content_words(word) - _SORTS] or words
    names = {path: _name(path, title) for path, title in titles.items()}
    if found := [path for path in _best(telling, names) if not _means_another(recall, words, path, names[path])]:
        return _best(words, {path: path for path in found}) or found
    # "The lease" may be a file that only says so inside.
    hits = recall.search(" ".join(telling), 20) if telling else []
    stems = content_words(" ".join(telling))
    inside = (hit for hit in hits if hit.relevance >= _FOUND_BY_CONTENT and stems <= content_words(hit.entry.text))
    return list(dict.fromkeys(hit.entry.path for hit in inside if hit.entry.path in titles))


def _best(words: list[str], names: Mapping[str, str]) -> list[str]:
    paths, few = list(names), len(names) <= 200  # comparing meanings embeds every name
    return [paths[at] for at in best_matches(" ".join(words), list(names.values()), by_meaning=few)]


def _means_another(recall: Recall, words: list[str], path: str, name: str) -> bool:
    """ "Car insurance" is not home-insurance.pdf: each has a word of its own, and the file never speaks of a car."""
    own, asked = content_words(name), content_words(" ".join(words))
    shared = next((at for at, word in enumerate(words) if content_words(word) & own), 0)
    if not shared or not own - asked - _SORTS:
        return False
    text = " ".join([path, *(entry.text for entry in recall.entries_of(path))])
    return not best_matches(words[shared - 1], [text], by_meaning=False)
