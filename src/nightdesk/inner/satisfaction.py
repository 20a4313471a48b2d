"""How the owner took a reply: word that it worked, or thanks."""

import re

from nightdesk.language.reactions import corrects, thanks
from nightdesk.language.text import own_words

_SOLVED = re.compile(
    r"\b(?:(?:that|it|this) (?:\w+ly )?(?:worked|works|fixed|solved|did (?:it|the trick)|went through)"
    r"|(?:works|working|fine|passing|passes) (?:now|again)|(?:fixed|solved|sorted|resolved|figured) (?:it|that|now)"
    r"|(?:is|it'?s|all|problem|finally) (?:fixed|solved|sorted|resolved)|got it (?:working|to work))\b"
)
_UNSOLVED = re.compile(r"\b(?:not|never|nothing|none|if|until|hope|yesterday|before|but|how|why|whether)\b|n't|\?")
_DECLINED = re.compile(r"\b(?:no|not|but|anyway)\b|n't")


def says_solved(text: str) -> bool:
    sentences = re.findall(r"[^.!?]+[.!?]?", own_words(text).lower())
    return any(_SOLVED.search(sentence) and not _UNSOLVED.search(sentence) for sentence in sentences)


def is_pleased(text: str) -> bool:
    said = own_words(text).lower()
    return says_solved(text) or (thanks(text) and not _DECLINED.search(said) and not corrects(text))
