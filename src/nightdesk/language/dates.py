"""The names of weekdays and months."""

from nightdesk.language.languages import ENGLISH, Language

# Parts of regular expressions.
WEEKDAY = "|".join(ENGLISH.weekdays)
MONTH = "|".join(ENGLISH.months)


def is_calendar_word(word: str, language: Language = ENGLISH) -> bool:
    """A weekday or a month, or its plural."""
    word = word.lower()
    return not {word, word.removesuffix("s")}.isdisjoint(language.weekdays + language.months)
