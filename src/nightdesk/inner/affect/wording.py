"""Plain comparisons of wording, with which code checks what a model proposes."""

import re
from itertools import dropwhile, pairwise, takewhile

from nightdesk.memory.vocabulary import WEEKDAY
from nightdesk.memory.words import FILLER, without_ending

_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?")
_CLAUSE_END = re.compile(r"[.,;:!?\n]| but | and i | - ")
_NEGATOR = re.compile(r"\b(?:not|no|never|stop|quit|without|avoid|instead of|rather than|too|less|hate|dont|\w+n't)\b")
_CIRCUMSTANCE = re.compile(r"\b(?:in|for|with|when|on|at|to|if|because)\b")
_NAME_OR_NUMBER = re.compile(r"(?<![.!?:\"] )(?<!^)(?<!\")\b[A-Z][a-z]{2,}\b|\b\d{2,}\b")
_COMMON = FILLER | frozenset(
    """actually after again all already also always another any anything ask asked back because before being day
    doing done dont else even ever every get give going good got hello help here hey instead keep know last less
    let like made make many may maybe mean meant might more most much must need never new next nope not nothing
    off okay once one only other out over put quite rather really right said same say see some something still
    stop such sure take tell thank thanks these thing things think those though time today told tomorrow too try
    use used using very want wanted way well while without wrong yeah yes yesterday yet""".split()
)
_PHRASE = re.compile(r"\b(the|my|our|this|these|an?) (?=((?:[^\W\d][\w'-]* ?){1,4}))", re.I)
_VERB = re.compile(r"\S+(?:ed|ly|[^s]s (?:an?|the|my|our|me))(?: |$)")
_EPITHETS = frozenset(
    "stupid damn damned bloody fucking freaking useless wretched whole entire new old big little small quick short "
    "long good great bad same first second third".split()
)
_NO_THINGS = re.compile(
    rf"(?:{WEEKDAY}|morning|afternoon|evening|night|week|weekend|month|year|hour|minute|moment|lot|bit|few|hell|fuck"
    r"|want|need|keep|kept|seem|look|work|fail|crash|break|broke|die|say|goe|went|come|came|run|ran|suck|refuse|late)"
    r"(?:s|ing)?"
)
_OPPOSITES = (
    ("short brief concise", "long detail length"),
    ("formal", "casual informal"),
    ("metric gram celsius kilometre kilometer", "imperial cup ounce fahrenheit mile"),
    ("bullet list", "prose paragraph"),
    ("british", "american"),
)


def words(text: str) -> list[str]:
    """The words that carry meaning, in lower case and in order."""
    found = (word.partition("'") for word in _WORD.findall(text.lower().replace("\u2019", "'")))
    return [word for word, _, tail in found if tail != "t" and len(word) > 2 and word not in _COMMON]


def stems(text: str) -> set[str]:
    """Cut so short that "print", "printers" and "printing" are one subject."""
    return {re.sub(r"(?<=\w{3})(?:er|ly)$", "", without_ending(word))[:7] for word in words(text)}


def subjects(text: str) -> list[tuple[str, str]]:
    """The things that it names, each as its "the" or "my" and up to two words: a rough stand-in for a parser."""
    found = []
    for match in _PHRASE.finditer(text.replace("\u2019", "'")):
        run = list(dropwhile(lambda word: word.lower() in _EPITHETS, match[2].split()))
        if named := list(takewhile(_may_name, run[:2])):
            ends_in_verb = _VERB.match(" ".join(run[len(named) - 1 :]))
            found.append((match[1].lower(), " ".join(named[: 1 if ends_in_verb else 2])))
    return found


def _may_name(word: str) -> bool:
    return bool(words(word)) and "'" not in word and not _NO_THINGS.fullmatch(word.lower())


def grounded(claim: str, source: str) -> bool:
    """Whether `claim` speaks of something in `source`, and brings no name or figure of its own."""
    known = stems(source)
    return bool(stems(claim) & known) and all(stems(name) <= known for name in _NAME_OR_NUMBER.findall(claim))


def parrots(claim: str, source: str) -> bool:
    """Whether `claim` only repeats `source`, as when a small model takes the owner's words for its own."""
    own, theirs = (set(pairwise(_WORD.findall(text.lower()))) for text in (claim, source))
    return len(own & theirs) >= 0.8 * len(own)


def contrary(first: str, second: str) -> bool:
    """Whether one asks for, or asserts, what the other rules out."""
    (for_first, against_first), (for_second, against_second) = _sides(first), _sides(second)
    if for_first & against_second or for_second & against_first:
        return True
    return any(_pole(for_first, pair) * _pole(for_second, pair) < 0 for pair in _OPPOSITES)


def _sides(text: str) -> tuple[set[str], set[str]]:
    wanted: set[str] = set()
    unwanted: set[str] = set()
    for clause in _CLAUSE_END.split(text.lower().replace("\u2019", "'")):
        before, *after = _NEGATOR.split(clause, maxsplit=1)
        wanted |= stems(before)
        # In "no emojis in emails" it is not emails that are ruled out.
        unwanted |= next(filter(None, map(stems, _CIRCUMSTANCE.split(" ".join(after)))), set())
    return wanted - unwanted, unwanted - wanted


def _pole(wanted: set[str], pair: tuple[str, str]) -> int:
    return bool(wanted & stems(pair[0])) - bool(wanted & stems(pair[1]))
