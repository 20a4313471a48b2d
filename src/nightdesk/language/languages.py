"""A language's words, read from its file in data/."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_DATA = Path(__file__).with_name("data")


@dataclass(frozen=True, eq=False)
class Language:
    code: str  # ISO 639-1
    stemmer: str  # the name of its Snowball algorithm
    stop_words: frozenset[str]
    negations: frozenset[str]
    negating_endings: tuple[str, ...]
    weekdays: tuple[str, ...]  # from Monday
    months: tuple[str, ...]
    lists: Mapping[str, tuple[str, ...]]
    forms: Mapping[str, str]  # an irregular form or other spelling, to the usual word
    synonyms: Mapping[str, str]  # a word, to the one that stands for its group
    opposites: Mapping[str, str]
    times: Mapping[str, str]  # a word or phrase that tells a time, to the English for it
    errands: Mapping[str, str]  # the start of a word that asks for an errand, to its name
    passwords: tuple[str, ...]  # words for one, also as parts of longer words
    yes_and_no: tuple[str, ...]

    def words(self, *lists: str) -> frozenset[str]:
        """The words and phrases in these lists. A list that only English has is empty in the others."""
        return _union(self, lists)


@cache
def _union(language: Language, lists: tuple[str, ...]) -> frozenset[str]:
    if unknown := set(lists) - ENGLISH.lists.keys():
        raise KeyError(f"data/en.toml has no list named {unknown.pop()}")
    return frozenset(word for name in lists for word in language.lists.get(name, ()))


def codes() -> list[str]:
    """The languages that have a data file."""
    return sorted(file.stem for file in _DATA.glob("*.toml"))


@cache
def load(code: str) -> Language:
    """A language without a file has no words, and only its stemmer, if Snowball has one."""
    path = _DATA / f"{code}.toml"
    data = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return Language(
        code=code,
        stemmer=data.get("stemmer", code),
        stop_words=frozenset(_split(data.get("stop_words", ""))),
        negations=frozenset(_split(data.get("negations", ""))),
        negating_endings=_split(data.get("negating_endings", "")),
        weekdays=_split(data.get("weekdays", "")),
        months=_split(data.get("months", "")),
        lists={name: _split(words) for name, words in data.get("lists", {}).items()},
        forms=_inverted(data.get("forms", {})),
        synonyms=_inverted(data.get("synonyms", {})),
        opposites=data.get("opposites", {}),
        times=_inverted(data.get("times", {})),
        errands=_inverted(data.get("errands", {})),
        passwords=_split(data.get("passwords", "")),
        yes_and_no=_split(data.get("yes_and_no", "Yes No")),
    )


def _split(words: str) -> tuple[str, ...]:
    return tuple(word.replace("_", " ") for word in words.split())


def _inverted(groups: Mapping[str, str]) -> dict[str, str]:
    return {word: first for first, words in groups.items() for word in _split(words)}


ENGLISH = load("en")
