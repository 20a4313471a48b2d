"""Asks about any time-like word that is left in the task, since ignoring it could give a wrong time."""

import re
from difflib import get_close_matches

from nightdesk.agenda.when.clauses import report_in
from nightdesk.agenda.when.clocks import PLAIN_CLOCK
from nightdesk.agenda.when.questions import Unclear, Unread
from nightdesk.agenda.when.said import Said
from nightdesk.agenda.when.vocabulary import FRACTION, NUMBER, UNIT, either
from nightdesk.agenda.when.zones import find_zone
from nightdesk.language.dates import MONTHS, WEEKDAYS
from nightdesk.language.lazy_pattern import lazy_pattern

# "The 18:05 train", "tickets for Saturday"; but not "the Monday after Easter".
DESCRIBES = lazy_pattern(
    rf"(?:\b(?:the|my|our|your|his|her|their|an?)|['’]s) (?:{PLAIN_CLOCK}|{NUMBER}[ -](?:minute|hour|day|week|month|year))"
    rf" (?!(?:after|before|of|from|later|ahead|in|on|at|to)\b)(?=[a-z])|\bfor {either(WEEKDAYS)}$"
    r"|\bgood (?:morning|night)\b"
)
DANGLING = lazy_pattern(
    r"(?:on|in|at|by|after|before|when|whenever|while|if|unless|once|during|from|until|till|or|but|and|around|"
    r"\d+(?:st|nd|rd|th)|next|this|early|late|later|soon|sometime|first thing|every|each|except|starting|\d+|morning|afternoon|evening|night|the \d+(?:st|nd|rd|th)"
    rf"|for(?! (?:the|my|our) (?!next|rest|whole|following|{UNIT}|weekend)))\b"
)
# These change a schedule wherever they stand.
ALTERS = lazy_pattern(
    rf"\b(?:(?:every|each) (?:other|few|\w+day|{NUMBER}|{UNIT})\b|bi-?(?:weekly|monthly)|(?:twice|times) (?:a|per) \w+"
    r"|(?:except|excluding|unless|but not) .*|(?:their|his|her|your) time|(?:and|then) again .*"
    r"|all (?:week|month|year)|from now on|(?<=, )(?:actually|no wait|i mean|make (?:it|that)) .*)"
)
TIME_LIKE = lazy_pattern(
    rf"\b(?:(?<!the )(?<!my )(?<!our )(?<!about ){either([name for name in WEEKDAYS + MONTHS if name not in ('may', 'march')])}(?!['’]s)s?"
    rf"|(?<!about )(?:next|this|following|coming|last|few|several|(?<!for ){NUMBER}) (?:{UNIT}|weekend)|weekend|o['’]?clock|\d+[:/]\d+"
    r"|(?:on|at|by|in|over|during|after|before) (?:my |the |\w+['’]s )?(?:christmas|xmas|easter|thanksgiving|payday|birthday"
    r"|anniversary|new year\S*|spring|summer|autumn|fall|winter|holidays?|(?:first |last )?day of)"
    rf"|the day (?:after|before)|in 20\d\d|on \d+[ .-]\d+|for {NUMBER} (?:days|weeks|months)$"
    rf"|\d+(?:st|nd|rd|th)(?=$| to | that | about )|(?:in|on) (?:may|march)|(?:end|start|middle) of (?:the )?{UNIT})\b"
)
VAGUE_HOUR = lazy_pattern(
    rf"\b(?:(?:at|by|around|before|after) (?:{NUMBER}|dawn|dusk|sunrise|sunset|breakfast|lunch|dinner|work|school|bed)"
    r"\w*|bedtime|first thing|eod|end of (?:the )?day|when .*|early|late|later|morning|afternoon|evening|night)\b"
)
# Straight after a time, or straight before one, these may be a part of it that was not understood.
GOES_ON = lazy_pattern(
    rf" ?[/:+-]\d| (?:(?:and |or |of |point )?(?:a )?(?:{NUMBER}|{FRACTION}|hundred|thousand)|{UNIT}|{either(MONTHS)})(?!\w)"
)
LEADS_IN = lazy_pattern(
    rf"(?:\d[/:,.t-]|\b(?:hundred|thousand|point)(?: and)? |\b{NUMBER} (?:and|or)(?: a)? |\d[/ -]\d+ )$"
)
OFTEN_MISSPELT = [*WEEKDAYS, "tomorrow", "tonight", "weekdays", "february", "september"]


def check_edges(text: str, start: int, end: int) -> None:
    """Raises Unclear if a number or a unit touches the time at `text[start:end]`."""
    before, after = LEADS_IN.search(text[:start]), GOES_ON.match(text, end)
    if before or after:
        words = text[text.rfind(" ", 0, before.start()) + 1 if before else start : after.end() if after else end]
        raise Unclear(f"I could not work out “{words}”. When should I remind you? Give a day and a time.")


def check_leftovers(task: str, said: Said) -> None:
    """Raises Unclear. `task` is in lower case."""
    unquoted = re.sub(r'"[^"]*"', "", task)
    if said.has_time_of_day and (report := report_in(unquoted)):
        unquoted = unquoted[: report.start()] + "".join(ALTERS.findall(report[0]) if "," in report[0] else ())
    if said.has_hour:
        unquoted = DESCRIBES.sub("", unquoted)
    stray = re.match(r"(?!(?:i|we|to|that|about|of|re)\b)(\S+(?: time)?) (?=to |that |about )", task)
    found = (
        (DANGLING.match(task) and re.match(r".+?(?= to | that | about |$)", task))
        or (
            stray
            if stray
            and not re.match(
                r"(?:go|talk|write|reply|speak|get|head|listen|walk|drive|ask|think|need|have|got|want)\b", task
            )
            else None
        )
        or _opening_place(task)
        or ALTERS.search(unquoted)
        or (None if said.complete else TIME_LIKE.search(unquoted))
        or (None if said.has_time_of_day else VAGUE_HOUR.search(unquoted))
    )
    unexplained = found[0].strip() if found else None if said.complete else _misspelt(unquoted)
    if unexplained:
        raise Unread(f"I could not work out “{unexplained}”. When should I remind you? Give a day and a time.")


def _opening_place(task: str) -> re.Match[str] | None:
    """As in "9am Helsinki standup", which may be that city's time."""
    first = re.match(r"(?!wake\b|to\b)(?:(?:new|los|san|hong) )?\w+", task)
    return first if first and find_zone(first[0]) else None


def _misspelt(task: str) -> str | None:
    words = (word for word in re.findall(r"[a-z]{5,}", task) if word not in OFTEN_MISSPELT and word != "sundae")
    return next((word for word in words if get_close_matches(word, OFTEN_MISSPELT, 1, 0.82)), None)
