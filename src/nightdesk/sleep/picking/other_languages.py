"""Picks lasting statements from a message in another language: whole sentences, since the rules that cut are English."""

import re

from nightdesk.language.languages import Language
from nightdesk.language.times import english_time
from nightdesk.language.words import bare_words
from nightdesk.sleep.head.prediction import Head

_FEWEST_BYTES, _MOST_CHARACTERS = 12, 300
_QUOTED = re.compile(r"[„«「].*?[“»」]")
_SENTENCE = re.compile(r"[^。！？]+[。！？]?")
_ENDS_IN_AN_ORDINAL = re.compile(r"\b\d{1,2}\.$")
# A fact with one of these would be wrong when it is read on another day.
_RELATIVE = re.compile(r"\b(?:today|tomorrow|yesterday|next|in \d)")


def whole_sentences(own: list[str]) -> list[str]:
    """`own` as the English rules cut them, which also end a sentence inside "am 3. Mai", and at no Chinese stop."""
    found: list[str] = []
    for part in own:
        if found and _ENDS_IN_AN_ORDINAL.search(found[-1]):
            found[-1] += f" {part}"
        else:
            found += [sentence.strip() for sentence in _SENTENCE.findall(part)]
    # What follows "translate this:" is somebody else's, whatever the words for that are.
    return found[: next((at for at, sentence in enumerate(found) if re.search(r":(?: |$)|：", sentence)), None)]


def lasting(sentence: str, language: Language, head: Head) -> float:
    """From 0 to 1."""
    if (
        len(sentence.encode(errors="replace")) < _FEWEST_BYTES
        or len(sentence) > _MOST_CHARACTERS
        or re.search("[?？؟]", sentence)
        or _QUOTED.search(sentence)
        or _RELATIVE.search(english_time(sentence, language).words)
        or language.words("third_person").difference(language.words("about_oneself")) & set(bare_words(sentence)[:1])
    ):
        return 0.0
    return head.predict(sentence.rstrip(".!。！")).lasting
