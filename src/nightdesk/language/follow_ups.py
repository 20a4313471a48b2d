"""Tells whether a message depends on what was said before it."""

from nightdesk.language.languages import ENGLISH, Language
from nightdesk.language.words import bare_words, has_any

_LONGEST = 200


def is_follow_up(text: str, language: Language = ENGLISH) -> bool:
    """A short message that makes no sense without the one before, such as "and on Friday?" or "where is she?"."""
    if len(text) >= _LONGEST:
        return False
    words = bare_words(text)
    if " ".join(words) in language.words("whole_follow_ups"):
        return True
    if {" ".join(words[:1]), " ".join(words[:2])} & language.words("follow_up_openers"):
        return True
    return points_back(text, language)


def points_back(text: str, language: Language = ENGLISH) -> bool:
    """It has a word, such as "it" or "she", for something said before."""
    # Clause by clause: "that" points back in "I like that. The rest is dull", though not in "that the".
    clauses = text.translate(str.maketrans(",;:.!?", "\n" * 6)).splitlines()
    return any(_points_back(bare_words(clause), language) for clause in clauses)


def _points_back(words: list[str], language: Language) -> bool:
    pointing, exceptions = language.words("pointing_back"), language.words("not_pointing_back")
    for at, word in enumerate(words):
        with_last, with_next = " ".join(words[max(at - 1, 0) : at + 1]), " ".join(words[at : at + 2])
        if {word, with_next} & pointing and not {with_last, with_next} & exceptions:
            return True
    return False


def is_about_the_talk(text: str, language: Language = ENGLISH) -> bool:
    """It refers to the conversation itself, as in "sum up our chat" or "what did I just say?"."""
    return has_any(text, "about_the_talk", language)
