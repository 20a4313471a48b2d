"""Tells whether a day or an hour inside a task is part of what the task says. All text is in lower case."""

import re

from nightdesk.language.lazy_pattern import lazy_pattern

_TELLS = (
    r"\b(?:tell|say|ask|warn|inform|notify|explain|mention|confirm|text|e-?mail|message|write|reply|let(?= .{1,30} know))\b"
    r"|^(?:what|which|who|whether|how)\b"
)
_CLAUSE = (
    r"\b(?:i|we|he|she|they|that(?= \w+ \w)|if|whether|what|when|who|is|are|am|will|can|cannot|should|must|\w+n['’]t"
    r"|\w+['’](?:ll|re)|(?:it|there)['’]s|comes|goes|starts|arrives|leaves|needs)\b"
)
_PAST = lazy_pattern(r"\b(?:got|ha[sd]|did|was|were|went|came|sorry|love|(?<!is )(?<!be )(?<!are )[a-z]{2,}[^e\W]ed)\b")
_REPORT = lazy_pattern(
    rf"(?:{_TELLS}).*?(?:{_CLAUSE}|['’]s\b(?= on\b)).*|\b(?:because|so that|so (?=i|we|they|he|she)).*"
)
# With these, the day is as likely to be that of the thing arranged.
_ARRANGES = lazy_pattern(
    rf"(?:{_TELLS})(?: \S+){{3}}|{_CLAUSE}|^about\b|\w (?:for|about|of|regarding|to \w+ ?$)"
    r"|\b(?:book|reserve|cancel|order|arrange|(?:re)?schedule|organi[sz]e|plan|invite|move|postpone|prepare|prep|rsvp|set)\b"
)
_MOST_PLAIN_WORDS = 7
# Before a day the test is stricter, since "a sitter on Friday" and "no school tomorrow" are each one thing.
_BARE_DEED = lazy_pattern(r"to \w+(?: (?!(?:an?|no|some|\w+ing)\b)[\w'’]+){0,4}")


def report_in(task: str) -> re.Match[str] | None:
    """The part that passes on a statement or gives a reason: "tell Raj that the plumber comes tomorrow"."""
    return _REPORT.search(task)


def looks_ahead(report: str) -> bool:
    """Not so in "ask if the parcel came tomorrow", where the day can only be that of the asking."""
    return not _PAST.search(report)


def is_plain(task: str, before_a_day: bool) -> bool:
    """A short deed, such as "ring Dad", after which a day or an hour can only be when to do it."""
    if before_a_day and not _BARE_DEED.fullmatch(task):
        return False
    return len(task.split()) <= _MOST_PLAIN_WORDS and not _ARRANGES.search(task)
