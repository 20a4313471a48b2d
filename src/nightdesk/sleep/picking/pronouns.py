"""Makes a clause stand alone when it leans on what came before it, where that can be done safely."""

import re

from nightdesk.language.languages import ENGLISH
from nightdesk.memory.vocabulary import COMPANION, KIN, PET, ROLE
from nightdesk.sleep.head.prediction import Head
from nightdesk.sleep.picking.asides import NAME, WHOSE

_BEING = rf"(?:{KIN}|{PET}|{ROLE}|{COMPANION})\b"
_SOMEONE = re.compile(
    rf"(?:(?P<first>{NAME})(?:, | \(| is ))?{WHOSE}{_BEING}(?:(?:,|'s name is| is called| is)? {NAME})?)"
    rf"|(?P<stranger>\b(?:an?|the|her|his|their) (?:[\w-]+ ){{0,2}}?(?:{_BEING}|(?:boy|girl|man|woman|guy|lady)\b))"
    rf"|\b(?P<family>{'|'.join(sorted(ENGLISH.words('family_as_names')))})\b|(?<!\w)(?!^\w+ (?-i:[A-Z])\w+ (?:to|for|at|out|off|up)\b)(?P<name>{NAME})",
    re.I,
)
_PERSON = re.compile(r"(?:(?:she|he)(?P<is>'?s)?|(?P<owns>her|his))\b", re.I)
_THEIRS = re.compile(r"\b(?:(?:is|are|was|were) )(?P<owns>her|his)(?= \w)", re.I)
_NAME_FROM = -0.2
_POSSESSION = re.compile(r"\b((?:my|our) \w+)(?: \w+){0,2}$", re.I)
_PLACE = re.compile(rf"\b(?:in|at|to|near|around|for) ({NAME})", re.I)
_THING = re.compile(
    r"\b(?:with|without|but|out|no|skip|avoid|hold|not|of|about|for|than|to|after|before) (?:the |any |my )?(?!(?:me|it|this|that|you|my|a|an)\b)"
    r"((?:(?!next|again|please|this|in\b|from\b)[^\W\d]+ ?){1,2})(?: ?(?:next time|this time|again|please|(?:in|from) \w+(?: \w+)?))?$",
    re.I,
)
_OBJECT = re.compile(
    r"^((?:i|we|my \w+)\b.*?\b(?:take[sn]?|stand|hate[sd]?|love[sd]?|eat|have|had|used?|drink|play(?:ed)?|speak|done|to|on|like|bear)) (?:it|them)\b",
    re.I,
)


def standing_alone(clause: str, earlier: list[str], head: Head) -> str | None:
    """None if it points at something that cannot be told. `earlier` holds the message's clauses before it."""
    last = earlier[-1] if earlier else ""
    thing = _THING.search(last)
    if person := _PERSON.match(clause):
        return _with_person(clause, person, earlier, head)
    if (theirs := _THEIRS.search(clause)) and not _SOMEONE.search(clause[: theirs.start()].lower()):
        return _with_owner(clause, theirs, earlier, head)
    if thing and (effect := re.match(r"(?:it|they)( (?:makes?|gives?|brings?|upsets?) (?:me|my)\b.*)", clause, re.I)):
        return thing[1].strip() + effect[1]
    if found := re.match(r"(?:it'?s|it is|it will be) (?=(?P<own>my|our)\b)?", clause, re.I):
        if found["own"]:
            return clause
        owned = _POSSESSION.search(last)
        return (
            f"{owned[1]} is {clause[found.end() :]}"
            if owned and re.match(r"an? .*[A-Z\d]", clause[found.end() :])
            else None
        )
    if re.match(r"(?:they|their|it|its|that'?s|this is)\b", clause, re.I):
        return None
    if there := re.search(r"\b(lives?|works?|grew up|stud(?:y|ies)|born|based|moved) there\b", clause, re.I):
        places = _PLACE.findall(last)
        return (
            clause.replace(there[0], f"{there[1]} {'to' if there[1] == 'moved' else 'in'} {places[-1]}")
            if places
            else None
        )
    if re.search(r"(?:m|is|'s|ly|very) (?:allergic|intolerant)$", clause, re.I):
        return f"{clause} to {thing[1].strip()}" if thing else None
    if (pointing := _OBJECT.match(clause)) and len(pointing[1].split()) <= 4:
        return f"{pointing[1]} {thing[1].strip()}{clause[pointing.end() :]}" if thing else None
    return clause


def _people(clause: str, pronoun: str, head: Head) -> set[str]:
    """Whom in the clause the pronoun could mean. "" stands for someone who cannot be named."""
    other_sex = ENGLISH.words("men" if pronoun.lower().startswith(("she", "her")) else "women")
    people, objects = set(), set()
    for match in _SOMEONE.finditer(clause):
        before = clause[: match.start()]
        if other_sex.intersection(re.findall(r"\w+", match[0].lower())):
            continue
        if match["who"]:
            who = re.sub(r",|'s name is| is called| is\b", "", match["who"])
            first = match["first"] if match["first"] and head.is_a_name(match["first"]) > _NAME_FROM else None
            people.add(" ".join(filter(None, ("my", who, first))))
        elif match["family"]:
            people.add(match["family"].title())
        elif match["stranger"]:
            # "Ana is a vet" and "took Rex to the vet" bring in nobody new to speak of.
            people |= set() if re.search(r"(?:\bis|'s|\bas|\bto|\bat) $", before) else {""}
        elif not re.search(r"\b(?:in|at|near|the) $", before):
            if head.is_a_name(match["name"]) > _NAME_FROM:
                people.add(match["name"])
            elif re.fullmatch(r"(?:I |we )?\w+ ", before, re.I):
                objects.add(match["name"])  # a pet may be called anything
    return people or objects


def _meant(pronoun: str, earlier: list[str], head: Head) -> str | None:
    people = next(filter(None, (_people(one, pronoun, head) for one in reversed(earlier))), set())
    return people.pop() or None if len(people) == 1 else None


def _with_owner(clause: str, pronoun: re.Match[str], earlier: list[str], head: Head) -> str | None:
    """As in "tulips are her favourite"."""
    who = _meant(pronoun["owns"], earlier, head)
    return who and f"{clause[: pronoun.start('owns')]}{who}'s{clause[pronoun.end() :]}"


def _with_person(clause: str, pronoun: re.Match[str], earlier: list[str], head: Head) -> str | None:
    rest = clause[pronoun.end() :]
    if not (who := _meant(pronoun[0], earlier, head)):
        return None
    verb = (
        "'s"
        if pronoun["owns"]
        else (" has" if re.match(r" (?:got|been|had)\b", rest) else " is")
        if pronoun["is"]
        else ""
    )
    return f"{who}{verb}{rest}"
