"""The heading in MEMORY.md that a fact belongs under. The first rule that fits decides."""

import re
from functools import cache

from nightdesk.language.dates import WEEKDAY
from nightdesk.memory.vocabulary import CAR, CARER, COMPANION, COMPUTER, DIET, KIN, PET, PHONE

FALLBACK = "About me"
_RULES = (
    (
        FALLBACK,
        r"^(?:my name(?: is|'s)|i was born|my birthday|i grew up|i'?m (?:originally )?from|i'?m (?-i:[A-Z])\w+[,.])\W?",
    ),
    (
        "How to help me",
        r"^(?:please )?(?:always|never(?! again)|don'?t|from now on|stop|when(?:ever)? you)\b.*\b(?:me|answers?|repl\w+|units|emojis?|spelling)"
        r"|^(?:please )?(?:call|address|(?:write|speak|talk|reply) to|give|answer) me|i learn best"
        r"|^(?!my ).*(?:prefer|like|want|keep|hate|rather)s? .*(?:answers?|repl(?:y|ies)|responses?|summaries|bullet points|emojis?|metric|celsius|fahrenheit)",
    ),
    (
        "Lessons",
        r"lessons? (?:learn\w+|for)|learn(?:ed|t) (?:that|to|from|my lesson)|the hard way|note to self|never again|the trick|takeaway from|realised|realized|^next time",
    ),
    (
        "Decisions",
        r"decided|decision|settled on|made up (?:my|our) minds?|(?:i|we) (?:chose|picked(?! up))|(?:'m|'re) (?:going|sticking) with|ruled out",
    ),
    (
        "Plans and promises",
        r"promised|agreed to|committed to|(?:i|we) owe|(?:said|told \w+) (?:i|we)(?:'d|'ll| would)|deadline|(?<!baby )is due (?:on|by)|my goal|signed up for|booked|training for",
    ),
    (
        "Pets",
        rf"^(?:\w+,? )?\(?(?:my|our|the) (?:[\w-]+ ){{0,2}}(?:(?:{PET})s?|vet)|(?:have|got|adopted|keep|own) (?:[\w-]+ ){{0,4}}(?:{PET}|chicken)s?|is (?:my|our) (?:{PET})",
    ),
    (
        "People",
        rf"^(?:\w+, )?(?:(?:my|our|the) (?:[\w-]+ ){{0,2}})?(?:{KIN}|(?:{COMPANION})s?)(?! and i (?:live|moved)| (?:gave|has given) me)|(?:is|have|got) (?:[\w-]+ ){{1,2}}(?:{KIN}|{COMPANION})|married|engaged|anniversary|broke up|split up|dating|my new (?:{KIN}|{COMPANION})",
    ),
    (
        "Work",
        r"(?:my|as) (?:\w+ )?(?:manager|boss|supervisor)|supervis\w+ me|(?:i|we) (?:\w+ )?work (?:at|for|as)|report to",
    ),
    (
        "Health",
        rf"allerg\w+|intoleran\w+|diagnos\w+|{CARER}|dr|asthma|diabet\w+|migraines?|c(?:o)?eliac|epilep\w+|adhd|medication|\d+ ?mg|tablets|pills|inhaler|epipen|blood|surgery|pregnant|knees?|shoulder|injur\w+|smoking|sober|antibiotics|crutches|\w+itis"
        r"|hearing|deaf|colou?r.?blind|vertigo|hives|rash|swells?|(?:takes?|on) \w{3,}(?:[^lhs]ine|aline|pril|olol|statin|formin|pram|sartan|arin)",
    ),
    (
        "Milestones",
        r"passed (?:my|the)|graduated|defended|finished my|(?:my|our) first(?! (?:day|week|language|name))|got accepted|published|launched|paid off|won(?!')|got my (?:\w+ )?(?:certif\w+|licen[cs]e|degree|citizenship)",
    ),
    (
        "Money",
        r"bank|banks|mortgage|rent (?:is|went)|budget|salary|pension|savings?|loan|invest\w*|insurance|tax(?:es)?|accountant|get paid",
    ),
    (
        "Getting around",
        rf"car|truck|van|bike|bicycle|motorbike|scooter|commut\w+|drives? an?|mechanic|{CAR}|to (?:work|the office)",
    ),
    (
        "Food and drink",
        rf"{DIET}|eat\w*|food|cook\w*|coffee|tea|milk|drink\w*|breakfast|dinner|restaurant|recipes?|spicy|wine|beer|meat|cuisine|dish|dessert|halal|kosher|gluten|dairy|sugar|tastes?",
    ),
    (
        "Tools",
        rf"phone|laptop|computer|app|browser|editor|{PHONE}|{COMPUTER}|linux|ubuntu|fedora|windows|macos|(?:neo)?vim|emacs|vs ?code|obsidian|notion|firefox|camera|printer|^(?:i|we) use",
    ),
    (
        "Home",
        r"lives? (?:in|on|at|near|with|alone)|living in|based in|(?:^|(?:i|we)(?:'ve)?(?: \w+)? )(?:moved|relocated)(?! (?:my|our|the|over)\b)|flat|apartment|house|bungalow|cottage|address|landlord|landlady|lease|boiler|garden|kitchen|spare key|bins|garage",
    ),
    (
        "Routines and hobbies",
        r"gym|club|choir|yoga|hobby|collect|volunteer|knit\w*|taken up|took up|(?:i|we) (?:play|run(?! an?\b)|swim|climb|sing|paint)",
    ),
    (
        "Work",
        r"work(?:s|ing)?|job|manager|boss|team|clients?|office|company|career|promoted|shifts?|stand-?up|project|teach\w*|freelance\w*|business|started at|^i'?m an? [\w -]+ at",
    ),
    ("Studies", r"thesis|phd|studying|majoring|degree|masters|university|exams?|semester"),
    ("Travel", r"flights?|fly|flying|trip|holidays?|vacation|hotels?|passport|visa|(?:aisle|window) seats?|travel\w*"),
    (
        "Routines and hobbies",
        rf"every|(?:{WEEKDAY})s|(?:{WEEKDAY}) (?:morning|evening|night)s?|weekdays|weekends|class|lessons?|run\w*|swim\w*|climb\w*|play\w*|learning|practice",
    ),
    (
        "Likes and dislikes",
        r"prefers?|likes?|loves?|hates?|enjoys?|dislikes?|favou?rite|can'?t (?:stand|bear)|fan of|rather|cared? for",
    ),
)
HEADINGS = frozenset(heading for heading, _ in _RULES)


@cache
def _compiled() -> list[tuple[str, re.Pattern[str]]]:
    return [(heading, re.compile(rf"\b(?:{pattern})(?:\b|$)", re.I)) for heading, pattern in _RULES]


def category_for(text: str) -> tuple[str, ...]:
    opening = text[:400].replace("’", "'")
    return (next((heading for heading, pattern in _compiled() if pattern.search(opening)), FALLBACK),)
