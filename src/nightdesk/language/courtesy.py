"""Small talk, and the polite words with which a request opens."""

from nightdesk.language.languages import ENGLISH, Language
from nightdesk.language.words import bare_words

_LONGEST_SMALL_TALK = 80

# Parts of regular expressions, for the patterns that recognise English requests.
OPENER = "|".join(ENGLISH.lists["polite_openers"])
CAN_YOU = "|".join(ENGLISH.lists["polite_questions"])
POLITE = rf"(?:(?:{OPENER})\W+)*(?P<asking>(?:{CAN_YOU}) (?:please )?)?"


def pleasantries(language: Language = ENGLISH) -> frozenset[str]:
    """The words that a message may consist of and still be about nothing."""
    return language.stop_words | language.words("light_in_searches", "pleasantries")


def asks(sentence: str) -> bool:
    """It is a question, or opens as a question or an order does."""
    words = (word.strip(",.!:") for word in sentence.lower().split())
    opening = next((word for word in words if word not in ENGLISH.words("polite_openers")), "")
    return opening in ENGLISH.words("asking_openers") or sentence.endswith("?")


def is_small_talk(text: str, language: Language = ENGLISH) -> bool:
    """True of "How are you today?", but not of "Who am I?" or "what did we do today?", whose words are as empty."""
    if len(text) > _LONGEST_SMALL_TALK:
        return False
    said = bare_words(text)
    if language.words("question_words").intersection(said[:1]) and language.words("first_person").intersection(said):
        return False
    return set(said) - language.words("in_greetings") <= pleasantries(language)
