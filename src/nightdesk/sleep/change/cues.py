"""Wording that says that something has changed, and what it says has ended."""

import re

from nightdesk.language.statements import terms
from nightdesk.language.text import plain
from nightdesk.language.words import has_any

_CHANGED = re.compile(
    r"\b(?:now|nowadays|these days|new|moved|relocated|switch(?:ed|ing)|chang(?:ed|ing)|swapped|replac(?:ed|es|ing)|upgraded|traded|instead"
    r"|any ?more|no longer|started|joined|bought|picked up|got (?:an?|the|myself)|gone|went|became|promoted|transferred|hired|accepted|signed|took over"
    r"|upped|raised|increased|lowered|reduced|doubled|postponed|renamed|migrated|ported|taken over|registered|found an?|gone off|again|back to|as of|officially|first (?:day|week|night|\w+ at)|replacement|unpacked|induction|onboarding|took delivery|since the move|from here on|henceforth|rescheduled|shifted|pushed|turned|settled|(?:up|down) to|actually|correction|i meant|update|going forward)\b",
    re.I,
)
_SWITCHED = re.compile(
    r"\b(?:switched|swapped|migrated|ported|(?:moved|gone|changed|postponed|rescheduled|pushed|raised|lowered)(?: [\w']+){0,4}? (?:over )?to|(?:took|taken) over|instead)\b",
    re.I,
)
_ADDS = re.compile(
    r"\b(?:also|too|as well|second|another|(?<!the )other|both|extra|spare|additional|on the side|side (?:job|gig)|part-time|holiday|for work)\b",
    re.I,
)
_NOT_YET = re.compile(
    r"\b(?:will|(?:i|we)'ll|going to|plan(?:ning)? (?:to|on)|hoping|want to|saving|(?:'m|'re|am|are|is) (?:moving|relocating|buying))\b",
    re.I,
)
_ONE_OFF = re.compile(
    r"\b(?:just this|this once|(?:this|next) week only|for (?:today|tonight|now)|temporar\w+|for the (?:week|weekend)|rental|loaner|borrow\w*)\b",
    re.I,
)
_HISTORY = re.compile(
    r"\b(?:grew up|was born|originally|studied|graduated|used to|(?<!ve )(?:lived|worked)(?! here)|i'?m from|am from|met|hometown)\b",
    re.I,
)
_DWELLS = re.compile(
    r"\b(?:liv\w+|mov\w+|relocat\w+|home|house|flat|apartment|place|keys|settl\w+|lease|unpack\w+|boxes|for good|permanent\w*|any ?more)\b",
    re.I,
)
_SEPARATED = re.compile(
    r"\b(?:broke up|broken up|split up|separated|divorced?|ended things|single (?:now|again)|no longer together)\b",
    re.I,
)
_WHAT = (
    r"((?:(?!\b(?:and|but|so|for|to|with|because|since|after|last|now|on|in|as|i|any ?more|ago)\b)[\w'&+.-]+ ?){1,5})"
)
_VERB = r"(?:(?:live|living|work|working|go|going|bank|allergic|be|with|at|on|in)\b ?(?:in|at|for|to|with)? ?)?"
_ENDED = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\b(?:switch|mov|chang|went|gone|migrat|upgrad|transferr|relocat|shift)\w* (?:[\w']+ ){{0,3}}?(?:from|off|out of) {_WHAT}",
        rf"\bno longer {_VERB}{_WHAT}",
        rf"(?:\bnot|n't|\bdont) {_VERB}{_WHAT}(?=.*\bany ?more\b)",
        rf"\b(?:quit|stopped|gave up(?: on)?|given up|sold|ditched|dropped|cancell?ed|left|leaving|scrapped|closed|replaced|swapped|traded(?: in)?|got rid of"
        rf"|done with|no more|instead of|came off|taken off|took me off|resigned from|outgrew|outgrown|goodbye(?: to)?|bye|gone off|(?:took|taken) over from|replac(?:es|ing)|used to) {_VERB}{_WHAT}",
        rf", not (?:on |at |in )?{_WHAT}",
        r"\b(?!(?:i|we)\b)(\w+)(?:'s| has)? (?:left|quit|resigned)(?:[,.]|$| so\b| and\b)",
        r"((?:[\w'-]+ ){1,2})(?:is gone|is history|is sold|died|passed away|retired|closed down|shut down|has left|left the company|moved out|got stolen|was stolen)\b",
    )
]
_NOT_A_THING = terms(
    "old using use taking take eating eat drinking drink playing play doing job membership subscription account finally good"
)


def says_changed(text: str) -> bool:
    return bool(_CHANGED.search(text) or ended_things(text))


def says_switched(text: str) -> bool:
    """Stronger than a change: one thing has taken another's place."""
    return bool(_SWITCHED.search(text))


def says_nowadays(text: str) -> bool:
    return has_any(text, "nowadays")


def tells_of_a_swap(text: str) -> bool:
    return says_switched(text) or says_nowadays(text)


def says_in_addition(text: str) -> bool:
    return bool(_ADDS.search(re.sub(r"(?i)^\W*(?:oh,? |and )?also\b", "", text)))


def is_not_yet(text: str) -> bool:
    return bool(_NOT_YET.search(text))


def is_one_off(text: str) -> bool:
    return bool(_ONE_OFF.search(text))


def is_history(text: str) -> bool:
    """Where someone grew up stays true wherever they move."""
    return bool(_HISTORY.search(text)) and not re.search(r"\b(?:now|live|lives|work|works)\b", text)


def may_be_a_visit(text: str, message: str) -> bool:
    """ "I'm in Rome now" is a move only if something else in the message says so."""
    return bool(re.match(r"(?:i'?m|i am|we're|we are)(?: \w+)? in ", text, re.I)) and not _DWELLS.search(
        message or text
    )


def says_separated(text: str) -> bool:
    return bool(_SEPARATED.search(text))


def ended_things(text: str) -> list[frozenset[str]]:
    """The terms of each X in "sold the X", "no longer X", "from X to Y" and the like."""
    found = (terms(match[1]) - _NOT_A_THING for pattern in _ENDED for match in pattern.finditer(plain(text)))
    return [thing for thing in found if thing]
