"""Asks a small model one narrow thing: to state the fact in a sentence that the head has picked.

Asked whether a message holds a fact, such a model misses most of them, so the head judges that before and after.
"""

import json

from nightdesk.language.languages import ENGLISH
from nightdesk.language.words import bare_words
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import Model, shape
from nightdesk.models.registry import Models
from nightdesk.privacy.labels import Labelled

_MAX_TOKENS = 90
_MAX_WORDS = 60
_MOST_PASSAGES = 4  # of one message
_SCHEMA = shape(facts={"type": "array", "items": {"type": "string"}, "maxItems": 3})
# They are the same in every call, so the engine reads them once a night.
_EXAMPLES = {
    "need a soup recipe, nothing with celery, im allergic to celery": ["I'm allergic to celery."],
    "Vera texted, long chat about nothing. She retires in May.": ["Vera retires in May."],
    "finally quit Tesco!! started at Boots on monday": ["I quit Tesco and started at Boots on Monday."],
    "I don't drive and my son Max plays the oboe, so what's nearby?": ["I don't drive.", "My son Max plays the oboe."],
    "Just fed Momo. He's my parrot, he talks all day": ["Momo is my parrot."],
}


def passages(sentences: list[str], picked: list[str]) -> list[str]:
    """The picked sentences, neighbours together. One with a "he" or an "it" comes with the sentence before it."""
    pointing = ENGLISH.words("third_person", "pointing_back")
    leaning = {at for at, text in enumerate(sentences) if text in picked and pointing.intersection(bare_words(text))}
    found: list[str] = []
    follows = False
    for at, text in enumerate(sentences):
        wanted = (text in picked or at + 1 in leaning) and len(text.split()) <= _MAX_WORDS
        if wanted and follows and len(f"{found[-1]} {text}".split()) <= _MAX_WORDS:
            found[-1] += f" {text}"
        elif wanted:
            found.append(text)
        follows = wanted
    return found[:_MOST_PASSAGES]


def stated_facts(models: Models, model: Model, passage: Labelled) -> list[str] | None:
    """None if no usable answer came."""
    examples = [(said, json.dumps({"facts": facts})) for said, facts in _EXAMPLES.items()]
    answer = models.ask(
        "garden", prompt(__file__, "state"), [passage], _SCHEMA, _MAX_TOKENS, examples=examples, only=model
    )
    return answer.data["facts"] if answer else None
