"""How a message takes the last reply: with thanks or with a correction, and how far the correction reaches."""

import re

from nightdesk.language.dates import WEEKDAY
from nightdesk.language.lazy_pattern import lazy_pattern
from nightdesk.language.text import own_words
from nightdesk.language.words import has_any

_ORDER = (
    r"(?:use|give|put|write|show|include|answer|reply|respond|sign|add|call|address|suggest|recommend|say|start|end"
    r"|ask|mention|keep|make|leave|send|spell|apologi[sz]e|book|schedule|list|round|convert|translate|explain|offer|be)"
)
_EXCESS = (
    r"(?:way\s|much\s|far\s|a\sbit\s)?too\s(?:long|short|formal|casual|stiff|wordy|verbose|vague|technical|detailed"
    r"|(?:many|much)\s(?:words|detail|text|emoji|question|step|jargon|option|bullet|exclamation)\w*)\b"
)
_SIGH = r"(?:(?:ugh+|ar+gh+|hm+|oh|um+|sorry|hey|wait|ok(?:ay)?|also|and|actually)\W+)*"
_CLAUSE = r"(?:^|[.!?,:;]\s)"
_NO = lazy_pattern(rf"^{_SIGH}(?:no+|nope)\b\W*(?:\bno\b\W*)*", re.I)
_PLAIN_NO = lazy_pattern(
    rf"^{_SIGH}(?:no+|nope)\s*[,.!;:—-]\s*(?!thank|(?:that'?s|i'?m|it'?s)\s(?:all|it|good|fine|ok)|not\s(?:yet|now))\w"
)
_STANDING = lazy_pattern(
    rf"""{_CLAUSE}{_SIGH}(?:please\s)?(?:
        (?:from\snow\son|in\s(?:the\s)?future|going\sforward|next\stime),?\s(?:please\s)?
            (?:{_ORDER}|always|never|don'?t|do\snot|no|only|just|i(?:'d|\swould)?\s(?:want|like)\syou)\b
        |(?:always|never|(?:don'?t|do\snot)\sever)\s{_ORDER}\b
        |(?:(?:can|could|would|will)\syou\s(?:please\s)?)?(?:stop|quit)\s(?:[a-z]{{2,}}ing|with\sthe)\b)
    |{_CLAUSE}(?:please\s)?(?:{_ORDER}|no)\b[^.!?]{{1,80}}\b(?:from\snow\son|in\sfuture|going\sforward)\b""",
    re.X,
)
_FALSE = lazy_pattern(
    rf"^\W*{_SIGH}(?:wrong|incorrect|not (?:true|right|quite|any ?more))\b"
    r"|\b(?:that|this|it|you)(?:'?s|'re| is| are| was)(?: \w+ly| just| all)? (?:wrong|incorrect|mistaken|outdated|out of date)\b"
    r"|\b(?:that|this|it)(?:(?:'?s| is| was) not| isn'?t) (?:right|true|correct|what i)\b"
    r"|\bi never said\b|\bi (?:already |just )?told you\b"
)
_CONTRADICTION = lazy_pattern(r"^\W*(?:no+|nope)[,.!]+ (?:i|my|it|that|she|he|they|we)\b")
_FAILED = lazy_pattern(r"\b(?:that|it) did(?: not|n'?t) (?:work|help)\b")
_THANKS = lazy_pattern(
    r"(?<!no )(?<!no, )\b(?:thanks|thank you|thx|cheers)\b(?! (?:to|for nothing|in advance))"
    r"|(?:^\W*|[,.!] |\b(?:that|this)(?:'?s| is) )(?:perfect|brilliant|exactly|spot on|much better|(?:i )?love it)\b"
    r"|\b(?:that|it) (?:worked|helped)\b"
)
_OBJECTION = lazy_pattern(
    rf"""^{_SIGH}(?:
        not\s(?:like\sthat|that)\b|{_EXCESS}
        |(?:please\s)?(?:don'?t|do\snot)\s(?!mention\sit){_ORDER}\b
        |(?:please\s)?{_ORDER}\b[^.?]{{1,60}}(?:,\snot|\sinstead)\b
        |i(?:'d|\swould)?\s(?:prefer|want|need)\b[^.?]{{1,60}},\snot\b)
    |\b(?:that|this|it)(?:'?s|\sis|\swas)\s(?:not\s(?:what|how)|{_EXCESS})
    |\bnot\swhat\si\s(?:asked|meant|said|want)|\bi\s(?:already\s|just\s)?asked\s(?:you\s)?(?:for|to|not)\b
    |{_CLAUSE}i\s(?:said|meant)\b(?!\s(?:to|that|it|hello|yes|no|goodbye)\b)
    |\byou\s(?:forgot|missed|ignored|misunderstood|should(?:n'?t)?\shave|got\s[\w\s]{{1,20}}\swrong|keep\s\w+ing)\b
    """,
    re.X,
)
_REDIRECTION = lazy_pattern(rf"^(?:please )?{_ORDER}\b|, not \w|\binstead\b")
_OCCASION = lazy_pattern(
    rf"\b(?:{WEEKDAY}|today|tomorrow|tonight|yesterday|(?:this|next|last) (?:time|once|week|month|one)|for now"
    r"|i meant|the (?:other|first|second|third)(?: one\b|\W*$))"
)
_MANNER = lazy_pattern(
    r"\b(?:emojis?|exclamation|apologi[sz]\w+|sorry|(?:call|address)(?:ing)? me|bullet\w*|markdown|dashes|jargon|flatter\w*"
    r"|preamble|disclaimers?|spelling|answer(?:s|ing)?|repl(?:y|ies|ying)|respon(?:d|ses?|ding)|follow-up|saying)\b"
)
_SCOPE = lazy_pattern(
    r"\b(?:when(?:ever)?|if|about|for|in (?!(?:your|every|all|any|plain|future)\b|\w+(?:ish|an|ch|ese)\b)\w+)\b"
)
_HOW_TO_ANSWER = lazy_pattern(
    rf"(?:{_CLAUSE}|\b(?:please|we|i|don'?t|do not) ){_ORDER}\b|\b{_EXCESS}|\bi(?:'d| would)? (?:prefer|want|need)\b"
)
_ASKS_A_FACT = lazy_pattern(
    r"^\W*(?:(?:tell|remind) me\b|(?:wh(?:o|at|en|ere|ich|ose|y)|how|is|are|was|were|do|does|did|has|have)\b"
    r"(?!.*\b(?:should|could|shall|can|good|best)\b)(?! do (?:i|we)\b))"
)
_NAMES_THE_ANSWER = lazy_pattern(r"^\W*(?:it|that|he|she|they|the answer)(?:'s|'re| is| are| was| were)\b")
_PREAMBLE = lazy_pattern(r"^(?:(?:that'?s |that is )?wrong|i (?:already |just )?told you)[,.:;!—-]+\s*", re.I)


def corrects(text: str, reply: str = "") -> bool:
    """After a `reply` that ends in a question, a mere "No, ..." is its answer."""
    said = _said(text)
    rest = _NO.sub("", said)
    if is_standing(text) or _FALSE.search(rest) or _OBJECTION.search(rest):
        return True
    return bool(_PLAIN_NO.match(said)) and (not reply.rstrip().endswith("?") or bool(_REDIRECTION.search(rest)))


def disputes(text: str) -> bool:
    """It says that the reply was false or did not work. A complaint about its manner, such as "too long", does not."""
    said = _said(text)
    return bool(_FALSE.search(_NO.sub("", said)) or _CONTRADICTION.match(said) or _FAILED.search(said))


def thanks(text: str) -> bool:
    """It thanks or praises. "No thanks" and "thanks to the rain" do not."""
    return bool(_THANKS.search(_said(text)))


def is_standing(text: str) -> bool:
    """An order for the future, as in "From now on, ...". It needs no reply before it."""
    said = _said(text)
    return bool(_STANDING.search(said) or _STANDING.search(_NO.sub("", said)))


def is_passing(text: str) -> bool:
    """It mends one occasion, as in "No, it is on Friday", and would mislead on the next."""
    said = _said(text)
    return bool(_OCCASION.search(said)) and not has_any(said, "habitual") and not is_standing(text)


def mends_an_answer(correction: str, request: str) -> bool:
    """It states what is true, as in "No, he's a plumber", where a rule says how to answer."""
    said = _said(gist(correction))
    if is_standing(correction) or _HOW_TO_ANSWER.search(said):
        return False
    return bool(_ASKS_A_FACT.match(_said(request)) or _FALSE.search(said) or _NAMES_THE_ANSWER.match(said))


def is_general(text: str) -> bool:
    """A standing order on the manner of all replies, as in "Never use emojis"."""
    said = _said(text)
    return is_standing(text) and bool(_MANNER.search(said)) and not _SCOPE.search(said)


def gist(correction: str) -> str:
    """Without the "No," or "I told you:" that opens it."""
    rest = _PREAMBLE.sub("", re.sub(rf"^{_SIGH}", "", correction, flags=re.I))
    rest = _NO.sub("", rest) if _PLAIN_NO.match(rest.lower()) else rest
    return rest[:1].upper() + rest[1:] or correction


def _said(text: str) -> str:
    return own_words(text).lower()
