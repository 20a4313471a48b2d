"""The names of weekdays, months and numbers."""

from nightdesk.language.languages import ENGLISH, Language

WEEKDAYS = ENGLISH.weekdays
MONTHS = ENGLISH.months
NUMBERS = ENGLISH.lists["numbers"]  # from zero
TENS = ENGLISH.lists["tens"]  # from twenty
ORDINALS = ENGLISH.lists["ordinals"]  # from first
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # the month in which each begins
# Parts of regular expressions.
WEEKDAY = "|".join(WEEKDAYS)
MONTH = "|".join(MONTHS)


def is_calendar_word(word: str, language: Language = ENGLISH) -> bool:
    """A weekday or a month, or its plural."""
    word = word.lower()
    return not {word, word.removesuffix("s")}.isdisjoint(language.weekdays + language.months)
