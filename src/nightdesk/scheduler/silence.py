"""Whether an unattended reply has anything to tell. In doubt it has: a lost alert is worse than a needless one."""

import re

from nightdesk.language.languages import ENGLISH
from nightdesk.language.words import bare_words, content_words, stem

# NO_REPLY is OpenClaw's, and comes with the jobs and habits brought from there.
_SILENCE = re.compile(r"[*_`]*(?:(?i:HEARTBEAT[\\_ ]+OK)|\bNO\\?_REPLY(?![@-]))(?![^\W_])[*_`.!]*")
# Models often say it in their own words. Only a reply that says nothing else counts.
_NOTHING_NEW = re.compile(
    r"(?:\W*(?:all (?:is )?(?:well|good|clear|fine)|everything (?:is|looks) (?:fine|good|ok(?:ay)?|in order)"
    r"|(?:there is )?nothing (?:new |else )?(?:to report|needs (?:your |the owner['’]s )?attention)"
    r"|no action (?:is )?(?:needed|required))(?: right now| at this time| today)?)+\W*",
    re.IGNORECASE,
)
_SHORT = 300


def worth_telling(reply: str, request: str) -> str:
    """The reply without its word for silence, or nothing if the rest only says that all is well."""
    rest = _SILENCE.sub("", reply).strip()
    if len(rest) > _SHORT:
        return rest
    if _NOTHING_NEW.fullmatch(rest):
        return ""
    subjects = content_words(request)
    is_calm = all(_is_calm(clause, subjects) for clause in re.split(r"[.,;!\n]| [-–—] |—", rest))
    return "" if is_calm and _SILENCE.search(reply) else rest


def _is_calm(clause: str, subjects: set[str]) -> bool:
    """It says only that what was asked about is fine, was looked at, or has no trouble."""
    fine, looked, none, trouble = map(ENGLISH.words, ("all_is_well", "looked_at", "none_at_all", "trouble"))
    passed_over = ENGLISH.stop_words | ENGLISH.words("light_in_reports")
    words = [word for word in bare_words(clause) if word not in passed_over]
    known = fine | looked | none | trouble
    if not words or any(word not in known and stem(word) not in subjects for word in words):
        return not words
    if words[0] in none:
        return fine.isdisjoint(words) and (len(words) == 1 or not trouble.isdisjoint(words))
    is_plain = (none | trouble | ENGLISH.negations | {"t"}).isdisjoint(words)
    return is_plain and (words[-1] in fine or words[0] in looked)
